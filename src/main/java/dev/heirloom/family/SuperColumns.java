package dev.heirloom.family;

import dev.heirloom.model.Cell;
import dev.heirloom.model.CellLayout;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import org.jspecify.annotations.Nullable;

/** Walks over a super family's cells, one super column at a time. */
public final class SuperColumns {
  private final Cursor<Cell> cells;
  private final DataType nameType;
  private @Nullable Bytes current;
  private @Nullable Cell ahead;

  public SuperColumns(Cursor<Cell> cells, DataType nameType) {
    this.cells = cells;
    this.nameType = nameType;
    this.ahead = cells.next();
  }

  /** The cell under its name within its super column. */
  public static Cell subcolumn(Cell cell) {
    Bytes name = CellLayout.subcolumnIn(cell.name());
    return new Cell(name, cell.value(), cell.timestamp(), cell.ttl(), cell.expiresAt());
  }

  /** Moves to the next super column, and returns its name, or null after the last. */
  public @Nullable Bytes nextName() {
    Cell skipped = nextCell();
    while (skipped != null) {
      skipped = nextCell();
    }
    current = ahead == null ? null : superColumnName(ahead);
    return current;
  }

  /** The next cell of the current super column, or null after its last. */
  public @Nullable Cell nextCell() {
    Cell cell = ahead;
    if (cell == null || current == null || nameType.compare(superColumnName(cell), current) != 0) {
      return null;
    }
    ahead = cells.next();
    return cell;
  }

  private static Bytes superColumnName(Cell cell) {
    return CellLayout.superColumnIn(cell.name());
  }
}
