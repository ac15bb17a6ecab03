package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Table;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring entries of a row: sorted, with one for each name. It is immutable, and keeps them
 * encoded, so an entry costs little until it is asked for.
 *
 * <p>A stored run is its sorted entries, followed by any that were appended since.
 */
final class Run extends AbstractList<Entry> implements RandomAccess {
  /** Each RocksDB call costs about as much as copying this many bytes. */
  private static final int LARGEST_UNSPLIT = 4_096;

  private static final int USUAL_ENTRY_BYTES = 48;

  private final Table table;
  private final Bytes entries;

  /** Where each entry starts, and then where the last one ends. */
  private final int[] starts;

  private final int size;

  /** Decides what becomes of an entry that is sorted into a run. */
  @FunctionalInterface
  interface Merger {
    /** Writes what the run will hold under the name, if anything. */
    void merge(@Nullable Entry present, Entry arriving, ByteSink out);
  }

  /** Takes the sorted entries of {@code stored}, and ignores the appended ones. */
  private Run(Bytes stored, Table table) {
    int[] found = new int[2 + Math.min(stored.length(), LARGEST_UNSPLIT) / USUAL_ENTRY_BYTES];
    int count = 0;
    for (int start = 0; start < stored.length(); ) {
      Entry entry = Entry.at(stored, start);
      if (entry.isAppended()) {
        break;
      }
      if (++count == found.length) {
        found = Arrays.copyOf(found, 2 * count);
      }
      start = entry.end();
      found[count] = start;
    }
    this.table = table;
    this.entries = stored;
    this.starts = found;
    this.size = count;
  }

  static Run decode(Bytes stored, Table table) {
    Run sorted = new Run(stored, table);
    return sorted.starts[sorted.size] == stored.length() ? sorted : sorted.withAppended();
  }

  /** How many of some sorted entries come before {@code name}, given that {@code known} do. */
  static int countBefore(List<Entry> sorted, Bytes name, int known, DataType comparator) {
    return countWhile(
        known, sorted.size(), i -> comparator.compare(sorted.get(i).name(), name) < 0);
  }

  /** The same, counting the entry of that name too. */
  static int countUpTo(List<Entry> sorted, Bytes name, int known, DataType comparator) {
    return countWhile(
        known, sorted.size(), i -> comparator.compare(sorted.get(i).name(), name) <= 0);
  }

  static @Nullable Entry find(List<Entry> sorted, Bytes name, DataType comparator) {
    int index = countBefore(sorted, name, 0, comparator);
    Entry next = index < sorted.size() ? sorted.get(index) : null;
    return next != null && comparator.compare(next.name(), name) == 0 ? next : null;
  }

  /**
   * A binary search for the first index at which {@code holds} is false. It tries the last index
   * first, since slices and new cells so often lie beyond it.
   */
  static int countWhile(int known, int size, IntPredicate holds) {
    int low = known;
    int high = size;
    for (int probe = high - 1; low < high; probe = (low + high) >>> 1) {
      if (holds.test(probe)) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    return low;
  }

  Bytes encoded() {
    return entriesOf(0, size);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Entry get(int index) {
    return new Entry(entries, starts[Objects.checkIndex(index, size)], starts[index + 1]);
  }

  /** This run with {@code arriving}, which are sorted and have distinct names. */
  Run with(List<Entry> arriving, Merger merger) {
    DataType comparator = table.comparator();
    int capacity = starts[size];
    for (Entry entry : arriving) {
      capacity += Math.min(entry.length(), LARGEST_UNSPLIT);
    }
    ByteSink merged = new ByteSink(capacity);
    int copied = 0;
    for (Entry entry : arriving) {
      Entry present = null;
      if (copied < size) {
        Bytes name = entry.name();
        // Cells that were written together tend to be overwritten or deleted together.
        boolean isNext = comparator.compare(get(copied).name(), name) >= 0;
        int index = isNext ? copied : countBefore(this, name, copied + 1, comparator);
        merged.put(entriesOf(copied, index));
        copied = index;
        if (index < size && comparator.compare(get(index).name(), name) == 0) {
          present = get(copied++);
        }
      }
      merger.merge(present, entry, merged);
    }
    return new Run(merged.put(entriesOf(copied, size)).view(), table);
  }

  /** A run of whatever {@code copier} writes for each entry. */
  Run rewritten(BiConsumer<Entry, ByteSink> copier) {
    ByteSink out = new ByteSink(Math.min(starts[size], 2 * LARGEST_UNSPLIT));
    forEach(entry -> copier.accept(entry, out));
    return new Run(out.view(), table);
  }

  /** One piece, or several of like size if the run has grown. */
  List<Run> pieces() {
    if (starts[size] < LARGEST_UNSPLIT) {
      return List.of(this);
    }
    int share = starts[size] / (starts[size] / LARGEST_UNSPLIT + 1);
    List<Run> pieces = new ArrayList<>();
    int first = 0;
    for (int i = 1; i < size; i++) {
      if (starts[i] - starts[first] >= share || starts[i + 1] - starts[i] > LARGEST_UNSPLIT) {
        pieces.add(new Run(entriesOf(first, i), table));
        first = i;
      }
    }
    pieces.add(first == 0 ? this : new Run(entriesOf(first, size), table));
    return pieces;
  }

  private Run withAppended() {
    List<Entry> appended = new ArrayList<>();
    Entry.split(entries.slice(starts[size], entries.length()), appended);
    BinaryOperator<Entry> reconcile = table.isCounter() ? Run::sum : Entry::newest;
    Entry.sortAndReconcile(appended, table.comparator(), reconcile);
    return with(
        appended,
        (present, arriving, out) ->
            (present == null ? arriving : reconcile.apply(present, arriving)).copyTo(out));
  }

  /** Format 1 appended a counter's increments. Format 2 appends nothing to a counter's run. */
  private static Entry sum(Entry total, Entry increment) {
    Bytes sum = Bytes.ofLong(total.value().getLong(0) + increment.value().getLong(0));
    ByteSink out = new ByteSink();
    Entry.encode(
        new Cell(increment.name(), sum, Math.max(total.timestamp(), increment.timestamp())), out);
    return Entry.at(out.view(), 0);
  }

  private Bytes entriesOf(int from, int to) {
    return entries.slice(starts[from], starts[to]);
  }
}
