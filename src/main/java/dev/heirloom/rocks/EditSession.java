package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.Bytes;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Changes to the keys of many rows, by the one thread whose turn it is. It reads from snapshots and
 * writes in batches, so it sees its own changes only after {@link #refresh}. The changes come in
 * steps, each of which is atomic and leaves its row sound.
 */
final class EditSession implements AutoCloseable {
  /** A snapshot keeps old files alive, so it is renewed now and then. */
  private static final int ROWS_FOR_A_SNAPSHOT = 4_096;

  private final Database database;
  private final Reclaimer reclaimer;
  private final Portions portions;
  private final KeyBatch batch = new KeyBatch();

  /** One for each section, so that each moves forwards only, which often needs no seek. */
  private final Map<Section, KeyScanner> scanners = new EnumMap<>(Section.class);

  private final Set<Bytes> edited = new HashSet<>();

  EditSession(Database database, Reclaimer reclaimer, Portions portions) {
    this.portions = portions;
    this.database = database;
    this.reclaimer = reclaimer;
    batch.mark();
  }

  /** An editor that sees all earlier changes to the row, and may pass over it once. */
  RowEditor edit(StoredRow row) {
    if (edited.size() >= ROWS_FOR_A_SNAPSHOT || !edited.add(row.runsPrefix())) {
      refresh();
      edited.add(row.runsPrefix());
    }
    return new RowEditor(this, row);
  }

  Database database() {
    return database;
  }

  Portions portions() {
    return portions;
  }

  KeyBatch batch() {
    return batch;
  }

  KeyScanner scanner(Section section) {
    return scanners.computeIfAbsent(section, any -> database.scan());
  }

  void noteFreed(StoredRow row, long bytes) {
    reclaimer.noteFreed(row.table().space(), bytes);
  }

  void finishStep() {
    batch.mark();
    if (batch.bytes() >= portions.batchBytes()) {
      commit();
    }
  }

  /** Takes back the step that failed, and writes the others. */
  void abandonStep() {
    batch.rollBack();
    refresh();
  }

  /** Writes all steps so far, and takes new snapshots. */
  void refresh() {
    commit();
    closeScanners();
    edited.clear();
  }

  /** Drops whatever was not written. */
  @Override
  public void close() {
    closeScanners();
    batch.close();
  }

  private void commit() {
    if (batch.bytes() > 0) {
      database.write(batch);
    }
    batch.clear();
    batch.mark();
  }

  private void closeScanners() {
    scanners.values().forEach(KeyScanner::close);
    scanners.clear();
  }
}
