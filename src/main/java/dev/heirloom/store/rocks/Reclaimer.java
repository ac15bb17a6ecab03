package dev.heirloom.store.rocks;

import dev.heirloom.store.rocks.Keys.Span;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives disk space back. Left alone, RocksDB drops deleted data only when later writes happen to
 * push it through a compaction.
 */
final class Reclaimer {
  /** Rewriting a space must free this share of it, which bounds the work for each freed byte. */
  private static final double WORTHWHILE_SHARE = 0.25;

  private static final long WORTHWHILE_BYTES = 1 << 20;

  private final Database database;
  private final Map<Integer, Long> freedBySpace = new ConcurrentHashMap<>();

  Reclaimer(Database database) {
    this.database = database;
  }

  void noteFreed(int space, long bytes) {
    if (bytes > 0) {
      freedBySpace.merge(space, bytes, Long::sum);
    }
  }

  void noteDropped(int space) {
    freedBySpace.put(space, Long.MAX_VALUE / 2);
  }

  void reclaim() {
    freedBySpace.forEach(
        (space, freed) -> {
          Span span = Span.ofSpace(space);
          if (freed >= WORTHWHILE_BYTES
              && freed >= WORTHWHILE_SHARE * database.approximateBytes(span)) {
            database.compact(span);
            freedBySpace.computeIfPresent(space, (same, now) -> now > freed ? now - freed : null);
          }
        });
  }
}
