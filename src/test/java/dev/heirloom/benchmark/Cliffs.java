package dev.heirloom.benchmark;

import static dev.heirloom.benchmark.PlainFamily.number;

import dev.heirloom.benchmark.PlainFamily.Put;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Uses of a store whose cost can jump, on one server. Less is better in every figure. */
final class Cliffs {
  private static final ByteBuffer ROW = number(0);
  private static final SlicePredicate HEAD =
      new SlicePredicate()
          .setSlice_range(
              new SliceRange(ByteBuffer.wrap(Cells.OPEN), ByteBuffer.wrap(Cells.OPEN), false, 1));

  private final Crew crew;
  private final Meter meter;
  private final int cells;
  private final Duration ttl;
  private final Timer timer;
  private final Map<Figure, Double> figures = new LinkedHashMap<>();

  /** What is measured, and how many times better than Cassandra Heirloom is meant to be. */
  enum Figure {
    ROWS("New rows of one cell, CPU µs a cell", 2),
    TIMELINES("Appends to 2,000 timelines, CPU µs a cell", 2),
    SCATTER("Random names in a large family, CPU µs a cell", 1),
    DELETION("Removing a huge row, ms", 1),
    READ_AFTER_DELETION("Reading it just afterwards, ms", 1),
    BYSTANDER("Another family's longest batch meanwhile, ms", 1),
    QUEUE("The head of a consumed queue, CPU µs", 1),
    SMALL_NEIGHBOUR("A small cell beside one of 4 MiB, CPU µs", 1),
    MISSING_NEIGHBOUR("A missing row among such rows, CPU µs", 1),
    EXPIRY("Writing and expiring, CPU µs a cell", 0.67);

    /** A wait this short is good enough, whatever Cassandra's is. */
    private static final double SHORT_WAIT_MILLIS = 100;

    final String title;
    private final double target;

    Figure(String title, double target) {
      this.title = title;
      this.target = target;
    }

    void judge(double ours, double theirs, Report report) {
      if (title.endsWith(", ms") && ours > theirs) {
        report.atMost(title, ours, SHORT_WAIT_MILLIS);
      } else {
        report.atLeast("Times less: " + title, theirs / ours, target);
      }
    }
  }

  /**
   * The crew needs two workers.
   *
   * @param cells how many are written for a figure. The other sizes are in proportion.
   * @param ttl that of the cells which expire. The pauses are in proportion.
   */
  Cliffs(Crew crew, int cells, Duration ttl, Timer timer) {
    this.crew = crew;
    this.meter = crew.server().meter();
    this.cells = cells;
    this.ttl = ttl;
    this.timer = timer;
  }

  Map<Figure, Double> measure() throws Exception {
    newRows();
    timelines();
    scatter();
    deletion();
    queue();
    neighbours();
    expiry();
    return figures;
  }

  private void newRows() throws Exception {
    PlainFamily family = family("rows");
    timeWrites(Figure.ROWS, family, i -> family.put(family.noise(16), family.noise(16), 100));
  }

  private void timelines() throws Exception {
    PlainFamily family = new PlainFamily(crew.first(), "timelines", "TimeUUIDType");
    timeWrites(
        Figure.TIMELINES, family, i -> family.put(family.anyNumberBelow(2_000), timeUuid(i), 100));
  }

  private void scatter() throws Exception {
    PlainFamily family = family("scatter");
    long stride = Long.divideUnsigned(-1, 1_000);
    int rows = 4 * cells / 1_000;
    family.write(
        1_000 * rows,
        1_000,
        i ->
            family.put(
                number(i / 1_000), ByteBuffer.allocate(16).putLong(0, stride * (i % 1_000)), 100));
    timeWrites(
        Figure.SCATTER,
        family,
        i -> family.put(family.anyNumberBelow(rows), family.noise(16), 100));
  }

