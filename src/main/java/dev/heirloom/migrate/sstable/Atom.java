package dev.heirloom.migrate.sstable;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One thing that a file says about a row. In every format, names are those of Heirloom's cells. */
public sealed interface Atom {
  long timestamp();

  /** The cell's name, or the bounds of the deletion. None has been validated. */
  List<Bytes> names();

  /** A value, which may have expired. Its expiry is negative if it overflowed in 2038. */
  record Value(Cell cell) implements Atom {
    public Bytes name() {
      return cell.name();
    }

    @Override
    public long timestamp() {
      return cell.timestamp();
    }

    @Override
    public List<Bytes> names() {
      return List.of(cell.name());
    }
  }

  /**
   * A part of a counter's history.
   *
   * @param context what {@link CounterShards} reads
   * @param lastDeletion before 2.1, the timestamp of a deletion that this part has outlived
   */
  record Counter(Bytes name, Bytes context, long timestamp, long lastDeletion) implements Atom {
    @Override
    public List<Bytes> names() {
      return List.of(name);
    }
  }

  /**
   * The deletion of a cell, a range of names or, with {@link Slice#ALL}, the row.
   *
   * @param second when the node took it, since the epoch
   * @param ofOneCell whether it is a cell's tombstone, which counters treat unlike a range's
   */
  record Deletion(Change.DeleteSlice range, long second, boolean ofOneCell) implements Atom {
    public static Deletion ofCell(Bytes name, long timestamp, long second) {
      return new Deletion(new Change.DeleteSlice(Slice.only(name), timestamp), second, true);
    }

    public static Deletion ofRange(Slice slice, long timestamp, long second) {
      return new Deletion(new Change.DeleteSlice(slice, timestamp), second, false);
    }

    @Override
    public long timestamp() {
      return range.timestamp();
    }

    @Override
    public List<Bytes> names() {
      return Stream.of(range.slice().first(), range.slice().last())
          .filter(Objects::nonNull)
          .toList();
    }
  }

  /** Takes a file's atoms, row by row. */
  interface Sink {
    /** The atoms that follow are of the row with this key. */
    void startRow(Bytes key) throws IOException;

    void add(Atom atom) throws IOException;
  }
}
