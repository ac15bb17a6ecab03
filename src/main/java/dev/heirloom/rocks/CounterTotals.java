package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Timestamps;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns increments into totals, for the holder of their rows' locks. A total is an ordinary cell
 * with a newer timestamp, so replaying or folding it twice never counts twice.
 */
record CounterTotals(Journal journal, Timestamps clock) {

  /** The same writes without increments. Other tables' rows pass as they are. */
  List<RowChanges> resolve(List<RowChanges> writes) {
    if (writes.size() == 1) {
      return writes.get(0).row().definition().isCounter()
          ? List.of(resolve(writes.get(0)))
          : writes;
    }
    List<RowChanges> resolved = new ArrayList<>(writes.size());
    Map<Bytes, RowChanges> counted = new HashMap<>();
    for (RowChanges write : writes) {
      if (write.row().definition().isCounter()) {
        counted
            .computeIfAbsent(
                write.row().runsPrefix(), prefix -> new RowChanges(write.row(), new ArrayList<>()))
            .changes()
            .addAll(write.changes());
      } else {
        resolved.add(write);
      }
    }
    counted.values().forEach(write -> resolved.add(resolve(write)));
    return resolved;
  }

  private RowChanges resolve(RowChanges write) {
    StoredRow row = write.row();
    List<Change> changes = new ArrayList<>();
    List<Tombstone> ranges = new ArrayList<>();
    Map<Bytes, Long> sums = new TreeMap<>(row.definition().comparator());
    for (Change change : write.changes()) {
      if (change instanceof Change.Increment increment) {
        sums.merge(increment.name(), increment.delta(), Long::sum);
      } else {
        changes.add(change);
      }
      if (change instanceof Change.DeleteSlice range) {
        ranges.add(Tombstone.of(range, row, range.timestamp(), 0));
      }
    }
    Tombstones deleted = Tombstones.NONE.with(ranges);
    sums.forEach(
        (name, sum) -> {
          long stamp = clock.next();
          Cell current = current(row, name, stamp);
          if (current != null) {
            boolean startsAgain =
                !deleted.isEmpty() && deleted.covers(row.placeOf(name), current.timestamp());
            Bytes total = Bytes.ofLong(sum + (startsAgain ? 0 : current.value().getLong(0)));
            changes.add(new Change.Put(name, total, Math.max(stamp, current.timestamp() + 1), 0));
          }
        });
    return new RowChanges(row, changes);
  }

  /** The total so far, or null if a deletion covers an increment that is made at {@code stamp}. */
  private @Nullable Cell current(StoredRow row, Bytes name, long stamp) {
    // Covered increments never get into the buffer, so a total that is there is the live one.
    Entry buffered = journal.active().editOf(row).find(name, row.definition().comparator());
    if (buffered != null && !buffered.isDeleted()) {
      return buffered.toCell(buffered.value());
    }
    try (ReadView snapshot = new ReadView(journal, clock.epochSecond())) {
      RowView view = snapshot.row(row);
      Cell stored = view.cells(Selection.of(Slice.only(name))).next();
      if (stored != null || view.newestDeletionOf(name) >= stamp) {
        return stored;
      }
      return new Cell(name, Bytes.ofLong(0), Long.MIN_VALUE);
    }
  }
}
