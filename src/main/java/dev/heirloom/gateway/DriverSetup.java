package dev.heirloom.gateway;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.METADATA_SCHEMA_WINDOW;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.PROTOCOL_VERSION;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.RECONNECTION_MAX_DELAY;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_LOG_WARNINGS;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_THROTTLER_CLASS;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_THROTTLER_MAX_CONCURRENT_REQUESTS;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_THROTTLER_MAX_QUEUE_SIZE;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.RETRY_POLICY_CLASS;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.UnsupportedProtocolVersionException;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Sets the driver up. */
final class DriverSetup {
  /** Longer than Cassandra's own limits, so that its answer is the one that clients get. */
  static final Duration REQUEST_LIMIT = Duration.ofSeconds(12);

  /** For questions that a node answers at once unless it hangs. */
  static final Duration PROBE_LIMIT = Duration.ofSeconds(2);

  /** For schema changes and truncation, which Cassandra itself gives a minute. */
  static final Duration SCHEMA_LIMIT = Duration.ofSeconds(65);

  /** Fewer than the 1,024 that one connection carries, so that one node is enough. */
  private static final int MOST_IN_FLIGHT = 1_000;

  private static final int MOST_QUEUED = 100_000;

  private DriverSetup() {}

  static CqlSession open(ClusterSettings settings) throws IOException {
    CqlSessionBuilder builder =
        CqlSession.builder().withConfigLoader(configuration()).addContactPoints(settings.nodes());
    if (settings.datacenter() != null) {
      builder = builder.withLocalDatacenter(settings.datacenter());
    }
    if (settings.login() != null) {
      builder = builder.withAuthCredentials(settings.login().role(), settings.login().password());
    }
    if (settings.tls() != null) {
      builder =
          builder.withSslEngineFactory(
              new ProgrammaticSslEngineFactory(
                  settings.tls(), null, /* requireHostnameValidation= */ true));
    }
    CqlSession session;
    try {
      session = builder.build();
    } catch (DriverException | IllegalStateException e) {
      throw new IOException("Cannot connect to Cassandra: " + reason(e), e);
    }
    Set<String> datacenters =
        session.getMetadata().getNodes().values().stream()
            .map(Node::getDatacenter)
            .filter(Objects::nonNull)
            .collect(toCollection(TreeSet::new));
    if (settings.datacenter() != null && !datacenters.contains(settings.datacenter())) {
      session.close();
      throw new IOException(
          "Cassandra has no datacenter '%s', only %s"
              .formatted(settings.datacenter(), datacenters));
    }
    return session;
  }

  private static DriverConfigLoader configuration() {
    return DriverConfigLoader.programmaticBuilder()
        // The first version in which each statement may bring its own keyspace.
        .withString(PROTOCOL_VERSION, "V5")
        .withString(LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy")
        .withClass(RETRY_POLICY_CLASS, CautiousRetries.class)
        .withDuration(REQUEST_TIMEOUT, REQUEST_LIMIT)
        .withDuration(CONNECTION_INIT_QUERY_TIMEOUT, REQUEST_LIMIT)
        // The driver's reference derives these from the two above, but only from their defaults.
        .withDuration(CONTROL_CONNECTION_TIMEOUT, REQUEST_LIMIT)
        .withDuration(METADATA_SCHEMA_REQUEST_TIMEOUT, REQUEST_LIMIT)
        .withDuration(RECONNECTION_MAX_DELAY, Duration.ofSeconds(5))
        .withString(REQUEST_THROTTLER_CLASS, "ConcurrencyLimitingRequestThrottler")
        .withInt(REQUEST_THROTTLER_MAX_CONCURRENT_REQUESTS, MOST_IN_FLIGHT)
        .withInt(REQUEST_THROTTLER_MAX_QUEUE_SIZE, MOST_QUEUED)
        // Warnings quote the statement, and so would put users' data in the log.
        .withBoolean(REQUEST_LOG_WARNINGS, false)
        // Each schema change waits for this window to pass.
        .withDuration(METADATA_SCHEMA_WINDOW, Duration.ofMillis(10))
        .withInt(NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
        .withInt(NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
        .build();
  }

  private static String reason(RuntimeException failure) {
    if (!(failure instanceof AllNodesFailedException all)) {
      return String.valueOf(failure.getMessage());
    }
    return all.getAllErrors().entrySet().stream()
        .map(node -> node.getKey().getEndPoint() + ": " + firstCause(node.getValue().get(0)))
        .collect(joining("; "));
  }

  /** The driver attaches a refused connection to its own error as a suppressed exception. */
  private static String firstCause(Throwable error) {
    if (error instanceof UnsupportedProtocolVersionException) {
      return "this node is older than Cassandra 4.0; upgrade it first";
    }
    if (error instanceof NotSslRecordException) {
      return "this node does not use TLS";
    }
    if (error.getSuppressed().length > 0) {
      return firstCause(error.getSuppressed()[0]);
    }
    Throwable cause = error.getCause();
    return cause == null || cause.getMessage() == null
        ? String.valueOf(error.getMessage())
        : firstCause(cause);
  }
}
