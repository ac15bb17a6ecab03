package dev.heirloom.cql.schema;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Deletes the cells of dropped columns. This runs when a column is dropped, and again before it is
 * added back, in case a crash or a late writer left some.
 */
record DroppedCells(Store store) {
  private static final int CELLS_PER_WRITE = 1_000;

  void erase(Table table, List<String> columns) {
    Set<String> dropped = table.options().droppedColumns().keySet();
    Set<Bytes> names =
        columns.stream().filter(dropped::contains).map(Bytes::ofUtf8).collect(Collectors.toSet());
    if (names.isEmpty()) {
      return;
    }

    List<RowMutation> deletions = new ArrayList<>();
    try (Cursor<Row> rows =
        store.scan(table, KeyRange.ALL, List.of(), Selection.ALL, Consistency.ONE)) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        for (Cell cell = row.cells().next(); cell != null; cell = row.cells().next()) {
          if (names.contains(table.cells().columnNameIn(cell.name()))) {
            Change delete = new Change.Delete(cell.name(), cell.timestamp());
            deletions.add(new RowMutation(table, row.key(), List.of(delete)));
          }
          if (deletions.size() == CELLS_PER_WRITE) {
            write(deletions);
          }
        }
      }
    }
    write(deletions);
  }

  private void write(List<RowMutation> deletions) {
    store.write(deletions, Store.Atomicity.EACH_ROW, Consistency.ONE);
    deletions.clear();
  }
}
