package dev.heirloom.rocks;

import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The net effect of some writes on one row. It is immutable, and applying it twice does no harm.
 *
 * @param entries sorted, one for each name, and none covered by the tombstones
 */
record RowEdit(List<Entry> entries, Tombstones tombstones) {
  static final RowEdit NONE = new RowEdit(List.of(), Tombstones.NONE);

  /** This edit and some later writes. It takes over the list of their entries. */
  RowEdit with(List<Entry> arriving, List<Tombstone> deletions, StoredRow row) {
    Tombstones all = deletions.isEmpty() ? tombstones : tombstones.with(deletions);
    Entry.sortAndReconcile(arriving, row.definition().comparator(), Entry::newest);
    if (!all.isEmpty()) {
      arriving.removeIf(entry -> all.covers(entry, row));
    }
    List<Entry> kept = entries;
    if (!deletions.isEmpty()) {
      kept = without(Tombstones.NONE.with(deletions), row);
    }
    return new RowEdit(merge(kept, arriving, row.definition().comparator()), all);
  }

  /** The selected entries, whatever the selection's limit. */
  Cursor<Entry> select(Selection selection, DataType comparator) {
    return new Cursor<>() {
      private int slicesBegun;
      private int low;
      private int high;

      @Override
      public @Nullable Entry next() {
        while (low >= high) {
          if (slicesBegun == selection.slices().size()) {
            return null;
          }
          Slice slice = RunCursor.sliceAt(slicesBegun++, selection);
          Bytes first = slice.first();
          Bytes last = slice.last();
          low = first == null ? 0 : Run.countBefore(entries, first, 0, comparator);
          high = last == null ? entries.size() : Run.countUpTo(entries, last, low, comparator);
        }
        return entries.get(selection.reversed() ? --high : low++);
      }
    };
  }

  boolean isEmpty() {
    return entries.isEmpty() && tombstones.isEmpty();
  }

  @Nullable Entry find(Bytes name, DataType comparator) {
    return Run.find(entries, name, comparator);
  }

  private List<Entry> without(Tombstones deletions, StoredRow row) {
    List<Entry> kept = new ArrayList<>();
    int seen = 0;
    for (Tombstone tombstone : deletions.all()) {
      int first = row.countBefore(tombstone.from(), entries, seen);
      kept.addAll(entries.subList(seen, first));
      seen = row.countBefore(tombstone.to(), entries, first);
      for (Entry entry : entries.subList(first, seen)) {
        if (entry.timestamp() > tombstone.timestamp()) {
          kept.add(entry);
        }
      }
    }
    kept.addAll(entries.subList(seen, entries.size()));
    return kept;
  }

  private static List<Entry> merge(List<Entry> older, List<Entry> newer, DataType comparator) {
    if (older.isEmpty() || newer.isEmpty()) {
      return older.isEmpty() ? newer : older;
    }
    List<Entry> merged = new ArrayList<>(older.size() + newer.size());
    int copied = 0;
    for (Entry entry : newer) {
      int index = Run.countBefore(older, entry.name(), copied, comparator);
      merged.addAll(older.subList(copied, index));
      boolean isKnown =
          index < older.size() && comparator.compare(older.get(index).name(), entry.name()) == 0;
      merged.add(isKnown ? older.get(index).newest(entry) : entry);
      copied = isKnown ? index + 1 : index;
    }
    merged.addAll(older.subList(copied, older.size()));
    return merged;
  }
}
