package dev.heirloom.model;

import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A server's clock. It decides expiry, and stamps the writes that clients do not stamp. */
public final class Timestamps {
  /** A clock that goes back further than this was wrong, and is followed rather than waited for. */
  private static final long LONGEST_LEAD_MICROS = 60_000_000;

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

  /**
   * Microseconds since the epoch, greater than any given before, unless the clock has since been
   * set back by over a minute.
   */
  public long next() {
    return latest.updateAndGet(this::after);
  }

  /** The clock is read after {@code previous}, so a thread that was held up sees no step back. */
  private long after(long previous) {
    Instant now = stamps.instant();
    long micros = now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    return previous > micros + LONGEST_LEAD_MICROS ? micros : Math.max(previous + 1, micros);
  }

  public long epochSecond() {
    return Math.floorDiv(expiry.millis(), 1_000);
  }
}
