package dev.heirloom.metrics;

import dev.heirloom.server.Backend;
import dev.heirloom.server.CallObserver;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A server's figures, in Prometheus's terms. None names a keyspace, a key or a user. */
public final class Metrics implements CallObserver {
  private static final long[] BUCKET_MICROS = {
    50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 50_000, 250_000, 1_000_000, 10_000_000
  };

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<String, Timer> timers = new ConcurrentHashMap<>();

  public Metrics() {
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  /** Adds {@code heirloom_NAME}, which is read at each scrape. */
  public void add(Backend.Gauge gauge) {
    Gauge.builder("heirloom." + gauge.name(), gauge.value())
        .description(gauge.description())
        .register(registry);
  }

  @Override
  public void called(String method, long nanos, @Nullable String error) {
    timers.computeIfAbsent(method, this::newTimer).record(nanos, TimeUnit.NANOSECONDS);
    if (error != null) {
      registry.counter("heirloom.errors", "method", method, "error", error).increment();
    }
  }

  private Timer newTimer(String method) {
    return Timer.builder("heirloom.calls")
        .description("Calls, and the time from a whole request to a whole answer")
        .tag("method", method)
        .serviceLevelObjectives(
            LongStream.of(BUCKET_MICROS)
                .mapToObj(micros -> Duration.ofNanos(micros * 1_000))
                .toArray(Duration[]::new))
        .register(registry);
  }

  String scrape() {
    return registry.scrape();
  }
}
