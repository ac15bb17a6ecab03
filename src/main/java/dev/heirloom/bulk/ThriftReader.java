package dev.heirloom.bulk;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.client.Cell;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.client.Pager;
import dev.heirloom.client.ScannedRow;
import dev.heirloom.client.ThriftCall;
import dev.heirloom.store.Cursor;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.thrift.KeySlice;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Reads cells with Thrift's scans and slices. */
final class ThriftReader implements TableReader {
  /**
   * After this statement, Heirloom's reads on that connection tell the time that cells have left.
   */
  private static final String REPORT_TTL_LEFT = "REPORT TTL LEFT";

  private static final int MOST_CELLS_WITH_ROW = 128;

  /** A cell or super column, and the second before it was asked for. */
  private record Read(Cell cell, long second) {}

  /** The start of a row. Without cells it must be read from its start. */
  private record RowStart(Bytes key, @Nullable List<Read> cells, int requested) {}

  private final HeirloomClient client;
  private final RemoteTable table;
  private final FamilyDefinition family;
  private final PageSize size;
  private final boolean hasCql3;
  private Cassandra.@Nullable Iface askedOn;
  private boolean tellsTimeLeft;
  private int widestRow = 1;

  ThriftReader(CqlSession session, RemoteTable table, PageSize size) {
    this.client = session.client();
    this.table = table;
    this.family = table.cells();
    this.size = size;
    this.hasCql3 = !Retries.call(session::release).isEmpty();
  }

  @Override
  public Cursor<LiveCell> scan(RingShare share) {
    return paged(new Pager<>(new Rows(share), 1, Long.MAX_VALUE)).flatMap(this::cells);
  }

  @Override
  public Cursor<LiveCell> row(Bytes key) {
    return cells(new RowStart(key, null, 0));
  }

  /** Makes the smallest scan, which a gateway refuses of a CQL table. */
  boolean canScan() {
    KeyRange range = RingShare.WHOLE.keyRange(null).setCount(1);
    ColumnParent parent = new ColumnParent(family.name());
    ThriftCall<?> scan =
        thrift ->
            thrift.get_range_slices(parent, from(Bytes.EMPTY, 1), range, client.consistency());
    try {
      Retries.run(() -> call(scan));
      return true;
    } catch (HeirloomException e) {
      if (e.kind() != HeirloomException.Kind.INVALID_REQUEST) {
        throw e;
      }
      return false;
    }
  }

  /** Whether the server has a cell at this address now. */
  boolean holds(Address address) {
    ColumnParent parent = new ColumnParent(family.name());
    if (address.superColumn() != null) {
      parent.setSuper_column(address.superColumn().toBuffer());
    }
    SlicePredicate name = new SlicePredicate().setColumn_names(List.of(address.name().toBuffer()));
    return !Retries.call(() -> slice(address.key(), parent, name)).isEmpty();
  }

  private Cursor<LiveCell> cells(RowStart row) {
    if (table.isCql()) {
      Cursor<List<Read>> pages =
          row.cells == null ? new CqlRows(row.key)::nextPage : Cursor.over(List.of(row.cells));
      Cursor<Read> reads = pages.flatMap(Cursor::over);
      return reads.flatMap(read -> Cursor.over(live(row.key, read)));
    }
    Pager<Read> pager = new Pager<>(new Cells(row.key), 1, Long.MAX_VALUE);
    if (row.cells != null) {
      pager.accept(row.cells, row.requested);
    }
    return paged(pager).flatMap(read -> Cursor.over(live(row.key, read)));
  }

  private <T> Cursor<T> paged(Pager<T> pager) {
    return () -> size.fetch(pager::hasNext) ? pager.next() : null;
  }

  private List<LiveCell> live(Bytes key, Read read) {
    Bytes parent = family.isSuper() ? read.cell.name() : null;
    List<LiveCell> cells = new ArrayList<>();
    for (Cell cell : family.isSuper() ? read.cell.subcolumns() : List.of(read.cell)) {
      Expiry.Basis basis = tellsTimeLeft ? Expiry.Basis.EXACT : Expiry.Basis.AT_MOST;
      Expiry expiry =
          cell.ttl() == 0 ? Expiry.NEVER : new Expiry(basis, read.second + cell.ttl(), cell.ttl());
      cells.add(
          new LiveCell(
              new Address(key, parent, cell.name()), cell.value(), cell.timestamp(), expiry));
    }
    return cells;
  }

  private List<Read> page(Bytes key, Bytes start, int count) {
    long second = Expiry.now();
    List<Cell> cells = decode(slice(key, new ColumnParent(family.name()), from(start, count)));
    size.answered(cells.size(), weigh(cells), cells.size() >= count);
    return readAt(second, cells);
  }

  private List<ColumnOrSuperColumn> slice(Bytes key, ColumnParent parent, SlicePredicate cells) {
    return call(thrift -> thrift.get_slice(key.toBuffer(), parent, cells, client.consistency()));
  }

  /** The client replaces a lost connection unasked, and each new one must be asked again. */
  private <T> T call(ThriftCall<T> call) {
    return client.call(
        thrift -> {
          if (hasCql3 && !thrift.equals(askedOn)) {
            tellsTimeLeft = askForTimeLeft(thrift);
            askedOn = thrift;
          }
          return call.on(thrift);
        });
  }

