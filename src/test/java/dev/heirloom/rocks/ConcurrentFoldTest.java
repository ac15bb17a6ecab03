package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Readers and writers at full speed, while the buffer is folded as often as can be. */
class ConcurrentFoldTest {
  private static final int WRITERS = 2;
  private static final int CELLS = 12;
  private static final int FOLDS = Integer.getInteger("folds", 150);
  private static final Bytes COUNTER = Bytes.ofLong(0);

  private final AtomicBoolean done = new AtomicBoolean();
  private final AtomicLongArray acknowledged = new AtomicLongArray(WRITERS);
  private int added;

  @Test
  void aRowIsAlwaysSeenWholeAndNoIncrementIsLost(@TempDir Path directory) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (TestStore test =
        new TestStore(
            directory, TestStore.PERIODIC, TestStore.TINY, database -> database, log -> log)) {
      Table rows =
          test.create(Table.dense(TestStore.KEYSPACE, "rows", ScalarType.LONG, ScalarType.BYTES));
      Table counters =
          test.create(
              Table.dense(TestStore.KEYSPACE, "counters", ScalarType.LONG, ScalarType.COUNTER));
      Table growing =
          test.create(
              Table.dense(TestStore.KEYSPACE, "growing", ScalarType.LONG, ScalarType.BYTES));
      List<Future<?>> running = new ArrayList<>();
      for (int i = 0; i < WRITERS; i++) {
        int row = i;
        replace(test, rows, counters, row);
        running.add(threads.submit(() -> repeat(() -> replace(test, rows, counters, row))));
        running.add(threads.submit(() -> repeat(() -> check(test, rows, row))));
      }
      running.add(threads.submit(() -> repeat(() -> addAndScan(test, growing))));
      for (int fold = 0; fold < FOLDS && running.stream().noneMatch(Future::isDone); fold++) {
        test.fold();
      }
      done.set(true);
      for (Future<?> each : running) {
        each.get();
      }

      assertThat(test.read(counters, COUNTER, Selection.ALL).get(0).value().getLong(0))
          .isEqualTo(acknowledged.get(0) + acknowledged.get(1));
      assertThat(test.problems()).isEmpty();
    } finally {
      threads.shutdown();
    }
  }

  private void repeat(Runnable step) {
    while (!done.get()) {
      step.run();
    }
  }

  /** Deletes the row and fills it again under other names, in two mutations of one write. */
  private void replace(TestStore test, Table rows, Table counters, int row) {
    long version = acknowledged.get(row) + 1;
    Bytes value = Bytes.wrap(new byte[1_000]);
    List<Change> puts =
        LongStream.range(0, CELLS)
            .<Change>mapToObj(
                i -> new Change.Put(Bytes.ofLong(3 * i + version % 3), value, version, 0))
            .toList();
    test.store.write(
        List.of(
            new RowMutation(
                rows, Bytes.ofInt(row), List.of(new Change.DeleteSlice(Slice.ALL, version - 1))),
            new RowMutation(counters, COUNTER, List.of(new Change.Increment(COUNTER, 1))),
            new RowMutation(rows, Bytes.ofInt(row), puts)),
        Store.Atomicity.ALL_ROWS,
        Consistency.ONE);
    acknowledged.set(row, version);
  }

  /** A scan moves to a new snapshot at each fold, and must still find every row once. */
  private void addAndScan(TestStore test, Table table) {
    test.write(table, Bytes.ofInt(added++), List.of(new Change.Put(COUNTER, COUNTER, 1, 0)));
    List<Bytes> keys = test.rowKeys(table);
    assertThat(List.of(keys.size(), Set.copyOf(keys).size())).containsOnly(added);
  }

  private void check(TestStore test, Table rows, int row) {
    long least = acknowledged.get(row);
    List<Long> versions =
        test.read(rows, Bytes.ofInt(row), Selection.ALL.withReversed(least % 2 == 0)).stream()
            .map(Cell::timestamp)
            .toList();
    assertThat(versions).hasSize(CELLS).containsOnly(versions.get(0));
    assertThat(versions.get(0)).isGreaterThanOrEqualTo(least);
  }
}
