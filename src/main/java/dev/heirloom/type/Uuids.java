package dev.heirloom.type;

import java.util.UUID;

/** Converts UUIDs, and makes the time-based ones that the JDK does not. */
public final class Uuids {
  /** Time-based UUIDs count tenths of a microsecond from 1582-10-15; this many precede 1970. */
  private static final long TICKS_BEFORE_EPOCH = 0x01b21dd213814000L;

  private static final int TICKS_PER_MICROSECOND = 10;

  private Uuids() {}

  /** The sixteen bytes that every UUID type stores. */
  public static Bytes toBytes(UUID uuid) {
    return new ByteSink(16)
        .putLong(uuid.getMostSignificantBits())
        .putLong(uuid.getLeastSignificantBits())
        .view();
  }

  /** Reads what {@link #toBytes} wrote. */
  public static UUID fromBytes(Bytes bytes) {
    return new UUID(bytes.getLong(0), bytes.getLong(8));
  }

  /** A new version 1 UUID for the given microsecond since the epoch, with a random second half. */
  public static UUID timeBased(long micros) {
    return timeBased(micros * TICKS_PER_MICROSECOND, UUID.randomUUID().getLeastSignificantBits());
  }

  /** The version 1 UUID with this many tenths of a microsecond since the epoch. */
  public static UUID timeBased(long ticksSinceEpoch, long secondHalf) {
    long ticks = ticksSinceEpoch + TICKS_BEFORE_EPOCH;
    long firstHalf = ticks << 32 | (ticks >>> 16 & 0xffff0000L) | 0x1000 | (ticks >>> 48 & 0xfff);
    return new UUID(firstHalf, secondHalf);
  }

  /** The millisecond since the epoch at which a version 1 UUID was made. */
  public static long epochMillis(UUID timeBased) {
    return Math.floorDiv(timeBased.timestamp() - TICKS_BEFORE_EPOCH, 1_000 * TICKS_PER_MICROSECOND);
  }
}
