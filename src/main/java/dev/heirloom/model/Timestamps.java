package dev.heirloom.model;

import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A server's one clock. It decides expiry, and stamps the writes that clients do not stamp. */
public final class Timestamps {
  private final InstantSource source;
  private final AtomicLong latest = new AtomicLong(Long.MIN_VALUE);

  public Timestamps(InstantSource source) {
    this.source = source;
  }

  /** Microseconds since the epoch, greater than any given before. */
  public long next() {
    Instant now = source.instant();
    long micros = now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    return latest.updateAndGet(previous -> Math.max(previous + 1, micros));
  }

  public long epochSecond() {
    return Math.floorDiv(source.millis(), 1_000);
  }
}