  private void deletion() throws Exception {
    PlainFamily family = family("deletion");
    family.write(3 * cells, 5_000, i -> family.put(ROW, number(i), 32));
    quietCpu();
    AtomicBoolean done = new AtomicBoolean();
    PlainFamily other = new PlainFamily(crew.last(), "bystander", "BytesType");
    other.write(cells / 20, 200, i -> other.put(number(i), ROW, 0));
    FutureTask<Double> bystander = new FutureTask<>(() -> longestBatch(other, done));
    new Thread(bystander).start();
    try {
      long start = System.nanoTime();
      family.delete(ROW, null);
      figures.put(Figure.DELETION, millisSince(start));
      start = System.nanoTime();
      family.expect(0, ROW, HEAD);
      figures.put(Figure.READ_AFTER_DELETION, millisSince(start));
      Thread.sleep(ttl.dividedBy(5).toMillis());
    } finally {
      done.set(true);
    }
    figures.put(Figure.BYSTANDER, bystander.get());
    family.drop();
  }

  private static double longestBatch(PlainFamily family, AtomicBoolean done) throws Exception {
    double longest = 0;
    do {
      long start = System.nanoTime();
      family.write(200, 200, i -> family.put(family.noise(8), ROW, 0));
      longest = Math.max(longest, millisSince(start));
      Thread.sleep(20);
    } while (!done.get());
    return longest;
  }

  private void queue() throws Exception {
    PlainFamily family = family("queue");
    int consumed = cells / 50;
    for (int first = 0; first < consumed; first += 20) {
      List<ByteBuffer> names =
          IntStream.range(first, first + 20).mapToObj(PlainFamily::number).toList();
      family.write(20, 20, i -> family.put(ROW, names.get(i), 5_000));
      family.delete(ROW, new SlicePredicate().setColumn_names(new ArrayList<>(names)));
    }
    family.write(1, 1, i -> family.put(ROW, number(Integer.MAX_VALUE), 5_000));
    timeReads(Figure.QUEUE, () -> family.expect(1, ROW, HEAD));
    family.drop();
  }

  private void neighbours() throws Exception {
    PlainFamily family = family("neighbours");
    int rows = Math.max(1, cells / 10_000);
    family.write(
        3 * rows, 3, i -> family.put(number(i / 3), number(i % 3), i % 3 == 1 ? 4 << 20 : 10));
    quietCpu();
    SlicePredicate small = new SlicePredicate().setColumn_names(List.of(number(0)));
    timeReads(Figure.SMALL_NEIGHBOUR, () -> family.expect(1, family.anyNumberBelow(rows), small));
    timeReads(Figure.MISSING_NEIGHBOUR, () -> family.expect(0, family.noise(9), small));
    family.drop();
  }

  private void expiry() throws Exception {
    PlainFamily family = family("expiry");
    long before = quietCpu();
    family.write(
        cells,
        2_000,
        i -> {
          Put put = family.put(number(i / 10_000), number(i), 8);
          put.cell().setTtl((int) ttl.toSeconds());
          return put;
        });
    Thread.sleep(ttl.multipliedBy(3).toMillis());
    figures.put(Figure.EXPIRY, (double) (quietCpu() - before) / cells);
    family.expect(0, ROW, HEAD);
  }

  /** Batches of 100 after a warm-up, with the background work that they cause. */
  private void timeWrites(Figure figure, PlainFamily family, IntFunction<Put> puts)
      throws Exception {
    int warmUp = cells * 3 / 10;
    family.write(warmUp, 100, puts);
    long before = quietCpu();
    family.write(cells, 100, i -> puts.apply(warmUp + i));
    figures.put(figure, (double) (quietCpu() - before) / cells);
    family.drop();
  }

  private void timeReads(Figure figure, Workload.Task read) throws Exception {
    try (Crew alone = new Crew(crew.server(), 1)) {
      figures.put(
          figure, timer.measure(new Workload(figure.title, any -> List.of(read)), alone).cpu());
    }
  }

  private long quietCpu() throws Exception {
    // Long enough for Heirloom to fold its last buffer, which a pause in the writes sets off.
    meter.awaitQuiet(ttl.dividedBy(7));
    return meter.cpu().work();
  }

  private PlainFamily family(String name) throws Exception {
    return new PlainFamily(crew.first(), name, "BytesType");
  }

  private static ByteBuffer timeUuid(int tick) {
    long time = 0x1f0000000000000L + tick;
    long high = time << 32 | (time >> 32 & 0xffff) << 16 | 0x1000 | (time >> 48 & 0xfff);
    return ByteBuffer.allocate(16).putLong(0, high).putLong(Long.BYTES, Long.MIN_VALUE);
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
