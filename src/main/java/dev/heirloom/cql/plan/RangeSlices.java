package dev.heirloom.cql.plan;

import static java.util.Objects.requireNonNullElse;

import dev.heirloom.cql.schema.CellNames.Bound;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cells of a range of clustering values. CQL compares tuples by value, so with columns of
 * mixed direction one range is several slices: {@code (a, b) > (1, 2)} is {@code a = 1 AND b > 2}
 * and {@code a > 1}.
 */
final class RangeSlices {
  private final CqlTable table;
  private final List<Slice> slices = new ArrayList<>();
  private final Combinations count = new Combinations();

  /** One end of the range, for one column or for several in a row. */
  record End(List<Bytes> values, boolean inclusive) {
    Bytes head() {
      return values.get(0);
    }

    boolean hasTail() {
      return values.size() > 1;
    }

    /** The end for the following columns, or null where they may have any value. */
    @Nullable End tail() {
      return hasTail() ? new End(values.subList(1, values.size()), inclusive) : null;
    }

    /** The bound of the rows that the first column alone decides. */
    Bound headBound() {
      return new Bound(head(), inclusive && !hasTail());
    }

    /** Whether a row with the same first value may lie in the range. */
    boolean admitsHead() {
      return inclusive || hasTail();
    }
  }

  RangeSlices(CqlTable table) {
    this.table = table;
  }

  void add(List<Bytes> prefix, @Nullable End lower, @Nullable End upper) {
    if (lower == null && upper == null) {
      addSlice(prefix, null, null);
      return;
    }
    Column column = table.clustering().get(prefix.size());
    if (lower != null && upper != null && (lower.hasTail() || upper.hasTail())) {
      int order = column.type().unreversed().compare(lower.head(), upper.head());
      if (order == 0 && lower.admitsHead() && upper.admitsHead()) {
        add(with(prefix, lower.head()), lower.tail(), upper.tail());
      }
      if (order >= 0) {
        return;
      }
    }
    addApart(prefix, column, lower, upper);
  }

  List<Slice> inOrder() {
    return Selection.union(slices, table.stored().comparator()).slices();
  }

  /** The rows between the two first values, and those that share a first value with an end. */
  private void addApart(
      List<Bytes> prefix, Column column, @Nullable End lower, @Nullable End upper) {
    Bound low = lower == null ? null : lower.headBound();
    Bound high = upper == null ? null : upper.headBound();
    addSlice(prefix, column.isDescending() ? high : low, column.isDescending() ? low : high);
    if (lower != null && lower.hasTail()) {
      add(with(prefix, lower.head()), lower.tail(), null);
    }
    if (upper != null && upper.hasTail()) {
      add(with(prefix, upper.head()), null, upper.tail());
    }
  }

  private void addSlice(List<Bytes> prefix, @Nullable Bound first, @Nullable Bound last) {
    Slice slice = table.cellNames().between(prefix, first, last);
    count.add(
        List.of(
            requireNonNullElse(slice.first(), Bytes.EMPTY),
            requireNonNullElse(slice.last(), Bytes.EMPTY)));
    slices.add(slice);
  }

  private static List<Bytes> with(List<Bytes> prefix, Bytes value) {
    return Stream.concat(prefix.stream(), Stream.of(value)).toList();
  }
}
