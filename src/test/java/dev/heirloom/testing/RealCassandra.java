package dev.heirloom.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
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
 * 17, where these releases do not run, asking for a node skips the test, or fails it in CI.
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
    temporary = builder.directory == null;
    directory = temporary ? Files.createTempDirectory("cassandra") : builder.directory;
    yaml = builder.yaml(directory);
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
          Builder builder = builder(release);
          if (release == Release.V3_11) {
            builder.set("enable_drop_compact_storage", true);
          } else if (release == Release.V5_0) {
            builder.set("drop_compact_storage_enabled", true);
          }
          RealCassandra node = builder.start();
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

  /** The folder that holds a folder for each keyspace. */
  public Path dataDirectory() {
    return directory.resolve("data");
  }

  public void flush(String keyspace) {
    nodetool("flush " + keyspace);
  }

  /** Merges the files of each of a keyspace's tables into one. */
  public void compact(String keyspace) {
    nodetool("compact " + keyspace);
  }

  public void disableAutoCompaction(String keyspace) {
    nodetool("disableautocompaction " + keyspace);
  }

  /** Flushes these keyspaces, or all if none is given, and takes a snapshot of them. */
  public void snapshot(String tag, String... keyspaces) {
    nodetool("snapshot " + tag + " " + String.join(" ", keyspaces));
  }

  /** Flushes everything, and takes no more writes. */
  public void drain() {
    nodetool("drain");
  }

  /** Rewrites all files of older formats. */
  public void upgradeSstables() {
    nodetool("upgradesstables");
  }

  private synchronized void nodetool(String command) {
    Path answer = directory.resolve("answer");
    try {
      process
          .getOutputStream()
          .write((answer + "\t" + command + "\n").getBytes(StandardCharsets.UTF_8));
      process.getOutputStream().flush();
      ServerProcess.awaitThat(() -> Files.exists(answer) || !process.isAlive());
      String failure = Files.readString(answer);
      Files.delete(answer);
      if (!failure.isEmpty()) {
        throw new IllegalStateException("Cassandra could not " + command + ": " + failure);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(log(), e);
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
    private String version;
    private String host = "127.0.0.1";
    private String seeds;
    private Path directory;
    private List<String> jvmOptions =
        List.of("-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    private Builder(Release release) {
      this.release = release;
      this.version = release.version();
      set("cluster_name", "Test Cluster").set("storage_port", Ports.free());
      set("endpoint_snitch", "org.apache.cassandra.locator.SimpleSnitch");
      set("partitioner", "org.apache.cassandra.dht.RandomPartitioner");
      set("commitlog_sync", "periodic");
      if (release.hasThrift()) {
        set("rpc_port", Ports.free());
        set("start_rpc", release.isAtLeast(Release.V1_2) ? true : null);
      }
      if (release.isAtLeast(Release.V1_2)) {
        set("partitioner", "org.apache.cassandra.dht.Murmur3Partitioner");
        set("num_tokens", 1).set("auto_snapshot", false).set("native_transport_port", Ports.free());
        set("start_native_transport", release.isAtLeast(Release.V2_1));
      }
      if (!release.isAtLeast(Release.V2_1)) {
        // These releases cannot unmap a file on Java 17.
        set("disk_access_mode", "standard");
      }
      if (release.isAtLeast(Release.V4_1)) {
        set("commitlog_sync_period", "10000ms");
        // A page that is too large then fails its test, and not the node.
        set("read_thresholds_enabled", true).set("coordinator_read_size_fail_threshold", "16MiB");
      } else {
        set("commitlog_sync_period_in_ms", 10_000);
      }
    }

    /** Runs an earlier patch of the release, such as 1.2.4. */
    public Builder version(String version) {
      this.version = version;
      return this;
    }

    /** The nodes to ask for the cluster, when this one does not {@link #join} a running node. */
    public Builder seeds(String... hosts) {
      seeds = String.join(",", hosts);
      return this;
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
      boolean canRun = Runtime.version().feature() == 17;
      String obstacle = "Cassandra " + version + " does not run on a Java newer than 17";
      if (!canRun && "true".equals(System.getenv("CI"))) {
        throw new IllegalStateException(obstacle);
      }
      assumeTrue(canRun, obstacle);
      try {
        RealCassandra node = new RealCassandra(this);
        // Thrift is the last to listen.
        node.awaitPort(release.hasThrift() ? node.thriftPort() : node.nativePort());
        return node;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private Map<String, Object> yaml(Path home) {
      Map<String, Object> yaml = new TreeMap<>(settings);
      yaml.put("data_file_directories", "['" + home.resolve("data") + "']");
      yaml.put("commitlog_directory", "'" + home.resolve("commitlog") + "'");
      yaml.put("saved_caches_directory", "'" + home.resolve("saved_caches") + "'");
      if (!release.hasThrift()) {
        yaml.remove("rpc_port");
      }
      yaml.put("listen_address", host);
      yaml.put("rpc_address", host);
      yaml.put(
          "seed_provider",
          "[{class_name: org.apache.cassandra.locator.SimpleSeedProvider,"
              + " parameters: [{seeds: '%s'}]}]".formatted(seeds == null ? host : seeds));
      return yaml;
    }

    private List<String> command(Path home) {
      List<Path> jars = release.jars(version);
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
      if (release.isAtLeast(Release.V2_1)) {
        command.add("-javaagent:" + jamm);
      }
      command.add(
          "-Dcassandra.config=file://" + home.resolve("cassandra.yaml").toUri().getRawPath());
      command.add("-Dcassandra.storagedir=" + home);
      command.add("-Dcassandra.triggers_dir=" + home.resolve("triggers"));
      command.add("-Dlogback.configurationFile=" + Release.FILES.resolve("logback.xml"));
      command.add("-Dlog4j.configuration=" + Release.FILES.resolve("log4j.properties").toUri());
      command.add("-Dlog4j.defaultInitOverride=true");
      command.addAll(List.of("-cp", classPath, "dev.heirloom.testing.TetheredNode"));
      command.add(
          release.isAtLeast(Release.V1_2)
              ? "org.apache.cassandra.service.CassandraDaemon"
              : "org.apache.cassandra.thrift.CassandraDaemon");
      return command;
    }
  }
}
