package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.family.ColumnScope;
import dev.heirloom.family.FamilyValidator;
import dev.heirloom.family.SliceQuery;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns Thrift's structs into the terms of the {@code family} package and of the model. */
final class CallArguments {
  private CallArguments() {}

  static @Nullable Bytes optional(@Nullable ByteBuffer sent) {
    return sent == null ? null : Bytes.wrap(sent);
  }

  static Consistency level(@Nullable ConsistencyLevel level) {
    if (level == null) {
      throw invalid("Unknown consistency level");
    }
    return Consistency.valueOf(level.name());
  }

  static Change.Put put(FamilyValidator family, ColumnScope parent, Column column) {
    return family.put(
        parent,
        Bytes.wrap(column.name),
        optional(column.value),
        column.isSetTimestamp() ? column.timestamp : null,
        column.isSetTtl() ? column.ttl : null);
  }

  static Slice slice(ColumnScope parent, SliceRange range) {
    if (range.count < 0) {
      throw invalid("get_slice requires non-negative count");
    }
    return parent.slice(Bytes.wrap(range.start), Bytes.wrap(range.finish), range.reversed);
  }

  static SliceQuery query(FamilyValidator family, ColumnParent sent, SlicePredicate predicate) {
    ColumnScope parent = family.parent(optional(sent.super_column));
    SliceRange range = predicate.slice_range;
    if ((range == null) == (predicate.column_names == null)) {
      throw invalid(
          "predicate column_names and slice_range may not both be "
              + (range == null ? "null" : "present"));
    }
    return range == null
        ? SliceQuery.named(parent, predicate.column_names.stream().map(Bytes::wrap).toList())
        : SliceQuery.of(parent, List.of(slice(parent, range)), range.reversed, range.count);
  }

  /**
   * As in Cassandra, get_count alone takes an empty predicate, and finds nothing in a range that is
   * the wrong way round or under a name that no super column can have.
   */
  static SliceQuery countQuery(
      FamilyValidator family, ColumnParent sent, SlicePredicate predicate) {
    if (predicate.column_names != null) {
      return query(family, sent, predicate);
    }
    SliceQuery nothing = SliceQuery.of(family.row(), List.of(), false, 0);
    Bytes superColumn = optional(sent.super_column);
    if (family.isSuper() && superColumn != null && !family.row().couldHold(superColumn)) {
      return nothing;
    }
    ColumnScope parent = family.parent(superColumn);
    SliceRange range = predicate.slice_range;
    if (range == null) {
      return SliceQuery.of(parent, List.of(parent.all()), false, Selection.NO_LIMIT);
    }
    Slice slice = parent.between(optional(range.start), optional(range.finish), range.reversed);
    return slice.isInverted(parent.table().comparator()) ? nothing : query(family, sent, predicate);
  }
}
