package dev.heirloom.cql.schema;

import dev.heirloom.cql.schema.CellNames.Address;
import dev.heirloom.model.Cell;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Groups one partition's cells into rows, holding one row at a time. */
public final class PartitionReader implements Cursor<CqlRow> {
  private final CqlTable table;
  private final CellNames names;
  private final Bytes key;

  private final Cursor<Cell> cells;
  private final boolean reversed;
  private final Predicate<Column> wanted;
  private final KeptCells ofRow = new KeptCells();
  private final KeptCells ofStatics = new KeptCells();
  private final ColumnCells statics;
  private boolean hasStatics;
  private @Nullable List<Bytes> keyParts;
  private @Nullable Addressed ahead;

  private record Addressed(List<Bytes> row, Address address, Cell cell) {}

  /** Reads cells that come in stored order, and closes them in the end. */
  public PartitionReader(CqlTable table, Bytes key, Cursor<Cell> cells) {
    this(table, key, cells, false, column -> true);
  }

  /**
   * Reads the static cells in stored order, and then the rows' cells, which may come backwards.
   *
   * @param wanted the columns whose cells are kept. The others read as null.
   */
  public PartitionReader(
      CqlTable table, Bytes key, Cursor<Cell> cells, boolean reversed, Predicate<Column> wanted) {
    this.wanted = wanted;
    this.table = table;
    this.names = table.cellNames();
    this.key = key;

    this.cells = cells;
    this.reversed = reversed;
    this.statics = new ColumnCells(table.values().size());
  }

  /** The rows, or the {@link #staticRow} alone if the partition has static cells and no row. */
  public Cursor<CqlRow> orStaticRow() {
    Cursor<CqlRow> rows =
        new Cursor<>() {
          private boolean isFirst = true;

          @Override
          public @Nullable CqlRow next() {
            CqlRow row = PartitionReader.this.next();
            boolean isAlone = isFirst && row == null && hasStatics;
            isFirst = false;
            return isAlone ? staticRow() : row;
          }
        };
    return rows.onClose(this::close);
  }

  /** A row of only the key and the static cells, which are known once {@link #next} has run. */
  public CqlRow staticRow() {
    return new CqlRow(this::keyParts, List.of(), statics, ColumnCells.NONE);
  }

  @Override
  public @Nullable CqlRow next() {
    ofRow.close();
    Addressed first = ahead == null ? read() : ahead;
    if (first == null) {
      return null;
    }
    ColumnCells row = new ColumnCells(table.values().size());
    add(first.address, first.cell, row, ofRow);
    ahead = names.isDense() ? null : readRest(first, row);
    if (reversed) {
      row.reverse();
    }
    return new CqlRow(this::keyParts, first.row, statics, row);
  }

  @Override
  public void close() {
    cells.close();
    ofRow.close();
    ofStatics.close();
  }

  /** The key is taken apart only if a query needs its columns, since it may not fit their types. */
  private List<Bytes> keyParts() {
    if (keyParts == null) {
      keyParts = table.keyParts(key);
    }
    return keyParts;
  }

  /** Adds the row's other cells, and returns the first of the next row. */
  private @Nullable Addressed readRest(Addressed first, ColumnCells row) {
    Bytes prefix = names.rowPrefix(first.row, first.cell.name());
    for (Cell cell = cells.next(); cell != null; cell = cells.next()) {
      Column column = names.columnInRow(prefix, cell.name());
      if (column != null) {
        add(new Address(first.row, column, Bytes.EMPTY), cell, row, ofRow);
        continue;
      }
      Addressed other = locate(cell);
      if (other != null) {
        if (names.compareRows(first.row, other.row) != 0) {
          return other;
        }
        add(other.address, cell, row, ofRow);
      }
    }
    return null;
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
      hasStatics = true;
      add(address, cell, statics, ofStatics);
      return null;
    }
    return new Addressed(row, address, cell);
  }

  private void add(Address address, Cell cell, ColumnCells elements, KeptCells kept) {
    Column column = address.column();
    if (column != null && wanted.test(column)) {
      elements.add(column, address.elementKey(), kept.add(cell));
    }
  }
}
