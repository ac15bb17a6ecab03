package dev.heirloom.rocks;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The selected entries of one stored row, expired or not, and whatever the selection's limit. It
 * reads a run at a time from a scanner that others may move in between.
 */
final class RunCursor implements Cursor<Entry> {
  private final RowView view;
  private final KeyScanner scanner;
  private final StoredRow row;
  private final Selection selection;
  private final boolean reversed;

  private int slicesBegun;
  private Slice slice = Slice.ALL;
  private boolean sliceGoesOn;

  /** The place of the slice's last bound, once it has been needed. */
  private @Nullable NameKey sliceEnd;

  /** The current run, and its key. */
  private @Nullable Run run;

  private Bytes runKey = Bytes.EMPTY;

  /** The run's entries from {@code low} up to {@code high} are still to come. */
  private int low;

  private int high;

  RunCursor(RowView view, KeyScanner scanner, Selection selection) {
    this.view = view;
    this.scanner = scanner;
    this.row = view.row();
    this.selection = selection;
    this.reversed = selection.reversed();
  }

  /** A selection's slices in the order in which they are read. */
  static Slice sliceAt(int index, Selection selection) {
    List<Slice> slices = selection.slices();
    return slices.get(selection.reversed() ? slices.size() - 1 - index : index);
  }

  @Override
  public @Nullable Entry next() {
    return low < high || advance() ? requireNonNull(run).get(reversed ? --high : low++) : null;
  }

  /** Hands over live cells. The compiler sees a cell's whole life here, so need not allocate it. */
  int feedLive(Consumer<Cell> receiver, int most, long now) {
    int fed = 0;
    while (fed < most && (low < high || advance())) {
      fed += feedFromRun(requireNonNull(run), receiver, most - fed, now);
    }
    return fed;
  }

  private int feedFromRun(Run entries, Consumer<Cell> receiver, int most, long now) {
    int fed = 0;
    while (fed < most && low < high) {
      int index = reversed ? --high : low++;
      Entry entry = entries.get(index);
      if (entry.isLiveAt(now)) {
        if (entry.isApart()) {
          receiver.accept(view.cellOf(entries.get(index)));
        } else {
          receiver.accept(entry.toCell(entry.value()));
        }
        fed++;
      }
    }
    return fed;
  }

  /** Moves on to the next run that has selected entries, if there is one. */
  private boolean advance() {
    while (low >= high) {
      boolean stepping = sliceGoesOn;
      if (stepping) {
        step();
      } else if (slicesBegun < selection.slices().size()) {
        beginSlice();
      } else {
        return false;
      }
      sliceGoesOn = scanner.isUnder(row.runsPrefix()) && selectFromRun(stepping);
    }
    return true;
  }

  /** Goes to the neighbouring run, or past all that a deletion is known to have emptied. */
  private void step() {
    view.noteProgress();
    scanner.seek(runKey);
    if (reversed) {
      scanner.previous();
      Tombstone gap =
          scanner.isUnder(row.runsPrefix()) ? view.emptying(scanner.key(), false) : null;
      if (gap != null) {
        scanner.seek(row.runKey(gap.from()));
      }
    } else {
      Tombstone gap = view.emptying(runKey, true);
      if (gap == null) {
        scanner.next();
      } else {
        scanner.seek(row.runKey(gap.to()));
      }
    }
  }

  private void beginSlice() {
    slice = sliceAt(slicesBegun++, selection);
    sliceEnd = null;
    scanner.seek(
        row.runKey(reversed ? sliceEnd() : NameKey.firstOf(slice, row.definition().comparator())));
  }

  private NameKey sliceEnd() {
    if (sliceEnd == null) {
      sliceEnd = NameKey.lastOf(slice, row.definition().comparator());
    }
    return sliceEnd;
  }

  /**
   * Picks the slice's entries from the run under the scanner, and says whether more may lie beyond.
   * After a step, the bound at which the slice began lies behind, and needs no search.
   */
  private boolean selectFromRun(boolean stepped) {
    if (run == null || !runKey.equals(scanner.key())) {
      runKey = scanner.key();
      run = Run.decode(scanner.value(), row.definition());
    }
    DataType comparator = row.definition().comparator();
    Bytes first = stepped && !reversed ? null : slice.first();
    Bytes last = stepped && reversed ? null : slice.last();
    low = first == null ? 0 : Run.countBefore(run, first, 0, comparator);
    high = last == null ? run.size() : Run.countUpTo(run, last, low, comparator);
    if (reversed) {
      return low == 0;
    }
    return high == run.size() && row.placeIn(runKey).isBefore(sliceEnd());
  }
}
