package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Fills new indexes from a table's cells. It locks a row for one run at a time, so writes go on.
 */
final class IndexBuilder {
  private final Database database;
  private final RowLocks locks;
  private final TableSpace table;
  private final List<StoredIndex> indexes;

  IndexBuilder(Database database, RowLocks locks, TableSpace table, List<StoredIndex> indexes) {
    this.database = database;
    this.locks = locks;
    this.table = table;
    this.indexes = indexes;
  }

  IndexBuilder(Journal journal, TableSpace table, List<StoredIndex> indexes) {
    this(journal.database, journal.locks, table, indexes);
  }

  void build() {
    build(() -> true);
  }

  /** Returns early, leaving the indexes incomplete, once {@code stillWanted} says no. */
  void build(BooleanSupplier stillWanted) {
    Bytes runs = Section.RUNS.in(table.space());
    try (KeyScanner older = database.scan()) {
      for (older.seek(runs); older.isUnder(runs) && stillWanted.getAsBoolean(); older.next()) {
        StoredRow row = StoredRow.ofRun(table, older.key());
        List<Cell> cells = Run.decode(older.value(), table.definition());
        if (!entriesOf(row, cells).isEmpty()) {
          indexAsItIsNow(row, row.placeOf(cells.get(0).name()), older.key());
        }
      }
    }
  }

  /** The run may have changed or split since the snapshot, so its range is read again. */
  private void indexAsItIsNow(StoredRow row, NameKey first, Bytes lastKey) {
    try (RowLocks.Held held = locks.lock(row.key());
        KeyScanner current = database.scan();
        KeyBatch batch = new KeyBatch()) {
      for (current.seek(row.runKey(first)); current.isUnder(row.runsPrefix()); current.next()) {
        entriesOf(row, Run.decode(current.value(), table.definition())).forEach(batch::put);
        if (current.key().compareTo(lastKey) >= 0) {
          break;
        }
      }
      database.write(batch);
    }
  }

  private Map<Bytes, Bytes> entriesOf(StoredRow row, List<Cell> cells) {
    return StoredIndex.entriesOf(indexes, row, cells);
  }
}
