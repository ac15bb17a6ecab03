package dev.heirloom.cql.write;

import dev.heirloom.cql.table.CellNames;
import dev.heirloom.cql.table.Column;
import dev.heirloom.cql.table.CqlRow;
import dev.heirloom.model.Change;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Uuids;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns what a statement does to the columns of one CQL row into changes of cells. */
final class RowEdit {
  /** The second half of a list element's UUID that sorts first, in that type's signed order. */
  private static final long FIRST_ELEMENT = 0x8080808080808080L;

  private static final int TICKS_PER_MICROSECOND = 10;

  private final CellNames names;
  private final List<Bytes> row;
  private final Stamp stamp;
  private final Consumer<Change> changes;
  private final Supplier<CqlRow> current;

  /** The timestamp and the TTL of a statement's cells. */
  record Stamp(long timestamp, int ttl) {}

  RowEdit(
      CellNames names,
      List<Bytes> row,
      Stamp stamp,
      Consumer<Change> changes,
      Supplier<CqlRow> current) {
    this.names = names;
    this.row = row;
    this.stamp = stamp;
    this.changes = changes;
    this.current = current;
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
  }

  void increment(Column counter, long delta) {
    changes.accept(new Change.Increment(names.of(row, counter), delta));
  }

  void deleteElements(Column column) {
    changes.accept(new Change.DeleteSlice(names.elements(row, column), stamp.timestamp));
  }

  /** Deletes the old elements just before this statement's time, which spares its own. */
  void clearForReplacing(Column column) {
    changes.accept(new Change.DeleteSlice(names.elements(row, column), stamp.timestamp - 1));
  }

  /** Adds list elements, which sort by the given time and then as they are given. */
  void addToList(Column list, List<Bytes> elements, long micros) {
    for (int i = 0; i < elements.size(); i++) {
      UUID key = Uuids.timeBased(micros * TICKS_PER_MICROSECOND, FIRST_ELEMENT ^ i);
      setElement(list, Uuids.toBytes(key), elements.get(i));
    }
  }

  /** A list as it was before the statement. This is the one kind of write that reads. */
  List<CqlRow.Element> currentElements(Column list) {
    return current.get().elements(list);
  }

  private void write(Bytes name, @Nullable Bytes value) {
    changes.accept(
        value == null
            ? new Change.Delete(name, stamp.timestamp)
            : new Change.Put(name, value, stamp.timestamp, stamp.ttl));
  }
}
