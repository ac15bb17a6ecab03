package dev.heirloom.rocks;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heirloom.type.Bytes;
import java.util.Collection;

/** Commits edits atomically, and keeps the outlines of the rows that were lately written. */
final class EditCommitter {
  private static final long OUTLINE_BYTES = 32L << 20;

  private final Database database;
  private final Reclaimer reclaimer;
  private final Cache<Bytes, RowOutline> outlines =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(OUTLINE_BYTES)
          .weigher((Bytes row, RowOutline outline) -> outline.weight())
          .build();

  EditCommitter(Database database, Reclaimer reclaimer) {
    this.database = database;
    this.reclaimer = reclaimer;
  }

  /** Adds the edits to {@code batch} and writes it. The caller holds their rows' locks. */
  void commit(Collection<RowEdit> edits, KeyBatch batch) {
    boolean committed = false;
    try {
      edits.forEach(edit -> prepare(edit, batch));
      database.write(batch);
      committed = true;
    } finally {
      if (!committed) {
        edits.forEach(edit -> forget(edit.row));
      }
    }
  }

  /** For whoever changes a row's keys in another way. */
  void forget(StoredRow row) {
    outlines.invalidate(row.runsPrefix());
  }

  private void prepare(RowEdit edit, KeyBatch batch) {
    StoredRow row = edit.row;
    RowOutline outline = outlines.getIfPresent(row.runsPrefix());
    int weightBefore = outline == null ? 0 : outline.weight();
    if (outline == null) {
      outline = new RowOutline(row, new RowTombstones(database, row).newestTimestamp());
    }
    reclaimer.noteFreed(row.table().space(), new RowWriter(database, batch, edit, outline).write());
    if (outline.weight() != weightBefore) {
      outlines.put(row.runsPrefix(), outline);
    }
  }
}
