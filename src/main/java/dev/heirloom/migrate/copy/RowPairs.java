package dev.heirloom.migrate.copy;

import dev.heirloom.client.Cell;
import dev.heirloom.client.bulk.Retries;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks two versions of a row side by side, down to subcolumns, and pairs cells by name. */
final class RowPairs {
  /** Meets each name once. A side that lacks the cell is null. */
  interface Visitor {
    void visit(@Nullable Cell superColumn, @Nullable Cell source, @Nullable Cell target);
  }

  private RowPairs() {}

  static void walk(Iterable<Cell> source, Iterable<Cell> target, Visitor visitor) {
    walk(null, Retries.paging(source).iterator(), Retries.paging(target).iterator(), visitor);
  }

  private static void walk(
      @Nullable Cell parent, Iterator<Cell> sources, Iterator<Cell> targets, Visitor visitor) {
    Cell source = next(sources);
    Cell target = next(targets);
    while (source != null || target != null) {
      int order = order(source, target);
      visit(parent, order <= 0 ? source : null, order >= 0 ? target : null, visitor);
      source = order <= 0 ? next(sources) : source;
      target = order >= 0 ? next(targets) : target;
    }
  }

  private static void visit(
      @Nullable Cell parent, @Nullable Cell source, @Nullable Cell target, Visitor visitor) {
    Iterator<Cell> sources = subcolumns(source);
    Iterator<Cell> targets = subcolumns(target);
    if (sources.hasNext() || targets.hasNext()) {
      walk(source != null ? source : target, sources, targets, visitor);
    } else {
      visitor.visit(parent, source, target);
    }
  }

  private static int order(@Nullable Cell source, @Nullable Cell target) {
    if (source == null || target == null) {
      return source == null ? 1 : -1;
    }
    return source.nameType().compare(source.name(), target.name());
  }

  private static Iterator<Cell> subcolumns(@Nullable Cell cell) {
    return (cell == null ? List.<Cell>of() : cell.subcolumns()).iterator();
  }

  private static @Nullable Cell next(Iterator<Cell> cells) {
    return cells.hasNext() ? cells.next() : null;
  }
}
