package dev.heirloom.benchmark;

import static dev.heirloom.benchmark.Cells.GROUP;
import static dev.heirloom.benchmark.Cells.NARROW_ROW;
import static dev.heirloom.benchmark.Cells.OPEN;
import static dev.heirloom.benchmark.Cells.TIMESTAMP;
import static dev.heirloom.benchmark.Cells.WIDE_ROW;

import dev.heirloom.benchmark.Workload.Task;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The workloads that write. Each has a family of its own, and reads some of its writes back. */
final class Writes {
  static final Workload INSERT = writing("insert", Insert::new);
  static final Workload BATCH = writing("batch", Batch::new);

  private static final int WRITES_READ_BACK = 200;

  private interface TaskFactory {
    Task create(Worker worker, Family family) throws IOException;
  }

  private Writes() {}

  /** Updates spread over as many wide rows as the reads have. */
  static List<Workload> workloads(int cells, int connections) {
    int rowsEach = Math.max(1, cells / WIDE_ROW / connections);
    return List.of(
        writing("hot", Hot::new),
        new Workload("counter", Writes::counters),
        INSERT,
        writing("update", (worker, family) -> new Update(worker, family, rowsEach)),
        BATCH);
  }

  private static Workload writing(String name, TaskFactory tasks) {
    return new Workload(
        name,
        crew -> {
          Family family = crew.create(Family.of(name));
          return crew.onEach(worker -> tasks.create(worker, family));
        });
  }

  private static List<Task> counters(Crew crew) throws Exception {
    Family family = crew.create(new Family("counters", "CounterColumnType"));
    AtomicLongArray totals = new AtomicLongArray(Count.ROWS * NARROW_ROW);
    return crew.onEach(worker -> new Count(worker, family, totals));
  }

  /** Some of the numbers below {@code writes}, the last among them. */
  private static long[] sample(Worker worker, long writes) {
    LongStream chosen = worker.random.longs(WRITES_READ_BACK, 0, writes);
    return LongStream.concat(chosen, LongStream.of(writes - 1)).toArray();
  }

  /** The row of the nth write, where writes go round some rows until those are full. */
  private static long rowInTurn(Worker worker, long n, int rowsAtATime, int writesPerRow) {
    return worker.ownRow(n / rowsAtATime / writesPerRow * rowsAtATime + n % rowsAtATime);
  }

  /** Overwrites a cell in a row that all workers share, then reads it back among 100. */
  private static final class Hot implements Task {
    private final Worker worker;
    private final Family family;
    private final long[] timestamps = new long[GROUP];
    private long clock = TIMESTAMP;

    Hot(Worker worker, Family family) throws IOException {
      this.worker = worker;
      this.family = family;
      Arrays.fill(timestamps, TIMESTAMP);
      worker.write(family, 0, worker.number * GROUP, GROUP);
    }

    @Override
    public void run() throws IOException {
      int first = worker.number * GROUP;
      int changed = worker.random.nextInt(GROUP);
      timestamps[changed] = ++clock;
      worker.insert(family, 0, first + changed, clock);
      Reply reply = worker.sliceGroup(family, 0, worker.number).expectList(GROUP);
      for (int i = 0; i < GROUP; i++) {
        reply.expectCell(0, first + i, timestamps[i]);
      }
    }
  }

  /** Adds to one of 10,000 counters that all workers share. */
  private record Count(Worker worker, Family family, AtomicLongArray totals) implements Task {
    static final int ROWS = 1_000;

    @Override
    public void run() throws IOException {
      int counter = worker.random.nextInt(totals.length());
      int amount = worker.random.nextInt(1, 100);
      worker.add(family, counter / NARROW_ROW, counter % NARROW_ROW, amount);
      totals.addAndGet(counter, amount);
    }

    @Override
    public void verify() throws IOException {
      for (int row = 0; row < ROWS; row++) {
        int base = row * NARROW_ROW;
        int[] touched =
            IntStream.range(0, NARROW_ROW).filter(cell -> totals.get(base + cell) != 0).toArray();
        Reply reply = worker.slice(family, row, OPEN, OPEN, false, GROUP);
        reply.expectList(touched.length);
        for (int cell : touched) {
          reply.expectCounter(cell, totals.get(base + cell));
        }
      }
    }
  }

  /** Writes one new cell. It goes round 1,000 rows at a time, to scattered names. */
  private static final class Insert implements Task {
    private static final int ROWS = 1_000;

    private final Worker worker;
    private final Family family;
    private long written;

    Insert(Worker worker, Family family) {
      this.worker = worker;
      this.family = family;
    }

    @Override
    public void run() throws IOException {
      worker.insert(family, rowInTurn(worker, written, ROWS, WIDE_ROW), cell(written), TIMESTAMP);
      written++;
    }

    @Override
    public void verify() throws IOException {
      for (long n : sample(worker, written)) {
        worker.expectCell(family, rowInTurn(worker, n, ROWS, WIDE_ROW), cell(n));
      }
    }

    private static int cell(long n) {
      return (int) (n / ROWS * 7_919 % WIDE_ROW);
    }
  }

  /** Overwrites any one cell of the worker's wide rows. */
  private static final class Update implements Task {
    private final Worker worker;
    private final Family family;
    private final long[] timestamps;
    private long clock = TIMESTAMP;

    Update(Worker worker, Family family, int rows) throws IOException {
      this.worker = worker;
      this.family = family;
      timestamps = new long[rows * WIDE_ROW];
      Arrays.fill(timestamps, TIMESTAMP);
      for (int row = 0; row < rows; row++) {
        worker.write(family, worker.ownRow(row), 0, WIDE_ROW);
      }
    }

    @Override
    public void run() throws IOException {
      int n = worker.random.nextInt(timestamps.length);
      timestamps[n] = ++clock;
      worker.insert(family, worker.ownRow(n / WIDE_ROW), n % WIDE_ROW, clock);
    }

    @Override
    public void verify() throws IOException {
      for (long group : sample(worker, timestamps.length / GROUP)) {
        int n = (int) group * GROUP;
        long row = worker.ownRow(n / WIDE_ROW);
        Reply reply = worker.sliceGroup(family, row, n % WIDE_ROW / GROUP).expectList(GROUP);
        for (int i = 0; i < GROUP; i++) {
          reply.expectCell(row, n % WIDE_ROW + i, timestamps[n + i]);
        }
      }
    }
  }

  /** Appends 100 new cells to one row. It goes round 100 rows at a time. */
  private static final class Batch implements Task {
    private static final int ROWS = 100;
    private static final int GROUPS = WIDE_ROW / GROUP;

    private final Worker worker;
    private final Family family;
    private long written;

    Batch(Worker worker, Family family) {
      this.worker = worker;
      this.family = family;
    }

    @Override
    public void run() throws IOException {
      worker.write(family, rowInTurn(worker, written, ROWS, GROUPS), group(written) * GROUP, GROUP);
      written++;
    }

    @Override
    public void verify() throws IOException {
      for (long n : sample(worker, written)) {
        worker.expectGroup(family, rowInTurn(worker, n, ROWS, GROUPS), group(n));
      }
    }

    private static int group(long n) {
      return (int) (n / ROWS % GROUPS);
    }
  }
}
