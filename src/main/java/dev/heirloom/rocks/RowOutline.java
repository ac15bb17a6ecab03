package dev.heirloom.rocks;

import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What writers remember of a row, so that a small write needs no read: where its runs lie, and how
 * new its tombstones are. It may lack any run, but is never wrong. The row's lock guards it.
 */
final class RowOutline {
  private static final int OBJECT_OVERHEAD = 220;

  /** Past this, an outline starts afresh, so that one huge row does not push out all others. */
  private static final int HEAVIEST = 4 << 20;

  private final NavigableMap<NameKey, Extent> runs = new TreeMap<>();
  private OptionalLong newestTombstone;
  private int weight;

  /** A stored run, which holds at least the places from {@code first} to {@code last}. */
  static final class Extent {
    /** Each reader sorts the appended cells in, so there must be few. */
    private static final int MOST_APPENDED_CELLS = 16;

    private static final int MOST_BYTES = 6_144;

    final NameKey first;
    final NameKey last;
    int bytes;
    int appendedCells;

    /** When the earliest of its cells expires, for which there is a {@link Reminder}. */
    long firstExpiry;

    Extent(NameKey first, NameKey last, int bytes, int appendedCells, long firstExpiry) {
      this.first = first;
      this.last = last;
      this.bytes = bytes;
      this.appendedCells = appendedCells;
      this.firstExpiry = firstExpiry;
    }

    boolean hasRoomFor(int cells, int size) {
      return appendedCells + cells <= MOST_APPENDED_CELLS && bytes + size <= MOST_BYTES;
    }

    private int weight() {
      return OBJECT_OVERHEAD + first.bytes().length() + last.bytes().length();
    }
  }

  RowOutline(StoredRow row, OptionalLong newestTombstone) {
    this.newestTombstone = newestTombstone;
    this.weight = OBJECT_OVERHEAD + row.runsPrefix().length();
  }

  /** The run that {@code place} belongs to, if that is known. */
  @Nullable Extent find(NameKey place) {
    Map.Entry<NameKey, Extent> next = runs.ceilingEntry(place);
    return next == null || place.isBefore(next.getValue().first) ? null : next.getValue();
  }

  void remember(Extent run) {
    forget(run.last);
    while (weight > HEAVIEST) {
      forget(runs.firstKey());
    }
    runs.put(run.last, run);
    weight += run.weight();
  }

  void forget(NameKey last) {
    Extent forgotten = runs.remove(last);
    weight -= forgotten == null ? 0 : forgotten.weight();
  }

  OptionalLong newestTombstone() {
    return newestTombstone;
  }

  void setNewestTombstone(long timestamp) {
    newestTombstone = OptionalLong.of(timestamp);
  }

  /** Roughly the heap that this takes, in bytes. */
  int weight() {
    return weight;
  }
}
