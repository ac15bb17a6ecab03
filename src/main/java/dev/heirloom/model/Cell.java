package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.type.Bytes;

/**
 * A column's value. A counter's value is its total, as eight bytes.
 *
 * @param name as the winning write spelled it
 * @param timestamp the writer's, by convention in microseconds since the epoch
 * @param ttl the seconds that the writer gave it to live, or 0 for ever
 * @param expiresAt the second since the epoch from which it is gone, or {@link #NEVER}
 */
public record Cell(Bytes name, Bytes value, long timestamp, int ttl, long expiresAt) {
  public static final long NEVER = Long.MAX_VALUE;

  /** Twenty years, as in Cassandra. */
  public static final int LONGEST_TTL = 20 * 365 * 24 * 60 * 60;

  /** The limit of column names and of row keys, in bytes. */
  public static final int LONGEST_NAME = 0xffff;

  /** A cell that does not expire. */
  public Cell(Bytes name, Bytes value, long timestamp) {
    this(name, value, timestamp, 0, NEVER);
  }

  /** Refuses a row key that is empty or too long. */
  public static Bytes checkKey(Bytes key) {
    if (key.isEmpty()) {
      throw invalid("Key may not be empty");
    }
    if (key.length() > LONGEST_NAME) {
      throw invalid("Key length of " + key.length() + " is longer than maximum of " + LONGEST_NAME);
    }
    return key;
  }

  /** Refuses a TTL that is too long. */
  public static int checkTtl(int ttl) {
    if (ttl > LONGEST_TTL) {
      throw invalid("ttl is too large. requested (%d) maximum (%d)".formatted(ttl, LONGEST_TTL));
    }
    return ttl;
  }

  public boolean isLiveAt(long epochSecond) {
    return epochSecond < expiresAt;
  }
}
