package dev.heirloom.client;

import dev.heirloom.client.NameOrder.Bounds;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/**
 * A query for a range of one row's cells. It is immutable and runs anew each time it is iterated,
 * with one page in memory at a time. The pages are not one snapshot.
 */
public final class Slice implements Iterable<Cell> {
  static final int DEFAULT_PAGE_SIZE = 1_000;

  final Row row;
  final Bounds forwardBounds;
  final boolean isReversed;
  final int pageSize;
  final long limit;

  Slice(Row row, Bounds bounds) {
    this(row, bounds, false, DEFAULT_PAGE_SIZE, Long.MAX_VALUE);
  }

  private Slice(Row row, Bounds bounds, boolean isReversed, int pageSize, long limit) {
    this.row = row;
    this.forwardBounds = bounds;
    this.isReversed = isReversed;
    this.pageSize = Pager.checkPageSize(pageSize);
    this.limit = Pager.checkLimit(limit);
  }

  /** The same range, read from its other end. */
  public Slice reversed() {
    return new Slice(row, forwardBounds, !isReversed, pageSize, limit);
  }

  /** Fetches this many cells in a call, rather than 1,000. It never changes the result. */
  public Slice pageSize(int cells) {
    return new Slice(row, forwardBounds, isReversed, cells, limit);
  }

  /** Stops after this many cells. */
  public Slice limit(long cells) {
    return new Slice(row, forwardBounds, isReversed, pageSize, cells);
  }

  /** The type of the cells' names, and of the bounds. */
  public DataType nameType() {
    return row.nameType();
  }

  /** The {@code start} that Thrift is sent first, with its end-of-component byte. Empty is open. */
  public Bytes start() {
    return bounds().start().name();
  }

  /** The {@code finish} that Thrift is sent, with its end-of-component byte. Empty is open. */
  public Bytes finish() {
    return bounds().finish().name();
  }

  @Override
  public ColumnSliceIterator iterator() {
    return new ColumnSliceIterator(this);
  }

  /** The cells, fetched as the stream needs them. */
  public Stream<Cell> stream() {
    return iterator().stream();
  }

  /** Counts the cells by reading them. */
  public long count() {
    return stream().count();
  }

  Bounds bounds() {
    return isReversed ? forwardBounds.swapped() : forwardBounds;
  }

  SlicePredicate predicate(Bytes start, int count) {
    return new SlicePredicate()
        .setSlice_range(new SliceRange(start.toBuffer(), finish().toBuffer(), isReversed, count));
  }

  List<Cell> read(Bytes start, int count) {
    return forwardBounds.isEmpty(nameType()) ? List.of() : row.read(predicate(start, count));
  }
}
