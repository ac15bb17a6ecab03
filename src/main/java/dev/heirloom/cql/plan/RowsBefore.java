package dev.heirloom.cql.plan;

import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.PartitionReader;
import dev.heirloom.model.Cell;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Some rows of one partition, as they were read. */
final class RowsBefore {
  private final NavigableMap<List<Bytes>, CqlRow> rows;
  private final CqlRow staticRow;

  RowsBefore(CqlTable table, Bytes key, List<Cell> cells) {
    PartitionReader reader = new PartitionReader(table, key, Cursor.over(cells));
    rows = new TreeMap<>(table.cellNames()::compareRows);
    reader.toList().forEach(row -> rows.put(row.clustering(), row));
    staticRow = reader.staticRow();
  }

  boolean has(List<Bytes> row) {
    return rows.containsKey(row);
  }

  /** The static columns alone, with null in all others. */
  CqlRow staticRow() {
    return staticRow;
  }

  /** The row, or else the {@link #staticRow}. */
  CqlRow row(List<Bytes> row) {
    return rows.getOrDefault(row, staticRow);
  }

  List<CqlRow> rows() {
    return List.copyOf(rows.values());
  }
}
