package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Writes cells and deletions exactly as another database held them. Any number of threads may use
 * it.
 */
public final class BulkWriter {
  private final RocksCatalog catalog;
  private final ImportProgress progress;
  private final BiConsumer<Table, List<Part>> writer;

  /** Some of one row. A counter's cell holds its total. */
  public record Part(Bytes key, List<Cell> cells, List<Deletion> deletions) {}

  /**
   * The deletion of a cell, a slice or a row.
   *
   * @param second when it was made, from which gc_grace counts
   */
  public record Deletion(Change.DeleteSlice range, long second) {}

  BulkWriter(RocksCatalog catalog, ImportProgress progress, BiConsumer<Table, List<Part>> writer) {
    this.catalog = catalog;
    this.progress = progress;
    this.writer = writer;
  }

  /**
   * Reconciles the parts with what the table holds, so their order does not matter. They are sure
   * to last only after {@link #saveProgress}.
   */
  public void write(Table table, List<Part> parts) {
    writer.accept(table, parts);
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
}
