package dev.heirloom.gateway;

import dev.heirloom.model.Cell;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A row's declared and undeclared cells in one order. A cell that was written before its name was
 * declared is among the undeclared ones, so a name may come from both; the newer then wins.
 */
final class MergedCells implements Cursor<Cell> {
  private final Cursor<Cell> declared;
  private final Cursor<Cell> undeclared;
  private final Comparator<Bytes> order;
  private @Nullable Cell nextDeclared;
  private @Nullable Cell nextUndeclared;

  MergedCells(Cursor<Cell> declared, Cursor<Cell> undeclared, Comparator<Bytes> order) {
    this.declared = declared;
    this.undeclared = undeclared;
    this.order = order;
  }

  @Override
  public @Nullable Cell next() {
    Cell a = nextDeclared == null ? declared.next() : nextDeclared;
    Cell b = nextUndeclared == null ? undeclared.next() : nextUndeclared;
    if (a == null || b == null) {
      nextDeclared = null;
      nextUndeclared = null;
      return a == null ? b : a;
    }
    int comparison = order.compare(a.name(), b.name());
    nextDeclared = comparison > 0 ? a : null;
    nextUndeclared = comparison < 0 ? b : null;
    return comparison < 0 || (comparison == 0 && a.timestamp() >= b.timestamp()) ? a : b;
  }
}
