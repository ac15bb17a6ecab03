package dev.heirloom.bulk;

import dev.heirloom.client.HeirloomException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Repeats what is safe to repeat, for about as long as a server takes to restart. */
public final class Retries {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(125);
  private static final Duration LAST_PAUSE = Duration.ofSeconds(16);

  private Retries() {}

  public static <T> T call(Supplier<T> attempt) {
    for (Duration pause = FIRST_PAUSE; ; pause = pause.multipliedBy(2)) {
      try {
        return attempt.get();
      } catch (HeirloomException e) {
        if (!e.isTransient() || pause.compareTo(LAST_PAUSE) > 0) {
          throw e;
        }
        sleep(pause);
      }
    }
  }

  public static void run(Runnable attempt) {
    call(
        () -> {
          attempt.run();
          return attempt;
        });
  }

  static void sleep(Duration pause) {
    try {
      TimeUnit.NANOSECONDS.sleep(pause.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting");
    }
  }
}
