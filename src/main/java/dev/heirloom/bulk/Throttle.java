package dev.heirloom.bulk;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Keeps the threads that share it to a number of bytes a second. */
public final class Throttle {
  public static final Throttle NONE = new Throttle(Double.POSITIVE_INFINITY);

  private final double nanosPerByte;
  private long paidUntil = System.nanoTime();

  public Throttle(double bytesPerSecond) {
    nanosPerByte = TimeUnit.SECONDS.toNanos(1) / bytesPerSecond;
  }

  /** Waits for as long as these bytes may take. */
  void pass(long bytes) {
    if (nanosPerByte > 0) {
      Retries.sleep(charge(bytes));
    }
  }

  private synchronized Duration charge(long bytes) {
    long now = System.nanoTime();
    long owed = Math.max(0, paidUntil - now) + (long) (bytes * nanosPerByte);
    paidUntil = now + owed;
    return Duration.ofNanos(owed);
  }
}
