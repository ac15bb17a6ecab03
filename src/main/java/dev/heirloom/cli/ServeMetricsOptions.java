package dev.heirloom.cli;

import dev.heirloom.metrics.Metrics;
import dev.heirloom.metrics.MetricsEndpoint;
import dev.heirloom.metrics.SlowCalls;
import dev.heirloom.server.CallObserver;
import dev.heirloom.wiring.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve} that decide what an operator sees. */
final class ServeMetricsOptions {
  @Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      converter = Converters.Port.class,
      description = "Serve /metrics, for Prometheus, and /health over HTTP.")
  @Nullable Integer port;

  @Option(
      names = "--metrics-listen",
      paramLabel = "ADDRESS",
      defaultValue = "127.0.0.1",
      description = "The address for that, which has no login (default: ${DEFAULT-VALUE}).")
  InetAddress address = InetAddress.getLoopbackAddress();

  @Option(
      names = "--slow-call-ms",
      paramLabel = "MS",
      description = "Log calls that take this long (default: ${DEFAULT-VALUE}).")
  int slowCallMillis = 500;

  /** Null unless a port was given, and then Micrometer is never loaded. */
  private @Nullable Metrics metrics;

  CallObserver observer() {
    CallObserver slowCalls = new SlowCalls(Duration.ofMillis(slowCallMillis));
    if (port == null) {
      return slowCalls;
    }
    metrics = new Metrics();
    return slowCalls.andThen(metrics);
  }

  /** Shows what the {@link #observer} hears, if a port was given. */
  @Nullable MetricsEndpoint start(Server server) throws IOException {
    if (port == null || metrics == null) {
      return null;
    }
    server.gauges().forEach(metrics::add);
    return MetricsEndpoint.start(
        new InetSocketAddress(address, port), metrics, server.backend().store()::isWritable);
  }
}
