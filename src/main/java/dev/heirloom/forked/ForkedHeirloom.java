package dev.heirloom.forked;

import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A server on a free loopback port, in a JVM of its own, for tests that run on Java 8. That JVM
 * ends when this is closed or when the tests' JVM ends, however it does.
 *
 * <pre>{@code
 * try (ForkedHeirloom server = ForkedHeirloom.builder().script("schema.cli").start()) {
 *   Cluster cluster = HFactory.getOrCreateCluster("test", server.hostAndPort());
 *   ...
 * }
 * }</pre>
 */
public final class ForkedHeirloom implements AutoCloseable {
  private final ChildProcess child;

  private ForkedHeirloom(ChildProcess child) {
    this.child = child;
  }

  /** Settings for an empty server. */
  public static Builder builder() {
    return new Builder();
  }

  /** The server's address, such as {@code 127.0.0.1}. */
  public String host() {
    return child.announced("host");
  }

  /** The server's Thrift port. */
  public int port() {
    return Integer.parseInt(child.announced("port"));
  }

  /** The server as {@code host:port}, which is how Hector and Astyanax take it. */
  public String hostAndPort() {
    return host() + ":" + port();
  }

  /** The port of CQL's native protocol, after {@link Builder#withNativePort}. */
  public int nativePort() {
    return Integer.parseInt(child.announced("native_port"));
  }

  /** Drops all keyspaces, puts the clock back and sets up again. Connections stay open. */
  public void reset() {
    child.post("/reset");
  }

  /** Moves the clock that expires cells ahead, until the next reset. It keeps ticking. */
  public void advanceClock(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("The clock only moves ahead, not by " + time);
    }
    child.post(
        String.format(
            Locale.ROOT, "/advance-clock?seconds=%d.%09d", time.getSeconds(), time.getNano()));
  }

  /** Stops the server, and waits until its data is deleted. Closing again does nothing. */
  @Override
  public void close() {
    child.close();
  }

  /** A server's settings, and the steps that set it up in the order given. */
  public static final class Builder {
    private final List<List<String>> settings = new ArrayList<>();
    private @Nullable Path javaHome;

    private Builder() {}

    /**
     * Runs the server on this Java, which must be 17 or newer. Without it, the system property
     * {@code heirloom.java.home} or the variable {@code HEIRLOOM_JAVA_HOME} decides. Failing those,
     * the tests' own Java, {@code JAVA_HOME} and Maven's toolchains are tried.
     */
    public Builder javaHome(Path home) {
      javaHome = home;
      return this;
    }

    /** Sets the name that clients are told. The default is {@code Test Cluster}. */
    public Builder clusterName(String name) {
      return set("clusterName", name);
    }

    /** Sets the datacenter that clients are told. By default it is one that the keyspace names. */
    public Builder datacenter(String name) {
      return set("datacenter", name);
    }

    /** Chooses the partitioner, by a name that {@code heirloom serve} takes. */
    public Builder partitioner(String name) {
      return set("partitioner", name);
    }

    /** Answers Thrift clients as Cassandra {@code 2.2}, the default, or as {@code 3.11}. */
    public Builder release(String name) {
      return set("release", name);
    }

    /** Also serves CQL's native protocol, on a free port. */
    public Builder withNativePort() {
      return set("withNativePort");
    }

    /** Runs a {@code .cli} or {@code .cql} script, named from the root of the class path. */
    public Builder script(String resource) {
      return set("script", resource, locate(resource));
    }

    /** Runs a {@code .cli} or {@code .cql} file. */
    public Builder script(Path file) {
      return set("script", file.toString(), file.toUri().toString());
    }

    /** Loads a CSV file on the class path into a family of the keyspace that was last used. */
    public Builder csv(String resource, String family, CsvFields fields) {
      settings.addAll(fields.settings);
      return set("csv", resource, locate(resource), family);
    }

    /** Loads a CSV file into a family of the keyspace that was last used. */
    public Builder csv(Path file, String family, CsvFields fields) {
      settings.addAll(fields.settings);
      return set("csv", file.toString(), file.toUri().toString(), family);
    }

    /**
     * Starts a server, which is set up when this returns.
     *
     * @throws IllegalStateException if there is no Java 17, or a step fails
     */
    public ForkedHeirloom start() {
      Path java = new JavaFinder(System.getProperties(), System.getenv()).find(javaHome);
      return new ForkedHeirloom(ChildProcess.start(java, settings));
    }

    private Builder set(String name, String... values) {
      settings.add(ChildProcess.setting(name, values));
      return this;
    }

    private static String locate(String resource) {
      URL found =
          Thread.currentThread()
              .getContextClassLoader()
              .getResource(resource.replaceFirst("^/", ""));
      if (found == null) {
        throw new IllegalArgumentException(resource + " is not on the class path");
      }
      return found.toString();
    }
  }
}
