package dev.heirloom.cql.plan;

import static java.util.Objects.requireNonNull;

import dev.heirloom.cql.schema.CellNames;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.model.Change;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.Uuids;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns what a statement does to the columns of one CQL row into changes of cells. */
final class CqlRowEditor {
  /** The second half of a list element's UUID that sorts first, in that type's signed order. */
  private static final long FIRST_ELEMENT = 0x8080808080808080L;

  private static final int TICKS_PER_MICROSECOND = 10;

  private final CellNames names;
  private final List<Bytes> row;
  private final Stamp stamp;
  private final Consumer<Change> changes;
  private final @Nullable CqlRow before;
  private final Map<Column, NavigableMap<Bytes, Bytes>> lists = new HashMap<>();

  /** The timestamp and the TTL of a statement's cells. */
  record Stamp(long timestamp, int ttl) {}

  /** {@code before} is the row as it is stored, if the statement needs to know its lists. */
  CqlRowEditor(
      CellNames names,
      List<Bytes> row,
      Stamp stamp,
      Consumer<Change> changes,
      @Nullable CqlRow before) {
    this.names = names;
    this.row = row;
    this.stamp = stamp;
    this.changes = changes;
    this.before = before;
  }

  /** Keeps the row alive even when all its columns are null. */
  void mark() {
    write(names.marker(row), Bytes.EMPTY);
  }

  /** Sets a single-cell column, or with null deletes it. */
  void set(Column column, @Nullable Bytes value) {
    write(names.of(row, column), value);
  }

  /** Sets an element of a collection, or with null deletes it. */
  void setElement(Column column, Bytes key, @Nullable Bytes value) {
    write(names.ofElement(row, column, key), value);
    if (before != null && column.is(CollectionType.Kind.LIST)) {
      list(column).compute(key, (same, old) -> value);
    }
  }

  void increment(Column counter, long delta) {
    changes.accept(new Change.Increment(names.of(row, counter), delta));
  }

  /**
   * Deletes all elements of a column. Unless the statement is a DELETE, it does so just before the
   * statement's time, which spares the elements that the statement goes on to write.
   */
  void clear(Column column, boolean isDelete) {
    long timestamp = isDelete ? stamp.timestamp : stamp.timestamp - 1;
    changes.accept(new Change.DeleteSlice(names.elements(row, column), timestamp));
  }

  /** Adds list elements, which sort by the given time and then as they are given. */
  void addToList(Column list, List<Bytes> elements, long micros) {
    for (int i = 0; i < elements.size(); i++) {
      UUID key = Uuids.timeBased(micros * TICKS_PER_MICROSECOND, FIRST_ELEMENT ^ i);
      setElement(list, Uuids.toBytes(key), elements.get(i));
    }
  }

  /** A list's elements by key, with what this statement has done to them so far. */
  NavigableMap<Bytes, Bytes> list(Column column) {
    NavigableMap<Bytes, Bytes> list = lists.get(column);
    if (list == null) {
      list = new TreeMap<>(ScalarType.TIME_UUID);
      for (CqlRow.Element element : requireNonNull(before).elements(column)) {
        list.put(element.key(), element.cell().value());
      }
      lists.put(column, list);
    }
    return list;
  }

  private void write(Bytes name, @Nullable Bytes value) {
    changes.accept(
        value == null
            ? new Change.Delete(name, stamp.timestamp)
            : new Change.Put(name, value, stamp.timestamp, stamp.ttl));
  }
}
