package dev.heirloom.model;

import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A server's clock. It decides expiry, and stamps the writes that clients do not stamp. */
public final class Timestamps {
  private final InstantSource stamps;
  private final InstantSource expiry;
  private final AtomicLong latest = new AtomicLong(Long.MIN_VALUE);

  public Timestamps(InstantSource source) {
    this(source, source);
  }

  /** For tests that move expiry on, while stamps must keep in step with those of clients. */
  public Timestamps(InstantSource stamps, InstantSource expiry) {
    this.stamps = stamps;
    this.expiry = expiry;
  }

  /** Microseconds since the epoch, greater than any given before. */
  public long next() {
    Instant now = stamps.instant();
    long micros = now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    return latest.updateAndGet(previous -> Math.max(previous + 1, micros));
  }

  public long epochSecond() {
    return Math.floorDiv(expiry.millis(), 1_000);
  }
}
