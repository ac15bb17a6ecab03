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

/** The selected live cells of one row, read a run at a time from a scanner that it borrows. */
final class CellCursor implements Cursor<Cell> {
  private final KeyScanner scanner;
  private final StoredRow row;
  private final List<Slice> slices;
  private final boolean reversed;
  private final long now;

  private int remaining;
  private int slicesBegun;
  private Slice slice = Slice.ALL;
  private boolean sliceGoesOn;

  /** The run under the scanner, and its bytes, by which it is known again. */
  private @Nullable Run run;

  private Bytes encodedRun = Bytes.EMPTY;

  /** Its cells from {@code low} up to {@code high} are still to come. */
  private int low;

  private int high;

  CellCursor(KeyScanner scanner, StoredRow row, Selection selection, long now) {
    this.scanner = scanner;
    this.row = row;
    this.slices = selection.slices();
    this.reversed = selection.reversed();
    this.remaining = selection.limit();
    this.now = now;
  }

  @Override
  public @Nullable Cell next() {
    while (remaining > 0 && (low < high || advance())) {
      Cell cell = requireNonNull(run).get(reversed ? --high : low++);
      if (cell.isLiveAt(now)) {
        remaining--;
        return cell;
      }
    }
    return null;
  }

  /** In this loop the compiler sees a cell's whole life, and so need not allocate it. */
  @Override
  public int feed(Consumer<Cell> receiver, int most) {
    int wanted = Math.min(most, remaining);
    int fed = 0;
    while (fed < wanted && (low < high || advance())) {
      fed += feedFromRun(requireNonNull(run), receiver, wanted - fed);
    }
    remaining -= fed;
    return fed;
  }

  private int feedFromRun(Run cells, Consumer<Cell> receiver, int most) {
    int fed = 0;
    while (fed < most && low < high) {
      Cell cell = cells.get(reversed ? --high : low++);
      if (cell.isLiveAt(now)) {
        receiver.accept(cell);
        fed++;
      }
    }
    return fed;
  }

  /** Moves on to the next run that has selected cells, if there is one. */
  private boolean advance() {
    while (low >= high) {
      boolean stepping = sliceGoesOn;
      if (stepping) {
        step();
      } else if (slicesBegun < slices.size()) {
        beginSlice();
      } else {
        return false;
      }
      sliceGoesOn = scanner.isUnder(row.runsPrefix()) && selectFromRun(stepping);
    }
    return true;
  }

  private void step() {
    if (reversed) {
      scanner.previous();
    } else {
      scanner.next();
    }
  }

  private void beginSlice() {
    slicesBegun++;
    slice = slices.get(reversed ? slices.size() - slicesBegun : slicesBegun - 1);
    DataType comparator = row.definition().comparator();
    NameKey start =
        reversed ? NameKey.lastOf(slice, comparator) : NameKey.firstOf(slice, comparator);
    scanner.seek(row.runKey(start));
  }

  /**
   * Picks the slice's cells from the run under the scanner, and says whether more may lie beyond.
   * After a step, the bound at which the slice began lies behind.
   */
  @SuppressWarnings("ReferenceEquality")
  private boolean selectFromRun(boolean stepped) {
    if (run == null || encodedRun != scanner.value()) {
      encodedRun = scanner.value();
      run = Run.decode(encodedRun, row.definition());
    }
    Bytes first = stepped && !reversed ? null : slice.first();
    Bytes last = stepped && reversed ? null : slice.last();
    low = first == null ? 0 : run.countBefore(first, 0);
    high = last == null ? run.size() : run.countUpTo(last, low);
    if (reversed) {
      return low == 0;
    }
    return high == run.size()
        && row.reachOf(scanner.key())
            .isBefore(NameKey.lastOf(slice, row.definition().comparator()));
  }
}
