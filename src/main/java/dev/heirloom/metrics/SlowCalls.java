package dev.heirloom.metrics;

import dev.heirloom.server.CallObserver;
import dev.heirloom.server.ThrottledLog;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Logs slow calls. It is never given keys or values, so it cannot leak them. */
public final class SlowCalls implements CallObserver {
  private final ThrottledLog log = new ThrottledLog(SlowCalls.class);
  private final long thresholdNanos;

  public SlowCalls(Duration threshold) {
    this.thresholdNanos = threshold.toNanos();
  }

  @Override
  public void called(String method, long nanos, @Nullable String error) {
    // Logins are slow on purpose.
    if (nanos >= thresholdNanos && !method.equals("login")) {
      log.warn(
          "Slow call: %s took %d ms%s"
              .formatted(
                  method,
                  TimeUnit.NANOSECONDS.toMillis(nanos),
                  error == null ? "" : " and failed with " + error));
    }
  }
}
