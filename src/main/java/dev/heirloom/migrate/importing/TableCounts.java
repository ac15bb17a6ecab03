package dev.heirloom.migrate.importing;

import dev.heirloom.model.Table;
import java.util.concurrent.atomic.LongAdder;

/** What one run read for a table. A row or a cell counts once for each file that holds it. */
public final class TableCounts {
  final LongAdder files = new LongAdder();
  final LongAdder rows = new LongAdder();
  final LongAdder cells = new LongAdder();
  final LongAdder deletions = new LongAdder();
  final LongAdder foreignRows = new LongAdder();
  final LongAdder overflowedCells = new LongAdder();

  private final String table;
  private final int filesReadBefore;

  TableCounts(Table table, int filesReadBefore) {
    this.table = table.toString();
    this.filesReadBefore = filesReadBefore;
  }

  public long cells() {
    return cells.sum();
  }

  public long files() {
    return files.sum();
  }

  @Override
  public String toString() {
    return "%s: %s cells and %s deletions in %s rows, from %s files%s"
        .formatted(
            table,
            cells,
            deletions,
            rows,
            files,
            filesReadBefore == 0 ? "" : " (" + filesReadBefore + " more were read before)");
  }
}
