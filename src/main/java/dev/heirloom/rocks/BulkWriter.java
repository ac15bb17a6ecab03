package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Table;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Writes cells and deletions exactly as another database held them. Any number of threads may use
 * it.
 */
public final class BulkWriter {
  private final RocksCatalog catalog;
  private final ImportProgress progress;
  private final Journal journal;
  private final Partitioner partitioner;

  /** Some of one row. A counter's cell holds its total. */
  public record Part(Bytes key, List<Cell> cells, List<Deletion> deletions) {}

  /**
   * The deletion of a cell, a slice or a row.
   *
   * @param second when it was made, from which gc_grace counts
   */
  public record Deletion(Change.DeleteSlice range, long second) {}

  BulkWriter(
      RocksCatalog catalog, ImportProgress progress, Journal journal, Partitioner partitioner) {
    this.catalog = catalog;
    this.progress = progress;
    this.journal = journal;
    this.partitioner = partitioner;
  }

  /**
   * Reconciles the parts with what the table holds, so their order does not matter. They are sure
   * to last only after {@link #saveProgress}.
   */
  public void write(Table table, List<Part> parts) {
    TableSpace stored = catalog.stored(table);
    int capacity = 0;
    for (Part part : parts) {
      for (Cell cell : part.cells) {
        capacity += cell.name().length() + cell.value().length() + Entry.LARGEST_OVERHEAD;
      }
    }
    LogRecord record = LogRecord.ofRows(capacity);
    for (Part part : parts) {
      if (!part.cells.isEmpty() || !part.deletions.isEmpty()) {
        StoredRow row = StoredRow.of(stored, part.key, partitioner);
        List<Tombstone> ranges = new ArrayList<>();
        record.add(row, out -> encode(part, row, out, ranges), ranges);
      }
    }
    journal.checkFoldable(stored);
    journal.awaitRoom();
    journal.append(record);
  }

  /** What was last saved, unless the table has since been truncated or had an ordinary write. */
  public Optional<Bytes> progress(Table table) {
    return progress.read(catalog.stored(table));
  }

  /**
   * Makes all earlier writes durable, and then the record. While a table has a record, it keeps all
   * its tombstones and expired cells, since older cells may still arrive.
   */
  public void saveProgress(Table table, Bytes record) {
    progress.save(catalog.stored(table), record);
  }

  private static void encode(Part part, StoredRow row, ByteSink out, List<Tombstone> ranges) {
    part.cells.forEach(cell -> Entry.encode(cell, out));
    for (Deletion deletion : part.deletions) {
      new RowChanges.Encoder(row, 0, deletion.second, out, ranges).deleteSlice(deletion.range);
    }
  }
}
