package dev.heirloom.junit;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.csv.CsvMapping;
import dev.heirloom.testkit.SetUpFile;
import dev.heirloom.testkit.TemporaryServer;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives tests a server on a free loopback port.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final HeirloomExtension HEIRLOOM = HeirloomExtension.create().script("schema.cli");
 * }</pre>
 *
 * <p>Before each test, all keyspaces are dropped, the clock is put back, and the set-up steps run
 * in the order given. In a static field, one server serves the whole class, whose tests must then
 * not run in parallel; it is also set up for {@code @BeforeAll} methods. In an instance field, each
 * test has a server of its own.
 */
public final class HeirloomExtension
    implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
  private final Heirloom.Builder settings = Heirloom.builder();
  private final List<Consumer<HeirloomClient>> steps = new ArrayList<>();
  private volatile @Nullable TemporaryServer fixture;

  /** The class or test whose end stops the server. */
  private volatile @Nullable String owner;

  private HeirloomExtension() {}

  /** An extension whose server is empty. */
  public static HeirloomExtension create() {
    return new HeirloomExtension();
  }

  /** Sets the name that clients are told. The default is {@code Test Cluster}. */
  public HeirloomExtension clusterName(String name) {
    settings.clusterName(name);
    return this;
  }

  /**
   * Orders rows by {@code murmur3}, the default, {@code random}, {@code byteordered} or {@code
   * orderpreserving}.
   */
  public HeirloomExtension partitioner(String name) {
    settings.partitioner(name);
    return this;
  }

  /** Sets the datacenter that clients are told. By default it is one that the keyspace names. */
  public HeirloomExtension datacenter(String name) {
    settings.datacenter(name);
    return this;
  }

  /** Answers Thrift clients as Cassandra {@code 2.2}, the default, or as {@code 3.11}. */
  public HeirloomExtension release(String name) {
    settings.release(name);
    return this;
  }

  /** Also serves CQL's native protocol, on a free port. */
  public HeirloomExtension withNativePort() {
    settings.nativePort(0);
    return this;
  }

  /** Runs a {@code .cli} or {@code .cql} script, named from the root of the class path. */
  public HeirloomExtension script(String resource) {
    return setUp(SetUpFile.resource(resource).asScript());
  }

  /** Runs a {@code .cli} or {@code .cql} file. */
  public HeirloomExtension script(Path file) {
    return setUp(SetUpFile.of(file).asScript());
  }

  /** Loads a CSV file on the class path into a family of the keyspace that was last used. */
  public HeirloomExtension csv(String resource, String family, CsvMapping mapping) {
    return setUp(SetUpFile.resource(resource).asCsv(family, mapping));
  }

  /** Loads a CSV file into a family of the keyspace that was last used. */
  public HeirloomExtension csv(Path file, String family, CsvMapping mapping) {
    return setUp(SetUpFile.of(file).asCsv(family, mapping));
  }

  /** Adds a step of your own, such as {@code client -> client.use("Shop")}. */
  public HeirloomExtension setUp(Consumer<HeirloomClient> step) {
    steps.add(step);
    return this;
  }

  /** The server's address, such as {@code 127.0.0.1}. */
  public String host() {
    return running().server().host();
  }

  /** The server's Thrift port. */
  public int port() {
    return running().server().port();
  }

  /** The server as {@code host:port}, which is how Hector and Astyanax take it. */
  public String hostAndPort() {
    return host() + ":" + port();
  }

  /** Where a CQL driver connects, after {@link #withNativePort}. */
  public InetSocketAddress nativeAddress() {
    return running().server().nativeAddress();
  }

  /** The port of {@link #nativeAddress}. */
  public int nativePort() {
    return nativeAddress().getPort();
  }

  /** This test's client, in the keyspace that the set-up last used. The extension closes it. */
  public HeirloomClient client() {
    return running().client();
  }

  /** Moves the clock that expires cells ahead, until the end of this test. It keeps ticking. */
  public void advanceClock(Duration time) {

    running().advanceClock(time);
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    prepare(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    prepare(context);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    release(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    release(context);
  }

  private void prepare(ExtensionContext context) {
    if (fixture == null) {
      fixture = new TemporaryServer(settings, steps);
      owner = context.getUniqueId();
    }
    try {
      running().reset();
    } catch (SetUpFile.Failure e) {
      throw new ExtensionConfigurationException(e.getMessage(), e.getCause());
    }
  }

  private void release(ExtensionContext context) {
    if (context.getUniqueId().equals(owner)) {
      TemporaryServer finished = running();
      fixture = null;
      owner = null;
      finished.close();
    }
  }

  private TemporaryServer running() {
    TemporaryServer current = fixture;
    if (current == null) {
      throw new IllegalStateException(
          "The server is not running. Put the extension in a field with @RegisterExtension, and"
              + " use it from a test or a @Before or @After method.");
    }
    return current;
  }
}
