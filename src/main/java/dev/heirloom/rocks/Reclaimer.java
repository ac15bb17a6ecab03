package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives disk space back. Left alone, RocksDB drops deleted data only when later writes happen to
 * push it through a compaction.
 */
final class Reclaimer {
  private static final Bytes DROPPED = Section.DROPPED_SPACES.in(Keys.SCHEMA_SPACE);

  /** Rewriting a space must free this share of it, which bounds the work for each freed byte. */
  private static final double WORTHWHILE_SHARE = 0.25;

  private static final long WORTHWHILE_BYTES = 1 << 20;

  private final Database database;
  private final Journal journal;
  private final Map<Integer, Long> freedBySpace = new ConcurrentHashMap<>();

  Reclaimer(Database database, Journal journal) {
    this.journal = journal;
    this.database = database;
  }

  void noteFreed(int space, long bytes) {
    if (bytes > 0) {
      freedBySpace.merge(space, bytes, Long::sum);
    }
  }

  /** Deletes all keys of a space, with a note to compact it that outlasts a restart. */
  void drop(int space) {
    try (KeyBatch batch = new KeyBatch()) {
      batch.delete(Span.ofSpace(space));
      batch.put(Keys.join(DROPPED, Bytes.ofInt(space)), Bytes.EMPTY);
      database.write(batch);
    }
  }

  void reclaim() {
    List<Bytes> notes = notesOfDroppedSpaces();
    if (!notes.isEmpty()) {
      journal.flush();
    }
    for (Bytes note : notes) {
      int space = note.getInt(DROPPED.length());
      // A fold that began before the drop may have written to the space since.
      drop(space);
      database.compact(Span.ofSpace(space));
      freedBySpace.remove(space);
      try (KeyBatch batch = new KeyBatch()) {
        batch.delete(note);
        database.write(batch);
      }
    }
    freedBySpace.forEach(this::compactIfWorthwhile);
  }

  private List<Bytes> notesOfDroppedSpaces() {
    return database.scan(Span.under(DROPPED)).entriesFrom(DROPPED).map(KeyScanner::key).toList();
  }

  private void compactIfWorthwhile(int space, long freed) {
    Span span = Span.ofSpace(space);
    if (freed >= WORTHWHILE_BYTES && freed >= WORTHWHILE_SHARE * database.approximateBytes(span)) {
      journal.flush();
      database.compact(span);
      freedBySpace.computeIfPresent(space, (same, now) -> now > freed ? now - freed : null);
    }
  }
}
