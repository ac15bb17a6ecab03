package dev.heirloom.rocks;

import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.time.Duration;

/**
 * The time by which data is removed for good. A clock that jumps ahead by mistake would purge cells
 * that had months to live, so a jump is believed only once it has lasted as long as it is large, or
 * for a day. Until then this clock goes on from where it was. Reads always follow the real clock.
 */
final class PurgeClock {
  private static final Bytes KEY = Section.PURGE_CLOCK.in(Keys.SCHEMA_SPACE);
  private static final long LONGEST_DOUBT = Duration.ofDays(1).toSeconds();

  private final Database database;
  private final Timestamps clock;
  private volatile long believed;

  /** For how many seconds the real clock has been ahead. */
  private long doubted;

  PurgeClock(Database database, Timestamps clock) {
    this.database = database;
    this.clock = clock;
    Bytes stored = database.get(KEY);
    believed = stored == null ? clock.epochSecond() : stored.getLong(0);
    doubted = stored == null ? 0 : stored.getLong(Long.BYTES);
  }

  long now() {
    return Math.min(believed, clock.epochSecond());
  }

  /** Notes that at least {@code seconds} have passed since the last call. */
  synchronized void tick(long seconds) {
    long real = clock.epochSecond();
    long ahead = real - (believed + seconds);
    doubted += seconds;
    if (doubted >= Math.min(ahead, LONGEST_DOUBT)) {
      believed = real;
      doubted = 0;
    } else {
      believed += seconds;
    }
    // A crash may lose this, which only makes the next start more careful.
    try (KeyBatch batch = new KeyBatch()) {
      batch.put(KEY, new ByteSink().putLong(believed).putLong(doubted).view());
      database.write(batch);
    }
  }
}
