package dev.heirloom.benchmark;

import static dev.heirloom.benchmark.Cells.GROUP;
import static dev.heirloom.benchmark.Cells.NARROW_ROW;
import static dev.heirloom.benchmark.Cells.OPEN;
import static dev.heirloom.benchmark.Cells.WIDE_ROW;
import static dev.heirloom.benchmark.Family.NARROW;
import static dev.heirloom.benchmark.Family.WIDE;
import static dev.heirloom.benchmark.WrongAnswerException.check;

import dev.heirloom.benchmark.Workload.Task;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.thrift.KeySlice;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.thrift.TException;

/** The workloads that read, from a number of cells in wide rows and as many in narrow ones. */
final class Reads {
  private static final int PAGE = 1_000;
  private static final int MULTIGET_ROWS = 20;
  private static final int SCAN_ROWS = 100;

  private final int wideRows;
  private final int narrowRows;

  Reads(int cells) {
    wideRows = cells / WIDE_ROW;
    narrowRows = cells / NARROW_ROW;
  }

  void load(Crew crew) throws TException, InterruptedException {
    crew.create(WIDE);
    crew.create(NARROW);
    crew.share(wideRows, (worker, row) -> worker.write(WIDE, row, 0, WIDE_ROW));
    crew.share(narrowRows, (worker, row) -> worker.write(NARROW, row, 0, NARROW_ROW));
  }

  List<Workload> workloads() {
    return List.of(
        Workload.of("get", this::get),
        Workload.of("slice", this::slice),
        Workload.of("reversed", this::reversed),
        Workload.of("page", this::page),
        Workload.of("multiget", this::multiget),
        new Workload("scan", this::scans));
  }

  /** One cell of a wide row. */
  private void get(Worker worker) throws IOException {
    worker.expectCell(WIDE, worker.random.nextInt(wideRows), worker.random.nextInt(WIDE_ROW));
  }

  /** The 100 cells of a wide row that share a first part. */
  private void slice(Worker worker) throws IOException {
    int row = worker.random.nextInt(wideRows);
    worker.expectGroup(WIDE, row, worker.random.nextInt(WIDE_ROW / GROUP));
  }

  /** 100 cells of a wide row, backwards from any cell. */
  private void reversed(Worker worker) throws IOException {
    int row = worker.random.nextInt(wideRows);
    int last = worker.random.nextInt(GROUP - 1, WIDE_ROW);
    worker.slice(WIDE, row, Cells.name(last), OPEN, true, GROUP).expectCells(row, last, -1, GROUP);
  }

  /** A whole wide row. As in client libraries, a page starts at the last cell of the one before. */
  private void page(Worker worker) throws IOException {
    int row = worker.random.nextInt(wideRows);
    for (int first = 0; first < WIDE_ROW; first += PAGE - 1) {
      Reply page =
          worker.slice(WIDE, row, first == 0 ? OPEN : Cells.name(first), OPEN, false, PAGE);
      page.expectCells(row, first, 1, Math.min(PAGE, WIDE_ROW - first));
    }
  }

  /** 20 narrow rows, one from each twentieth of them all. */
  private void multiget(Worker worker) throws IOException {
    int share = narrowRows / MULTIGET_ROWS;
    long[] rows = new long[MULTIGET_ROWS];
    Arrays.setAll(rows, i -> (long) i * share + worker.random.nextInt(share));
    Reply reply = worker.multiget(NARROW, rows);
    reply.expectMap(rows.length);
    for (int i = 0; i < rows.length; i++) {
      long row = reply.readKey();
      int place = (int) (row / share);
      check(place < rows.length && rows[place] == row, "a row twice, or one not asked for");
      rows[place] = -1;
      reply.expectCells(row, 0, 1, NARROW_ROW);
    }
  }

  /** 100 narrow rows, from any key on. */
  private List<Task> scans(Crew crew) throws TException, InterruptedException {
    long[] order = rowOrder(crew.first());
    return crew.onEach(
        worker ->
            () -> {
              int first = worker.random.nextInt(order.length - SCAN_ROWS + 1);
              Reply reply = worker.scan(NARROW, order[first], SCAN_ROWS).expectList(SCAN_ROWS);
              for (int i = 0; i < SCAN_ROWS; i++) {
                reply.expectRow(order[first + i], NARROW_ROW);
              }
            });
  }

  /**
   * The order is the partitioner's choice. One full scan learns it, and must hold each row once.
   */
  private long[] rowOrder(Worker worker) throws TException {
    SliceRange oneCell = new SliceRange(ByteBuffer.wrap(OPEN), ByteBuffer.wrap(OPEN), false, 1);
    SlicePredicate predicate = new SlicePredicate().setSlice_range(oneCell);
    ColumnParent parent = new ColumnParent(NARROW.name());
    KeyRange range = new KeyRange(PAGE).setStart_key(OPEN).setEnd_key(OPEN);
    LongStream.Builder rows = LongStream.builder();
    List<KeySlice> page;
    int seen = 0;
    do {
      page = worker.thrift.get_range_slices(parent, predicate, range, ConsistencyLevel.ONE);
      for (KeySlice row : page.subList(seen, page.size())) {
        rows.add(ByteBuffer.wrap(row.getKey()).getLong(Long.BYTES));
        range.setStart_key(row.getKey());
      }
      seen = 1;
    } while (page.size() == PAGE);
    long[] order = rows.build().toArray();
    long[] all = LongStream.range(0, narrowRows).toArray();
    check(Arrays.equals(LongStream.of(order).sorted().toArray(), all), "a full scan missed rows");
    return order;
  }
}
