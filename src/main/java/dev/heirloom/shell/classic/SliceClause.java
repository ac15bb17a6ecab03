package dev.heirloom.shell.classic;

import dev.heirloom.client.ColumnRange;
import dev.heirloom.client.Row;
import dev.heirloom.client.Slice;
import dev.heirloom.type.DataType;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Which cells {@code get} or {@code count} covers. A prefix is both {@code from} and {@code to}.
 */
record SliceClause(
    Optional<Operand> from,
    Optional<Operand> to,
    Optional<Operand> starting,
    boolean isReversed,
    OptionalInt limit) {

  boolean hasBounds() {
    return from.isPresent() || to.isPresent() || starting.isPresent();
  }

  Slice of(Row row, DataType names) {
    Slice slice = row.slice(range(names));
    Slice limited = limit.isPresent() ? slice.limit(limit.getAsInt()) : slice;
    return isReversed ? limited.reversed() : limited;
  }

  private ColumnRange range(DataType names) {
    if (starting.isPresent()) {
      return ColumnRange.startingWith(starting.get().toBytes(names));
    }
    ColumnRange all = ColumnRange.all();
    ColumnRange rest = from.map(first -> all.from(first.toBytes(names))).orElse(all);
    return to.map(last -> rest.to(last.toBytes(names))).orElse(rest);
  }
}
