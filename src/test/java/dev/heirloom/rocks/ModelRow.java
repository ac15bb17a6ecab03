package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A row as plainly as it can be said: the best version of each cell, and every deletion ever. */
final class ModelRow {
  private static final Comparator<Cell> PRECEDENCE =
      Comparator.comparingLong(Cell::timestamp)
          .thenComparing(cell -> cell.value().toBuffer())
          .thenComparingLong(Cell::expiresAt);

  private final DataType comparator;
  private final NavigableMap<Bytes, Cell> cells;
  private final List<Change.DeleteSlice> deletions = new ArrayList<>();

  ModelRow(DataType comparator) {
    this.comparator = comparator;
    this.cells = new TreeMap<>(comparator);
  }

  void apply(Change change, long now) {
    if (change instanceof Change.Put put) {
      long expiresAt = put.ttl() == 0 ? Cell.NEVER : now + put.ttl();
      Cell cell = new Cell(put.name(), put.value(), put.timestamp(), put.ttl(), expiresAt);
      cells.merge(
          put.name(), cell, (old, fresh) -> PRECEDENCE.compare(fresh, old) > 0 ? fresh : old);
    } else if (change instanceof Change.Delete delete) {
      deletions.add(new Change.DeleteSlice(Slice.only(delete.name()), delete.timestamp()));
    } else {
      deletions.add((Change.DeleteSlice) change);
    }
  }

  /** Whether a cell of this name was ever written. */
  boolean knows(Bytes name) {
    return cells.containsKey(name);
  }

  List<Cell> read(List<Slice> slices, Selection selection, long now) {
    return (selection.reversed() ? cells.descendingMap() : cells)
        .values().stream()
            .filter(
                cell -> slices.stream().anyMatch(slice -> slice.contains(cell.name(), comparator)))
            .filter(
                cell ->
                    now < cell.expiresAt()
                        && deletions.stream().noneMatch(deletion -> covers(deletion, cell)))
            .limit(selection.limit())
            .toList();
  }

  private boolean covers(Change.DeleteSlice deletion, Cell cell) {
    Slice slice = deletion.slice();
    return cell.timestamp() <= deletion.timestamp()
        && slice.contains(cell.name(), comparator)
        && !(deletion.sparesFirst() && isNamed(cell, slice.first()))
        && !(deletion.sparesLast() && isNamed(cell, slice.last()));
  }

  private boolean isNamed(Cell cell, Bytes bound) {
    return bound != null && comparator.compare(cell.name(), bound) == 0;
  }
}
