package dev.heirloom.cql.schema;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import java.util.List;

/** Where one table's cells come from, for one request: the store, or a system view. */
public interface PartitionSource {
  Cursor<Cell> read(Bytes key, Selection selection);

  Cursor<Row> scan(KeyRange range, Selection selection);

  static PartitionSource stored(Store store, Table table, Consistency consistency) {
    return new PartitionSource() {
      @Override
      public Cursor<Cell> read(Bytes key, Selection selection) {
        return store.read(table, key, selection, consistency);
      }

      @Override
      public Cursor<Row> scan(KeyRange range, Selection selection) {
        return store.scan(table, range, List.of(), selection, consistency);
      }
    };
  }
}
