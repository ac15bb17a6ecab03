package dev.heirloom.cql.schema;

import dev.heirloom.cql.schema.CellNames.Address;
import dev.heirloom.cql.schema.CqlRow.Element;
import dev.heirloom.model.Cell;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Groups one partition's cells into rows, holding one row at a time. */
public final class PartitionReader implements Cursor<CqlRow> {
  private final CqlTable table;
  private final CellNames names;
  private final Bytes key;

  private final Cursor<Cell> cells;
  private final boolean reversed;
  private final Map<String, List<Element>> statics = new HashMap<>();
  private @Nullable List<Bytes> keyParts;
  private @Nullable Addressed ahead;

  private record Addressed(List<Bytes> row, Address address, Cell cell) {}

  /** Reads cells that come in stored order, and closes them in the end. */
  public PartitionReader(CqlTable table, Bytes key, Cursor<Cell> cells) {
    this(table, key, cells, false);
  }

  /** Reads the static cells in stored order, and then the rows' cells, which may come backwards. */
  public PartitionReader(CqlTable table, Bytes key, Cursor<Cell> cells, boolean reversed) {
    this.table = table;
    this.names = table.cellNames();
    this.key = key;

    this.cells = cells;
    this.reversed = reversed;
  }

  /** The rows, or the {@link #staticRow} alone if the partition has static cells and no row. */
  public Cursor<CqlRow> orStaticRow() {
    Cursor<CqlRow> rows =
        new Cursor<>() {
          private boolean isFirst = true;

          @Override
          public @Nullable CqlRow next() {
            CqlRow row = PartitionReader.this.next();
            boolean isAlone = isFirst && row == null && !statics.isEmpty();
            isFirst = false;
            return isAlone ? staticRow() : row;
          }
        };
    return rows.onClose(this::close);
  }

  /** A row of only the key and the static cells, which are known once {@link #next} has run. */
  public CqlRow staticRow() {
    return new CqlRow(this::keyParts, List.of(), statics, Map.of());
  }

  @Override
  public @Nullable CqlRow next() {
    Addressed current = ahead == null ? read() : ahead;
    if (current == null) {
      return null;
    }
    List<Bytes> row = current.row;
    Map<String, List<Element>> elements = new HashMap<>();
    do {
      add(current.address, current.cell, elements);
      current = names.isDense() ? null : read();
    } while (current != null && names.compareRows(row, current.row) == 0);
    ahead = current;
    if (reversed) {
      elements.values().forEach(Collections::reverse);
    }
    return new CqlRow(this::keyParts, row, statics, elements);
  }

  @Override
  public void close() {
    cells.close();
  }

  /** The key is taken apart only if a query needs its columns, since it may not fit their types. */
  private List<Bytes> keyParts() {
    if (keyParts == null) {
      keyParts = table.keyParts(key);
    }
    return keyParts;
  }

  private @Nullable Addressed read() {
    for (Cell cell = cells.next(); cell != null; cell = cells.next()) {
      Addressed located = locate(cell);
      if (located != null) {
        return located;
      }
    }
    return null;
  }

  /** Finds a cell's row, or keeps the cell if it is static. */
  private @Nullable Addressed locate(Cell cell) {
    Address address = names.parse(cell.name());
    if (address == null) {
      return null;
    }
    List<Bytes> row = address.row();
    if (row == null) {
      add(address, cell, statics);
      return null;
    }
    return new Addressed(row, address, cell);
  }

  private static void add(Address address, Cell cell, Map<String, List<Element>> elements) {
    Column column = address.column();
    if (column != null) {
      elements
          .computeIfAbsent(column.name(), name -> new ArrayList<>(1))
          .add(new Element(address.elementKey(), cell));
    }
  }
}