  private static boolean askForTimeLeft(Cassandra.Iface thrift) throws TException {
    try {
      ByteBuffer text = Bytes.ofUtf8(REPORT_TTL_LEFT).toBuffer();
      thrift.execute_cql3_query(text, Compression.NONE, ConsistencyLevel.ONE);
      return true;
    } catch (InvalidRequestException byCassandra) {
      return false;
    }
  }

  private static SlicePredicate from(Bytes start, int count) {
    return new SlicePredicate()
        .setSlice_range(new SliceRange(start.toBuffer(), Bytes.EMPTY.toBuffer(), false, count));
  }

  private List<Cell> decode(List<ColumnOrSuperColumn> columns) {
    return columns.stream().map(column -> Cell.of(column, family)).toList();
  }

  private static List<Read> readAt(long second, List<Cell> cells) {
    return cells.stream().map(cell -> new Read(cell, second)).toList();
  }

  private static long weigh(List<Cell> cells) {
    long bytes = 0;
    for (Cell cell : cells) {
      bytes += WriteBatch.CELL_OVERHEAD + cell.name().length() + cell.value().length();
      bytes += weigh(cell.subcolumns());
    }
    return bytes;
  }

  private final class Cells implements Pager.Source<Read> {
    private final Bytes key;

    Cells(Bytes key) {
      this.key = key;
    }

    @Override
    public int pageSize(int usual) {
      return size.cells() - 1;
    }

    @Override
    public List<Read> fetch(@Nullable Read start, int count) {
      return page(key, start == null ? Bytes.EMPTY : start.cell.name(), count);
    }

    @Override
    public boolean follows(Read read, Read previous) {
      return family.comparator().compare(read.cell.name(), previous.cell.name()) > 0;
    }
  }

  /**
   * Pages through a partition of a CQL table in whole CQL rows. Cassandra 3 starts a slice only at
   * a row's first cell, and puts the static cells ahead of every page.
   */
  private final class CqlRows {
    private final Bytes key;
    private final int depth = table.definition().columns(Role.CLUSTERING).size();

    /** Null after the last page. */
    private @Nullable Bytes start = Bytes.EMPTY;

    CqlRows(Bytes key) {
      this.key = key;
    }

    @Nullable List<Read> nextPage() {
      Bytes first = start;
      return first == null ? null : size.fetch(() -> wholeRowsFrom(first));
    }

    private List<Read> wholeRowsFrom(Bytes first) {
      for (int count = size.cells(); ; count *= 2) {
        List<Read> page = page(key, first, count);
        Bytes cut = page.size() < count ? null : startOfRow(page.get(page.size() - 1));
        List<Read> whole =
            page.stream()
                .filter(read -> family.comparator().compare(read.cell.name(), first) >= 0)
                .filter(
                    read -> cut == null || family.comparator().compare(read.cell.name(), cut) < 0)
                .toList();
        if (cut == null || !whole.isEmpty()) {
          start = cut;
          return whole;
        }
      }
    }

    /** Static cells, and a table's only row, start where the partition does. */
    private Bytes startOfRow(Read read) {
      Composite name = Composite.decode(read.cell.name());
      return name.isStatic() || depth == 0
          ? Bytes.EMPTY
          : Composite.of(name.components().subList(0, depth)).encode();
    }
  }

  /** Divides a page's cells among as many rows as the last page's widest row allows. */
  private final class Rows implements Pager.Source<RowStart> {
    private final RingShare share;

    Rows(RingShare share) {
      this.share = share;
    }

    @Override
    public int pageSize(int usual) {
      return size.cells() / cellsWithRow();
    }

    private int cellsWithRow() {
      return Math.min(Math.min(2 * widestRow, MOST_CELLS_WITH_ROW), size.cells() / 2);
    }

    @Override
    public List<RowStart> fetch(@Nullable RowStart start, int count) {
      long second = Expiry.now();
      int requested = cellsWithRow();
      KeyRange range = share.keyRange(start == null ? null : start.key).setCount(count);
      ColumnParent parent = new ColumnParent(family.name());
      SlicePredicate page = from(Bytes.EMPTY, requested);
      List<KeySlice> answer =
          call(thrift -> thrift.get_range_slices(parent, page, range, client.consistency()));
      List<RowStart> rows = new ArrayList<>();
      List<Cell> all = new ArrayList<>();
      for (KeySlice row : answer) {
        List<Cell> cells = decode(row.getColumns());
        all.addAll(cells);
        boolean isPlain = !table.isCql() && family.declaredColumns().isEmpty();
        List<Cell> usable = isPlain ? cells : ScannedRow.mended(cells, requested, family);
        rows.add(
            new RowStart(
                Bytes.wrap(row.bufferForKey()),
                usable == null ? null : readAt(second, usable),
                requested));
      }
      int widest = answer.stream().mapToInt(KeySlice::getColumnsSize).max().orElse(0);
      widestRow = widest == 0 ? widestRow : widest;
      // Rows that were deleted say nothing of how large the next ones are.
      size.answered(all.size(), weigh(all), rows.size() >= count && widest > 0);
      return rows;
    }

    @Override
    public boolean follows(RowStart row, RowStart previous) {
      return !row.key.equals(previous.key);
    }
  }
}
