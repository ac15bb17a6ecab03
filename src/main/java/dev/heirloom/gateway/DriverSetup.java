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
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.session.ProgrammaticArguments;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import com.datastax.oss.driver.internal.core.context.DefaultDriverContext;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.ProtocolV4ClientCodecs;
import com.datastax.oss.protocol.internal.response.error.ReadFailure;
import com.datastax.oss.protocol.internal.response.error.WriteFailure;
import dev.heirloom.gateway.CqlBuilder.View;
import dev.heirloom.server.ThrottledLog;
import io.netty.buffer.ByteBuf;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  private DriverSetup() {}

  static CqlSession open(ClusterSettings settings) throws IOException {
    return open(settings, View.COMPACT);
  }

  /** Looks the nodes' names up afresh, and opens a session that shows tables in this way. */
  static CqlSession open(ClusterSettings settings, View view) throws IOException {
    CqlSessionBuilder builder =
        new CqlSessionBuilder() {
          @Override
          protected DriverContext buildContext(
              DriverConfigLoader loader, ProgrammaticArguments arguments) {
            return new Context(loader, arguments, view);
          }
        };
    builder = builder.withConfigLoader(configuration()).addContactPoints(resolve(settings.nodes()));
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

  /** Every address of every name. A name that has none is passed over while another has one. */
  private static List<InetSocketAddress> resolve(List<InetSocketAddress> nodes) throws IOException {
    List<InetSocketAddress> addresses = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    for (InetSocketAddress node : nodes) {
      try {
        for (InetAddress address : InetAddress.getAllByName(node.getHostString())) {
          addresses.add(new InetSocketAddress(address, node.getPort()));
        }
      } catch (UnknownHostException e) {
        unknown.add(node.getHostString());
      }
    }
    if (addresses.isEmpty()) {
      throw new IOException(
          "Cannot connect to Cassandra: there is no host called " + String.join(" or ", unknown));
    }
    return addresses;
  }

  private static DriverConfigLoader configuration() {
    return DriverConfigLoader.programmaticBuilder()
        // The one version that 3.11 to 5.0 all speak. The driver shuns a node that lacks its own.
        .withString(PROTOCOL_VERSION, "V4")
        .withString(LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy")
        .withClass(RETRY_POLICY_CLASS, CautiousRetries.class)
        .withDuration(REQUEST_TIMEOUT, REQUEST_LIMIT)
        .withDuration(CONNECTION_INIT_QUERY_TIMEOUT, REQUEST_LIMIT)
        // The driver's reference derives these from the two above, but only from their defaults.
        .withDuration(CONTROL_CONNECTION_TIMEOUT, REQUEST_LIMIT)
        .withDuration(METADATA_SCHEMA_REQUEST_TIMEOUT, REQUEST_LIMIT)
        .withDuration(RECONNECTION_MAX_DELAY, Duration.ofSeconds(5))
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
      return "this node is older than Cassandra 3.11; upgrade it first";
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

  /** Does the two things for which the driver has no setting. */
  private static final class Context extends DefaultDriverContext {
    private final ThrottledLog log = new ThrottledLog(ClusterSession.class);
    private final View view;

    Context(DriverConfigLoader loader, ProgrammaticArguments arguments, View view) {
      super(loader, arguments);
      this.view = view;
    }

    @Override
    public Map<String, String> getStartupOptions() {
      Map<String, String> options = new HashMap<>(super.getStartupOptions());
      if (view == View.NON_COMPACT) {
        options.put("NO_COMPACT", "true");
      }
      return options;
    }

    /** Only an error's text says why a replica failed, and the driver throws that text away. */
    @Override
    protected FrameCodec<ByteBuf> buildFrameCodec() {
      return new FrameCodec<>(getPrimitiveCodec(), getCompressor(), new ProtocolV4ClientCodecs()) {
        @Override
        public Frame decode(ByteBuf source) {
          Frame frame = super.decode(source);
          if (frame.message instanceof ReadFailure failure) {
            log.warn("A replica failed a read: " + failure.message);
          } else if (frame.message instanceof WriteFailure failure) {
            log.warn("A replica failed a write: " + failure.message);
          }
          return frame;
        }
      };
    }
  }
}
