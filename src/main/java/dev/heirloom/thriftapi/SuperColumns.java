package dev.heirloom.thriftapi;

import dev.heirloom.model.Cell;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.DataType;
import org.jspecify.annotations.Nullable;

/** Walks over a super family's cells, one super column at a time. */
final class SuperColumns {
  private final Cursor<Cell> cells;
  private final DataType nameType;
  private @Nullable Bytes current;
  private @Nullable Cell ahead;

  SuperColumns(Cursor<Cell> cells, DataType nameType) {
    this.cells = cells;
    this.nameType = nameType;
    this.ahead = cells.next();
  }

  /** The cell under its name within its super column. */
  static Cell subcolumn(Cell cell) {
    Bytes name = Composite.decode(cell.name()).components().get(1);
    return new Cell(name, cell.value(), cell.timestamp(), cell.ttl(), cell.expiresAt());
  }

  /** Moves to the next super column, and returns its name, or null after the last. */
  @Nullable Bytes nextName() {
    Cell skipped = nextCell();
    while (skipped != null) {
      skipped = nextCell();
    }
    current = ahead == null ? null : superColumnName(ahead);
    return current;
  }

  /** The next cell of the current super column, or null after its last. */
  @Nullable Cell nextCell() {
    Cell cell = ahead;
    if (cell == null || current == null || nameType.compare(superColumnName(cell), current) != 0) {
      return null;
    }
    ahead = cells.next();
    return cell;
  }

  private static Bytes superColumnName(Cell cell) {
    return Composite.decode(cell.name()).components().get(0);
  }
}
