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
  private final CellNames names;
  private final Bytes key;
  private final List<Bytes> keyParts;
  private final Cursor<Cell> cells;
  private final boolean reversed;
  private final Map<String, List<Element>> statics = new HashMap<>();
  private @Nullable Addressed ahead;

  private record Addressed(List<Bytes> row, Address address, Cell cell) {}

  /** Reads cells that come in stored order, and closes them in the end. */
  public PartitionReader(CqlTable table, Bytes key, Cursor<Cell> cells) {
    this(table, key, cells, false);
  }

  private PartitionReader(CqlTable table, Bytes key, Cursor<Cell> cells, boolean reversed) {
    this.names = table.cellNames();
    this.key = key;
    this.keyParts = table.keyParts(key);
    this.cells = cells;
    this.reversed = reversed;
  }

  /** Reads cells that come backwards. The static ones would then be last, so they come apart. */
  public static PartitionReader backwards(
      CqlTable table, Bytes key, List<Cell> staticCells, Cursor<Cell> cells) {
    PartitionReader reader = new PartitionReader(table, key, cells, true);
    staticCells.forEach(reader::locate);
    return reader;
  }

  public Bytes key() {
    return key;
  }

  /** A row of only the key and the static cells, which are known once {@link #next} has run. */
  public CqlRow staticRow() {
    return new CqlRow(keyParts, List.of(), statics, Map.of());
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
    return new CqlRow(keyParts, row, statics, elements);
  }

  @Override
  public void close() {
    cells.close();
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
