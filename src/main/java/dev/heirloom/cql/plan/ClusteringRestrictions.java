package dev.heirloom.cql.plan;

import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * The restrictions on clustering columns. Those that follow the columns' order without a gap, up to
 * the first range, say where to seek. The rest can only filter.
 */
final class ClusteringRestrictions {
  private final CqlTable table;
  private final List<Restriction> all;
  private final List<Restriction> prefix = new ArrayList<>();
  private final List<Restriction> range = new ArrayList<>();
  private final List<Restriction> rest = new ArrayList<>();
  private int listedColumns;

  ClusteringRestrictions(CqlTable table, List<Restriction> inOrder) {
    this.table = table;
    this.all = inOrder;
    for (Restriction restriction : inOrder) {
      if (restriction.isOnElements() || restriction.column().position() != listedColumns) {
        rest.add(restriction);
      } else if (restriction.isListing()) {
        prefix.add(restriction);
        listedColumns += restriction.columns().size();
      } else {
        range.add(restriction);
      }
    }
  }

  List<Restriction> all() {
    return all;
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  boolean hasIn() {
    return all.stream().anyMatch(restriction -> restriction.operator() == Operator.IN);
  }

  /** The bounds on the column that follows the listed ones. */
  List<Restriction> range() {
    return range;
  }

  /** The restrictions that no seek can satisfy. */
  List<Restriction> unseekable() {
    return rest;
  }

  /** The columns after those that = and IN fix. With none, the rows are known by name. */
  List<Column> unlisted() {
    return table.clustering().subList(listedColumns, table.clustering().size());
  }

  /** Which rule the {@link #unseekable} restrictions break. */
  String whyUnseekable() {
    Restriction first = rest.get(0);
    if (first.isOnElements()) {
      return "Clustering column \"%s\" is restricted by its elements".formatted(first.column());
    }
    return range.isEmpty()
        ? "PRIMARY KEY column \"%s\" cannot be restricted as preceding column \"%s\" is not restricted"
            .formatted(first.column(), unlisted().get(0))
        : "Clustering column \"%s\" cannot be restricted (preceding column \"%s\" is restricted by a non-EQ relation)"
            .formatted(first.column(), unlisted().get(0));
  }

  /** The values that the listed columns may have together. */
  List<List<Bytes>> prefixes(Scope scope) {
    return Combinations.of(prefix, scope);
  }

  /** Where to seek, in stored order. See {@link CellNames#hasExclusiveBounds} for an exception. */
  List<Slice> slices(Scope scope) {
    RangeSlices.End lower = null;
    RangeSlices.End upper = null;
    for (Restriction bound : range) {
      RangeSlices.End end = new RangeSlices.End(bound.operand(scope), bound.operator().accepts(0));
      if (bound.operator().isLowerBound()) {
        lower = end;
      } else {
        upper = end;
      }
    }
    RangeSlices slices = new RangeSlices(table);
    for (List<Bytes> values : prefixes(scope)) {
      slices.add(values, lower, upper);
    }
    return slices.inOrder();
  }
}
