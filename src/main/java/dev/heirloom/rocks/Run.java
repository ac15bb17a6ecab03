package dev.heirloom.rocks;

import static java.util.Comparator.comparing;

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
import java.util.function.Predicate;

/**
 * Neighbouring cells of a row: sorted, with one version of each, expired or not. It is immutable,
 * and keeps them encoded, so a cell costs little until it is asked for.
 */
final class Run extends AbstractList<Cell> implements RandomAccess {
  /** Each RocksDB call costs about as much as copying this many bytes. */
  private static final int LARGEST_UNSPLIT = 4_096;

  private static final int USUAL_CELL_BYTES = 48;

  private final Table table;
  private final Bytes entries;

  /** Where each entry starts, and then where the last one ends. */
  private final int[] starts;

  private final int size;

  /** Takes the sorted entries of {@code stored}, and ignores the appended ones. */
  private Run(Bytes stored, Table table) {
    int[] found = new int[2 + Math.min(stored.length(), LARGEST_UNSPLIT) / USUAL_CELL_BYTES];
    int count = 0;
    for (int entry = 0; entry < stored.length() && !RunFormat.isAppended(stored, entry); ) {
      if (++count == found.length) {
        found = Arrays.copyOf(found, 2 * count);
      }
      entry = RunFormat.after(stored, entry);
      found[count] = entry;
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

  /** How many of the cells in {@code stored} each reader has to sort in. */
  static int countAppended(Bytes stored) {
    int count = 0;
    for (int entry = 0; entry < stored.length(); entry = RunFormat.after(stored, entry)) {
      count += RunFormat.isAppended(stored, entry) ? 1 : 0;
    }
    return count;
  }

  Bytes encoded() {
    return entriesOf(0, size);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Cell get(int index) {
    return RunFormat.cell(entries, starts[Objects.checkIndex(index, size)], starts[index + 1]);
  }

  Bytes name(int index) {
    return RunFormat.name(entries, starts[index]);
  }

  /** When the first of its cells expires. */
  long firstExpiry() {
    long first = Cell.NEVER;
    for (int i = 0; i < size; i++) {
      first = Math.min(first, RunFormat.expiresAt(entries, starts[i], starts[i + 1]));
    }
    return first;
  }

  /** How many cells sort before {@code name}, given that {@code known} do. */
  int countBefore(Bytes name, int known) {
    return countBelow(name, 0, known);
  }

  /** The same, with the cell of that name. */
  int countUpTo(Bytes name, int known) {
    return countBelow(name, 1, known);
  }

  /** This run with {@code arriving}, which are in order, sorted in and reconciled. */
  Run with(List<Cell> arriving) {
    DataType comparator = table.comparator();
    ByteSink merged = new ByteSink(starts[size] + RunFormat.approximateSize(arriving));
    int copied = 0;
    for (int next = 0; next < arriving.size(); ) {
      Cell cell = arriving.get(next++);
      int index = countBefore(cell.name(), copied);
      merged.put(entriesOf(copied, index));
      copied = index;
      if (copied < size && comparator.compare(name(copied), cell.name()) == 0) {
        cell = reconcile(get(copied++), cell);
      }
      while (next < arriving.size()
          && comparator.compare(arriving.get(next).name(), cell.name()) == 0) {
        cell = reconcile(cell, arriving.get(next++));
      }
      RunFormat.putSorted(cell, merged);
    }
    return new Run(merged.put(entriesOf(copied, size)).view(), table);
  }

  Run without(Predicate<Cell> unwanted) {
    ByteSink kept = new ByteSink(starts[size]);
    for (int i = 0; i < size; i++) {
      if (!unwanted.test(get(i))) {
        kept.put(entriesOf(i, i + 1));
      }
    }
    return new Run(kept.view(), table);
  }

  /** One piece, or several of like size if the run has grown. A huge cell gets one to itself. */
  List<Run> pieces() {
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
    List<Cell> appended = new ArrayList<>();
    for (int entry = starts[size]; entry < entries.length(); ) {
      int end = RunFormat.after(entries, entry);
      appended.add(RunFormat.cell(entries, entry, end));
      entry = end;
    }
    appended.sort(comparing(Cell::name, table.comparator()));
    return with(appended);
  }

  private Bytes entriesOf(int from, int to) {
    return entries.slice(starts[from], starts[to]);
  }

  /** How many cells compare with {@code name} below {@code order}. Most often it is all of them. */
  private int countBelow(Bytes name, int order, int known) {
    DataType comparator = table.comparator();
    int low = known;
    int high = size;
    for (int probe = high - 1; low < high; probe = (low + high) >>> 1) {
      if (Integer.signum(comparator.compare(name(probe), name)) < order) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    return low;
  }

  private Cell reconcile(Cell old, Cell arriving) {
    if (table.isCounter()) {
      Bytes total = Bytes.ofLong(old.value().getLong(0) + arriving.value().getLong(0));
      return new Cell(arriving.name(), total, Math.max(old.timestamp(), arriving.timestamp()));
    }
    int order = Long.compare(arriving.timestamp(), old.timestamp());
    if (order == 0) {
      order = arriving.value().compareSigned(old.value());
    }
    if (order == 0) {
      order = Long.compare(arriving.expiresAt(), old.expiresAt());
    }
    return order > 0 ? arriving : old;
  }
}
