package dev.heirloom.bulk;

import java.time.Instant;
import java.util.List;

/**
 * When a cell expires, and how well that is known.
 *
 * @param second counted from 1970 by this machine's clock, so that the servers' clocks may differ
 * @param ttl the TTL that the server reported, or that is to be written
 */
public record Expiry(Basis basis, long second, int ttl) {
  public static final Expiry NEVER = new Expiry(Basis.NEVER, Long.MAX_VALUE, 0);

  /** Servers refuse an expiry after January 2038. The hour leaves room for their clocks. */
  private static final long LATEST = Integer.MAX_VALUE - 3_600L;

  /** How far the clock that made a timestamp may be from this machine's, in seconds. */
  private static final int CLOCK_SKEW = 300;

  /** How far rounding, and the time that calls take, may move an expiry, in seconds. */
  private static final int LATENCY = 10;

  /** Clients count timestamps in seconds, milliseconds, microseconds or nanoseconds. */
  private static final List<Long> TICKS_PER_SECOND =
      List.of(1L, 1_000L, 1_000_000L, 1_000_000_000L);

  /** Where the second comes from. */
  public enum Basis {
    NEVER,
    /** The server told the time left. */
    EXACT,
    /** The cell's timestamp is taken for the time of its write. */
    ESTIMATED,
    /** It is not known. The second is when the cell's whole TTL, or the rest of its row, ends. */
    AT_MOST,
    /** The TTL starts when the cell is written. */
    FROM_WRITE
  }

  public static Expiry at(long second) {
    return new Expiry(Basis.EXACT, second, 0);
  }

  /** A TTL to be written as it is. 0 is none. */
  public static Expiry afterWrite(int ttl) {
    return ttl == 0 ? NEVER : new Expiry(Basis.FROM_WRITE, now() + ttl, ttl);
  }

  public static long now() {
    return Instant.now().getEpochSecond();
  }

  public boolean expires() {
    return basis != Basis.NEVER;
  }

  public boolean hasPassed() {
    return basis != Basis.FROM_WRITE && second <= now();
  }

  /** Whether the cell may be gone by the time that another server is asked for it. */
  public boolean isImminent() {
    return second <= now() + slack();
  }

  /** Whether two servers could be describing the same expiry. */
  public boolean agreesWith(Expiry other) {
    if (!expires() || !other.expires()) {
      return basis == other.basis;
    }
    long lead = Math.min(second, LATEST) - Math.min(other.second, LATEST);
    int slack = Math.max(slack(), other.slack());
    return (basis == Basis.AT_MOST || lead <= slack)
        && (other.basis == Basis.AT_MOST || -lead <= slack);
  }

  /** The TTL that makes a cell written now expire in time, or 0 for none. */
  int ttlToWrite() {
    if (basis == Basis.NEVER || basis == Basis.FROM_WRITE) {
      return ttl;
    }
    return (int) Math.max(1, Math.min(second, LATEST) - now());
  }

  /**
   * Narrows an {@link Basis#AT_MOST}, if the timestamp is plainly wall-clock time. It is if it lies
   * within the last TTL, as the write of a cell that is still alive must.
   */
  Expiry estimatedFrom(long timestamp) {
    long readAt = second - ttl;
    for (long ticks : TICKS_PER_SECOND) {
      long written = timestamp / ticks;
      if (written <= readAt + CLOCK_SKEW && written >= readAt - ttl - CLOCK_SKEW) {
        // The source still serves the cell, whatever the writer's clock said.
        long estimate = Math.max(written + ttl, readAt + 1);
        return new Expiry(Basis.ESTIMATED, Math.min(estimate, second), ttl);
      }
    }
    return this;
  }

  /** The same second, as a guess that the user must approve. */
  Expiry unsure() {
    return expires() ? new Expiry(Basis.AT_MOST, second, ttl) : this;
  }

  private int slack() {
    return basis == Basis.ESTIMATED ? CLOCK_SKEW : LATENCY;
  }

  @Override
  public String toString() {
    return switch (basis) {
      case NEVER -> "never";
      case ESTIMATED -> "about " + Instant.ofEpochSecond(second);
      case AT_MOST -> "by " + Instant.ofEpochSecond(second);
      case EXACT, FROM_WRITE -> Instant.ofEpochSecond(second).toString();
    };
  }
}
