package dev.heirloom.cli;

import dev.heirloom.metrics.Metrics;
import dev.heirloom.metrics.MetricsEndpoint;
import dev.heirloom.metrics.SlowCalls;
import dev.heirloom.rocks.RocksStore;
import dev.heirloom.server.CallObserver;
import dev.heirloom.server.net.Listener;
import dev.heirloom.store.Store;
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
  @Nullable MetricsEndpoint start(Listener listener, Store store) throws IOException {
    if (port == null) {
      return null;
    }
    Metrics metrics = new Metrics();
    metrics.gauge("connections", "Open Thrift connections", listener::connectionCount);
    metrics.gauge("buffered.bytes", "Held by large requests and answers", listener::bufferedBytes);
    metrics.gauge("storage.writable", "0 while writes fail", () -> store.isWritable() ? 1 : 0);
    if (store instanceof RocksStore local) {
      metrics.gauge("storage.bytes", "The size of the data on disk", local::diskBytes);
    }
    return MetricsEndpoint.start(new InetSocketAddress(address, port), metrics, store::isWritable);
  }

  CallObserver observer(@Nullable MetricsEndpoint endpoint) {
    CallObserver slowCalls = new SlowCalls(Duration.ofMillis(slowCallMillis));
    return endpoint == null ? slowCalls : slowCalls.andThen(endpoint.metrics());
  }
}
