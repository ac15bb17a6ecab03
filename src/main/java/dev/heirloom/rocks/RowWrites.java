package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Store.CasResult;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Writes rows. Only counters and conditional writes read first. Nothing is synced here. */
final class RowWrites {
  private final Journal journal;
  private final RowLocks locks;
  private final ImportProgress imports;
  private final Timestamps clock;
  private final CounterTotals counters;

  /** A read under a row's lock met a large value, and must not wait for memory there. */
  private static final class NeedsMemory extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final long bytes;

    NeedsMemory(long bytes) {
      super(null, null, false, false);
      this.bytes = bytes;
    }
  }

  /** The newest timestamp among what a change replaces, or {@code floor} if none is newer. */
  private record NewestReplaced(RowView row, long floor) implements Change.Visitor<Long> {
    @Override
    public Long put(Change.Put put) {
      return Math.max(floor, row.newestUnder(put.name()));
    }

    @Override
    public Long increment(Change.Increment increment) {
      return floor;
    }

    @Override
    public Long delete(Change.Delete delete) {
      return row.newestIn(Slice.only(delete.name()), floor);
    }

    @Override
    public Long deleteSlice(Change.DeleteSlice delete) {
      return row.newestIn(delete.slice(), floor);
    }
  }

  RowWrites(Journal journal, RowLocks locks, ImportProgress imports, Timestamps clock) {
    this.journal = journal;
    this.locks = locks;
    this.imports = imports;
    this.clock = clock;
    this.counters = new CounterTotals(journal, clock);
  }

  /** Applies all the changes or none. */
  void write(List<RowChanges> writes) {
    writes.forEach(write -> admit(write.row().table()));
    journal.awaitRoom();
    try (RowLocks.Held held = locks.lock(writes)) {
      append(writes, 0);
    }
  }

  CasResult compareAndSet(Condition condition, RowChanges write) {
    admit(write.row().table());
    journal.awaitRoom();
    for (long reserved = 0; ; ) {
      try (RowLocks.Held held = locks.lock(List.of(write))) {
        return compareAndSet(condition, write, reserved);
      } catch (NeedsMemory e) {
        // Doubling bounds the number of attempts.
        long more = Math.max(e.bytes - reserved, reserved);
        CallContext.current().reserve(more);
        reserved += more;
      }
    }
  }

  private CasResult compareAndSet(Condition condition, RowChanges write, long reserved) {
    AtomicLong taken = new AtomicLong();
    LongConsumer memory =
        bytes -> {
          if (bytes > 0 && taken.addAndGet(bytes) > reserved) {
            throw new NeedsMemory(taken.get());
          }
        };
    long origin;
    try (ReadView snapshot = new ReadView(journal, clock.epochSecond(), memory)) {
      RowView row = snapshot.row(write.row());
      List<Cell> current = row.cells(condition.selection()).toList();
      if (!condition.holdsFor(current, write.row().definition().comparator())) {
        return new CasResult(false, current);
      }
      origin = originAbove(row, write.changes());
    }
    append(List.of(write), origin);
    return new CasResult(true, List.of());
  }

  /**
   * The time for a conditional write. That is the clock's, unless something that it replaces is as
   * new, as after a clock that ran fast: a write that is said to be applied must take effect.
   */
  private long originAbove(RowView row, List<Change> changes) {
    // Its deletions may be stamped one less than its origin.
    long newest = clock.next() - 1;
    for (Change change : changes) {
      newest = change.accept(new NewestReplaced(row, newest));
    }
    return newest == Long.MAX_VALUE ? newest : newest + 1;
  }

  private void admit(TableSpace table) {
    journal.checkFoldable(table);
    imports.remove(table);
  }

  private void append(List<RowChanges> writes, long origin) {
    journal.append(RowChanges.encode(counters.resolve(writes), origin, clock.epochSecond()));
  }
}
