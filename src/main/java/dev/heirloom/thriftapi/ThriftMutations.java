package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.thriftapi.CallArguments.optional;

import dev.heirloom.family.ColumnScope;
import dev.heirloom.family.FamilyValidator;
import dev.heirloom.model.Change;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.Deletion;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Gathers and checks what a call changes in one row. */
record ThriftMutations(
    FamilyValidator family, Bytes key, Timestamps timestamps, List<Change> changes) {
  ThriftMutations(FamilyValidator family, ByteBuffer key, int expected, Timestamps timestamps) {
    this(family, family.key(optional(key)), timestamps, new ArrayList<>(expected));
  }

  RowMutation toMutation() {
    return new RowMutation(family.table(), key, changes);
  }

  void put(ColumnScope parent, Column column) {
    changes.add(CallArguments.put(family, parent, column));
  }

  void increment(ColumnScope parent, CounterColumn column) {
    changes.add(new Change.Increment(parent.cellName(Bytes.wrap(column.name)), column.value));
  }

  void remove(ColumnPath path, long timestamp) {
    if (path.super_column != null && !family.isSuper()) {
      throw invalid("supercolumn may not be specified for standard CF " + path.column_family);
    }
    ColumnScope parent = family.row().within(optional(path.super_column));
    if (path.column == null) {
      changes.add(new Change.DeleteSlice(parent.all(), timestamp));
    } else if (parent.holdsSuperColumns()) {
      throw invalid(
          "A column cannot be specified without specifying a super column for removal on super CF "
              + path.column_family);
    } else {
      deleteChild(parent, path.column, timestamp);
    }
  }

  void add(Mutation mutation) {
    if (mutation.isSetColumn_or_supercolumn() == mutation.isSetDeletion()) {
      throw invalid("mutation must have one and only one of column_or_supercolumn or deletion");
    }
    if (mutation.isSetDeletion()) {
      delete(mutation.deletion);
    } else {
      write(mutation.column_or_supercolumn);
    }
  }

  private void write(ColumnOrSuperColumn sent) {
    int plain = (sent.isSetColumn() ? 1 : 0) + (sent.isSetSuper_column() ? 1 : 0);
    int counters =
        (sent.isSetCounter_column() ? 1 : 0) + (sent.isSetCounter_super_column() ? 1 : 0);
    if (plain + counters != 1) {
      throw invalid(
          "ColumnOrSuperColumn must have one (and only one) of column, super_column, counter and"
              + " counter_super_column");
    }
    family.requireCounters(counters == 1);
    if (sent.isSetColumn()) {
      put(family.parentOnPath(null), sent.column);
    } else if (sent.isSetCounter_column()) {
      increment(family.parentOnPath(null), sent.counter_column);
    } else if (sent.isSetSuper_column()) {
      ColumnScope parent = family.parentOnPath(optional(sent.super_column.name));
      sent.super_column.columns.forEach(column -> put(parent, column));
    } else {
      ColumnScope parent = family.parentOnPath(optional(sent.counter_super_column.name));
      sent.counter_super_column.columns.forEach(column -> increment(parent, column));
    }
  }

  private void delete(Deletion deletion) {
    Table table = family.table();
    if (deletion.super_column != null && !family.isSuper()) {
      throw invalid("Deletion of super columns is not possible on a standard table " + table);
    }
    if (!table.isCounter() && !deletion.isSetTimestamp()) {
      throw invalid("Deletion timestamp is not optional for non commutative table " + table.name());
    }
    long timestamp = table.isCounter() ? timestamps.next() : deletion.timestamp;
    ColumnScope parent = family.row().within(optional(deletion.super_column));
    SlicePredicate predicate = deletion.predicate;
    if (predicate == null) {
      changes.add(new Change.DeleteSlice(parent.all(), timestamp));
    } else if (predicate.isSetColumn_names()) {
      predicate.column_names.forEach(name -> deleteChild(parent, name, timestamp));
    } else if (predicate.isSetSlice_range()) {
      changes.add(
          new Change.DeleteSlice(CallArguments.slice(parent, predicate.slice_range), timestamp));
    } else {
      throw invalid("A SlicePredicate must be given a list of Columns, a SliceRange, or both");
    }
  }

  private void deleteChild(ColumnScope parent, ByteBuffer name, long timestamp) {
    changes.add(parent.delete(Bytes.wrap(name), timestamp));
  }
}
