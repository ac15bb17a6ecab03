package dev.heirloom.family;

import dev.heirloom.model.Cell;
import dev.heirloom.model.CellLayout;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Lookahead;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import org.jspecify.annotations.Nullable;

/** Walks over a super family's cells, one super column at a time. */
public final class SuperColumns {
  private final Lookahead<Cell> cells;
  private final DataType nameType;
  private @Nullable Bytes current;

  public SuperColumns(Cursor<Cell> cells, DataType nameType) {
    this.cells = new Lookahead<>(cells);
    this.nameType = nameType;
  }

  /** The cell under its name within its super column. */
  public static Cell subcolumn(Cell cell) {
    Bytes name = CellLayout.subcolumnIn(cell.name());
    return new Cell(name, cell.value(), cell.timestamp(), cell.ttl(), cell.expiresAt());
  }

  /** Moves to the next super column, and returns its name, or null after the last. */
  public @Nullable Bytes nextName() {
    cells.takeWhile(this::isInCurrent).forEach(skipped -> {});
    Cell first = cells.peek();
    current = first == null ? null : CellLayout.superColumnIn(first.name());
    return current;
  }

  /** The next cell of the current super column, or null after its last. */
  public @Nullable Cell nextCell() {
    return cells.takeIf(this::isInCurrent);
  }

  private boolean isInCurrent(Cell cell) {
    return current != null && nameType.compare(CellLayout.superColumnIn(cell.name()), current) == 0;
  }
}
