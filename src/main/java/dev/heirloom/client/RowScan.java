package dev.heirloom.client;

import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.thrift.KeySlice;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query for a family's rows, in the order of their tokens. Like a {@link Slice} it is immutable
 * and pages by itself, across rows and within each. Rows without a live cell are left out.
 */
public final class RowScan implements Iterable<ScannedRow> {
  private static final int DEFAULT_ROWS = 200;
  private static final int MOST_CELLS_WITH_ROW = 100;

  private final ColumnFamily family;
  private final KeyRange range;
  private final int rowsPerPage;
  private final int cellsPerPage;
  private final long limit;

  RowScan(ColumnFamily family) {
    this(
        family,
        keys(Bytes.EMPTY, Bytes.EMPTY),
        DEFAULT_ROWS,
        Slice.DEFAULT_PAGE_SIZE,
        Long.MAX_VALUE);
  }

  private RowScan(
      ColumnFamily family, KeyRange range, int rowsPerPage, int cellsPerPage, long limit) {
    this.family = family;
    this.range = range;
    this.rowsPerPage = Pager.checkPageSize(rowsPerPage);
    this.cellsPerPage = Pager.checkPageSize(cellsPerPage);
    this.limit = Pager.checkLimit(limit);
  }

  /**
   * Only the rows from one key's token to another's, both included. {@code Bytes.EMPTY} is open.
   */
  public RowScan betweenKeys(Object first, Object last) {
    return within(keys(key(first), key(last)));
  }

  /** Only the rows after one token and up to another. The range must not wrap around the ring. */
  public RowScan betweenTokens(String after, String last) {
    return within(new KeyRange().setStart_token(after).setEnd_token(last));
  }

  /**
   * Fetches this many rows in a call, and this many cells of a row, rather than 200 and 1,000. At
   * most 100 cells come with the row itself.
   */
  public RowScan pageSize(int rows, int cells) {
    return new RowScan(family, range, rows, cells, limit);
  }

  /** Stops after this many rows. */
  public RowScan limit(long rows) {
    return new RowScan(family, range, rowsPerPage, cellsPerPage, rows);
  }

  @Override
  public Iterator<ScannedRow> iterator() {
    return pager();
  }

  /** The rows, fetched as the stream needs them. */
  public Stream<ScannedRow> stream() {
    return pager().stream();
  }

  private Pager<ScannedRow> pager() {
    return new Pager<>(new Rows(), rowsPerPage, limit);
  }

  private RowScan within(KeyRange newRange) {
    return new RowScan(family, newRange, rowsPerPage, cellsPerPage, limit);
  }

  private Bytes key(Object key) {
    DataType type = family.definition().keyType();
    return Bytes.EMPTY.equals(key) ? Bytes.EMPTY : Values.encode(type, key);
  }

  private static KeyRange keys(Bytes first, Bytes last) {
    return new KeyRange().setStart_key(first.toBuffer()).setEnd_key(last.toBuffer());
  }

  private Slice slice(Bytes key) {
    return family.storedRow(key).slice().pageSize(cellsPerPage);
  }

  private final class Rows implements Pager.Source<ScannedRow> {
    private int cellsWithRow = Math.min(cellsPerPage, MOST_CELLS_WITH_ROW);

    @Override
    public void askForLess() {
      cellsWithRow = Math.max(1, cellsWithRow / 2);
    }

    @Override
    public List<ScannedRow> fetch(@Nullable ScannedRow start, int count) {
      KeyRange page = range.deepCopy().setCount(count);
      if (start != null) {
        page.setStart_key(start.key().toBuffer()).unsetStart_token();
      }
      ColumnParent parent = new ColumnParent(family.definition().name());
      SlicePredicate cells = slice(Bytes.EMPTY).predicate(Bytes.EMPTY, cellsWithRow);
      return family
          .call(
              thrift -> thrift.get_range_slices(parent, cells, page, family.client().consistency()))
          .stream()
          .map(this::row)
          .toList();
    }

    @Override
    public boolean follows(ScannedRow row, ScannedRow previous) {
      return !row.key().equals(previous.key());
    }

    @Override
    public boolean isWanted(ScannedRow row) {
      return !row.isEmpty();
    }

    private ScannedRow row(KeySlice read) {
      Slice slice = slice(Bytes.wrap(read.bufferForKey()));
      return new ScannedRow(slice, slice.row.cells(read.getColumns()), cellsWithRow);
    }
  }
}
