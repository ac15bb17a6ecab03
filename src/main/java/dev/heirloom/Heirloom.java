package dev.heirloom;

import dev.heirloom.access.Authenticator;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.Directories;
import dev.heirloom.rocks.RocksBackend;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksSettings.Sync;
import dev.heirloom.server.CallObserver;
import dev.heirloom.server.Limits;
import dev.heirloom.store.Topology;
import dev.heirloom.wiring.Server;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A running server inside this JVM. Any number can run at once.
 *
 * <pre>{@code
 * try (Heirloom server = Heirloom.builder().start()) {
 *   Cluster cluster = HFactory.getOrCreateCluster("test", server.host() + ":" + server.port());
 *   ...
 * }
 * }</pre>
 */
public final class Heirloom implements AutoCloseable {
  /** What to close, the last opened first. */
  private final Deque<Closeable> parts = new ArrayDeque<>();

  final Server server;

  private Heirloom(Builder settings) {
    try {
      server = open(settings);
    } catch (IOException e) {
      close();
      throw new UncheckedIOException(e.getMessage(), e);
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Settings for a server on a free loopback port, with its data in a temporary directory. */
  public static Builder builder() {
    return new Builder();
  }

  /** Where the server listens. */
  public InetSocketAddress address() {
    return server.address();
  }

  /** The address as text, such as {@code 127.0.0.1}. */
  public String host() {
    return address().getAddress().getHostAddress();
  }

  /** The Thrift port. */
  public int port() {
    return address().getPort();
  }

  /**
   * Where the server takes CQL's native protocol.
   *
   * @throws IllegalStateException unless it was built with {@link Builder#nativePort}
   */
  public InetSocketAddress nativeAddress() {
    return server
        .nativeAddress()
        .orElseThrow(
            () -> new IllegalStateException("The server was started without a native port"));
  }

  /** The port of {@link #nativeAddress}. */
  public int nativePort() {
    return nativeAddress().getPort();
  }

  /** Whether the server takes CQL's native protocol. */
  public boolean hasNativePort() {
    return server.nativeAddress().isPresent();
  }

  /**
   * Finishes the calls in flight, and leaves no thread, port or temporary file. Closing again does
   * nothing.
   */
  @Override
  public synchronized void close() {
    Closeable part = parts.poll();
    if (part == null) {
      return;
    }
    try {
      part.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      close();
    }
  }

  private Server open(Builder settings) throws IOException {
    Authenticator authenticator =
        Authenticator.forServer(settings.listen, settings.users, settings.allowAnonymous);
    Timestamps clock = new Timestamps(InstantSource.system(), settings.clock);
    Path directory = settings.directory == null ? temporaryDirectory() : settings.directory;
    RocksSettings storage =
        (settings.partitioner == null
                ? RocksSettings.DEFAULTS.withPartitionerOf(directory)
                : RocksSettings.DEFAULTS.withPartitioner(settings.partitioner))
            .withSync(settings.directory == null ? Sync.PERIODIC : Sync.ALWAYS);
    Topology.Settings topology =
        new Topology.Settings(
            settings.clusterName,
            settings.listen,
            null,
            List.of(),
            settings.datacenter,
            settings.rack,
            settings.release);
    Server started =
        new Server(
            new Server.Settings(
                topology,
                settings.port,
                settings.nativePort,
                authenticator,
                settings.tls,
                Limits.DEFAULTS,
                CallObserver.NONE,
                clock),
            time -> new RocksBackend(directory, storage, time));
    parts.push(started);
    return started;
  }

  private Path temporaryDirectory() throws IOException {
    Path directory = Files.createTempDirectory("heirloom-" + ProcessHandle.current().pid() + "-");
    parts.push(() -> Directories.delete(directory));
    return directory;
  }

  /** A server's settings. One builder can start several servers. */
  public static final class Builder {
    private InetAddress listen = InetAddress.getLoopbackAddress();
    private int port;
    private @Nullable Integer nativePort;
    private @Nullable Path directory;
    private String clusterName = Topology.Settings.DEFAULT_CLUSTER_NAME;
    private @Nullable String datacenter;
    private String rack = Topology.Settings.DEFAULT_RACK;
    private Topology.CassandraRelease release = Topology.CassandraRelease.V2_2;
    private @Nullable Partitioner partitioner;
    private InstantSource clock = InstantSource.system();
    private @Nullable Path users;
    private boolean allowAnonymous;
    private @Nullable SSLContext tls;

    private Builder() {}

    /**
     * Listens on this address. Any but loopback needs {@link #users} or {@link #allowAnonymous}.
     */
    public Builder listen(InetAddress address) {
      this.listen = address;
      return this;
    }

    /** Listens on this port. The default, 0, takes any that is free. */
    public Builder port(int port) {
      this.port = port;
      return this;
    }

    /** Also serves CQL's native protocol, on this port. 0 takes any that is free. */
    public Builder nativePort(int port) {
      this.nativePort = port;
      return this;
    }

    /** Keeps the data in this directory, which outlasts the server, and syncs every write. */
    public Builder directory(Path directory) {
      this.directory = directory;
      return this;
    }

    /** Sets the name that clients are told. The default is {@code Test Cluster}. */
    public Builder clusterName(String name) {
      this.clusterName = name;
      return this;
    }

    /**
     * Sets the datacenter that clients are told. By default a keyspace's ring is in one that the
     * keyspace names, or else in {@code datacenter1}.
     */
    public Builder datacenter(String name) {
      this.datacenter = name;
      return this;
    }

    /** Sets the rack that clients are told. The default is {@code rack1}. */
    public Builder rack(String name) {
      this.rack = name;
      return this;
    }

    /**
     * Answers Thrift clients as Cassandra {@code 2.2}, which is the default, or as {@code 3.11}.
     * They differ in the bytes of CQL's collections.
     */
    public Builder release(String name) {
      this.release = Topology.CassandraRelease.named(name);
      return this;
    }

    /**
     * Orders rows by {@code murmur3}, which is the default, {@code random}, {@code byteordered} or
     * {@code orderpreserving}.
     */
    public Builder partitioner(String name) {
      this.partitioner = Partitioner.named(name);
      return this;
    }

    /**
     * Sets the clock that expires cells, so that a test can move time. Writes that the server
     * stamps keep to the real time, as do those that clients stamp.
     */
    public Builder clock(InstantSource clock) {
      this.clock = clock;
      return this;
    }

    /** Requires a login from this file, which {@code heirloom users} writes. */
    public Builder users(Path file) {
      this.users = file;
      return this;
    }

    /** Lets anyone who can reach an address other than loopback read and change all data. */
    public Builder allowAnonymous() {
      this.allowAnonymous = true;
      return this;
    }

    /** Requires TLS, with this context's key. */
    public Builder tls(SSLContext context) {
      this.tls = context;
      return this;
    }

    /**
     * Starts a server, which is ready for calls when this returns.
     *
     * @throws UncheckedIOException if the address, the directory or the users file cannot be used
     */
    public Heirloom start() {
      return new Heirloom(this);
    }
  }
}
