package dev.heirloom.cql.schema;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.IndexLookup;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import java.util.List;

/** Where one table's cells come from, for one request: the store, or a system view. */
public interface PartitionSource {
  Cursor<Cell> read(Bytes key, Selection selection);

  Cursor<Row> scan(KeyRange range, Selection selection);

  /** The cells of each selection in turn, from the partition as it was at one moment. */
  default Cursor<Cell> readInTurn(Bytes key, List<Selection> selections) {
    return Cursor.over(
        selections.stream().flatMap(selection -> read(key, selection).toList().stream()).toList());
  }

  /** See {@link IndexLookup#lookUp}. A view has no indexes, and so no hits. */
  default Cursor<IndexLookup.Hit> lookUp(Index index, Bytes term, KeyRange range) {
    return Cursor.over(List.of());
  }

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

      @Override
      public Cursor<Cell> readInTurn(Bytes key, List<Selection> selections) {
        return store.readInTurn(table, key, selections, consistency);
      }

      @Override
      public Cursor<IndexLookup.Hit> lookUp(Index index, Bytes term, KeyRange range) {
        return store.lookUp(table, index, term, range, consistency);
      }
    };
  }
}
