package dev.heirloom.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One node of a released Apache Cassandra, in a process of its own on loopback. On a JDK newer than
 * 17, where these releases do not run, asking for a node skips the test.
 */
public final class RealCassandra implements AutoCloseable {
  /** The data center that {@code SimpleSnitch} reports. */
  public static final String DATACENTER = "datacenter1";

  private static final Map<Release, RealCassandra> SHARED = new EnumMap<>(Release.class);

  private final String host;
  private final Map<String, Object> yaml;
  private final Path directory;
  private final boolean temporary;
  private final Process process;

  private RealCassandra(Builder builder) throws IOException {
    host = builder.host;
    yaml = builder.yaml();
    temporary = builder.directory == null;
    directory = temporary ? Files.createTempDirectory("cassandra") : builder.directory;
    Files.createDirectories(directory.resolve("triggers"));
    Files.write(
        directory.resolve("cassandra.yaml"),
        yaml.entrySet().stream().map(line -> line.getKey() + ": " + line.getValue()).toList());
    process =
        new ProcessBuilder(builder.command(directory))
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile())
            .start();
  }

  /**
   * The node that all tests in this JVM share. It stops with the JVM, so do not close it, and use
   * keyspaces of your own.
   */
  public static synchronized RealCassandra shared(Release release) {
    return SHARED.computeIfAbsent(
        release,
        missing -> {
          RealCassandra node = builder(release).start();
          Runtime.getRuntime().addShutdownHook(new Thread(node::close));
          return node;
        });
  }

  /** A node of the caller's own, on free ports. */
  public static Builder builder(Release release) {
    return new Builder(release);
  }

  public String host() {
    return host;
  }

  public int thriftPort() {
    return port("rpc_port");
  }

  public int nativePort() {
    return port("native_transport_port");
  }

  public InetSocketAddress nativeAddress() {
    return new InetSocketAddress(host, nativePort());
  }

  public ProcessHandle process() {
    return process.toHandle();
  }

  /** What the node has logged since it started. */
  public String log() {
    try {
      return Files.readString(directory.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the process at once, as a crash would. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Stops the node. One on the caller's directory drains first, so that another can follow it. */
  @Override
  public void close() {
    if (!temporary) {
      // Process.destroy would also close the node's input, which halts it.
      process.toHandle().destroy();
      process.onExit().completeOnTimeout(process, 2, TimeUnit.MINUTES).join();
    }
    kill();
    if (temporary && Files.exists(directory)) {
      Project.deleteTree(directory);
    }
  }

  private int port(String setting) {
    return Integer.parseInt(yaml.get(setting).toString());
  }

  private void awaitPort(int port) {
    try {
      Ports.awaitListener(process, host, port);
    } catch (RuntimeException e) {
      String log = log();
      close();
      throw new IllegalStateException("Cassandra did not start:\n" + log, e);
    }
  }

  /** A node's settings. Starting twice on one directory restarts the node on the same ports. */
  public static final class Builder {
    private final Release release;
    private final Map<String, Object> settings = new TreeMap<>();
    private String host = "127.0.0.1";
    private String seeds;
    private Path directory;
    private List<String> jvmOptions =
        List.of("-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    private Builder(Release release) {
      this.release = release;
      set("cluster_name", "Test Cluster").set("num_tokens", 1).set("auto_snapshot", false);
      set("partitioner", "Murmur3Partitioner").set("endpoint_snitch", "SimpleSnitch");
      set("storage_port", Ports.free()).set("commitlog_sync", "periodic");
      set("start_native_transport", true).set("native_transport_port", Ports.free());
      if (release.hasThrift()) {
        set("start_rpc", true).set("rpc_port", Ports.free());
        set("commitlog_sync_period_in_ms", 10_000);
      } else {
        set("commitlog_sync_period", "10000ms");
        // A page that is too large then fails its test, and not the node.
        set("read_thresholds_enabled", true).set("coordinator_read_size_fail_threshold", "16MiB");
      }
    }

    /** Sets a line of cassandra.yaml, or removes it if the value is null. */
    public Builder set(String key, Object value) {
      settings.compute(key, (name, old) -> value);
      return this;
    }

    /** The loopback address to bind. Nodes of one cluster differ in it, and share their ports. */
    public Builder host(String host) {
      this.host = host;
      return this;
    }

    /** Joins the cluster of a running node, on that node's ports. Set another {@link #host}. */
    public Builder join(RealCassandra seed) {
      seeds = seed.host;
      Stream.of("storage_port", "native_transport_port", "rpc_port")
          .forEach(port -> settings.replace(port, seed.yaml.get(port)));
      return this;
    }

    /** Keeps the node's files there, rather than in a directory that closing deletes. */
    public Builder directory(Path directory) {
      this.directory = directory.toAbsolutePath();
      return this;
    }

    /** Replaces the default options, which favour a small heap and a quick start over speed. */
    public Builder jvmOptions(String... options) {
      jvmOptions = List.of(options);
      return this;
    }

    /** Starts the node, and returns once it accepts clients. */
    public RealCassandra start() {
      assumeTrue(
          Runtime.version().feature() == 17,
          "Cassandra " + release.version() + " does not run on a Java newer than 17");
      try {
        RealCassandra node = new RealCassandra(this);
        // Thrift is the last to listen.
        node.awaitPort(release.hasThrift() ? node.thriftPort() : node.nativePort());
        return node;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private Map<String, Object> yaml() {
      Map<String, Object> yaml = new TreeMap<>(settings);
      yaml.put("listen_address", host);
      yaml.put("rpc_address", host);
      yaml.put(
          "seed_provider",
          "[{class_name: org.apache.cassandra.locator.SimpleSeedProvider,"
              + " parameters: [{seeds: '%s'}]}]".formatted(seeds == null ? host : seeds));
      return yaml;
    }

    private List<String> command(Path home) {
      List<Path> jars = release.jars();
      Path jamm =
          jars.stream()
              .filter(jar -> jar.getFileName().toString().startsWith("jamm-"))
              .findFirst()
              .orElseThrow();
      String classPath =
          Stream.concat(Stream.of(Adapters.CLASSES), jars.stream())
              .map(Path::toString)
              .collect(Collectors.joining(File.pathSeparator));
      List<String> command = new ArrayList<>();
      command.add(Project.JAVA);
      command.add("@" + Release.FILES.resolve("jvm.options"));
      // Without assertions, 5.0 starts on upgraded tables that it cannot read.
      command.add(release.hasThrift() ? "-da" : "-ea");
      command.addAll(jvmOptions);
      command.add("-javaagent:" + jamm);
      command.add(
          "-Dcassandra.config=file://" + home.resolve("cassandra.yaml").toUri().getRawPath());
      command.add("-Dcassandra.storagedir=" + home);
      command.add("-Dcassandra.triggers_dir=" + home.resolve("triggers"));
      command.add("-Dlogback.configurationFile=" + Release.FILES.resolve("logback.xml"));
      command.addAll(List.of("-cp", classPath, "dev.heirloom.testing.TetheredNode"));
      return command;
    }
  }
}
