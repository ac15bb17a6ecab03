package dev.heirloom.client;

import dev.heirloom.type.DataType;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Walks a {@link Slice}, and fetches the next page when it needs one. A cell that exists throughout
 * comes exactly once, whatever is written or deleted meanwhile. If a fetch fails with a {@link
 * HeirloomException}, calling again resumes at the same place.
 */
public final class ColumnSliceIterator implements Iterator<Cell> {
  private final Pager<Cell> pager;

  ColumnSliceIterator(Slice slice) {
    pager = new Pager<>(new Cells(slice, slice.nameType()), slice.pageSize, slice.limit);
  }

  /** Goes on from the cells that a scan got when it asked for {@code count}. */
  ColumnSliceIterator(Slice slice, List<Cell> firstPage, int count) {
    this(slice);
    pager.accept(firstPage, count);
  }

  @Override
  public boolean hasNext() {
    return pager.hasNext();
  }

  @Override
  public Cell next() {
    return pager.next();
  }

  /** The remaining cells. */
  public Stream<Cell> stream() {
    return pager.stream();
  }

  private record Cells(Slice slice, DataType comparator) implements Pager.Source<Cell> {
    @Override
    public List<Cell> fetch(@Nullable Cell start, int count) {
      return slice.read(start == null ? slice.start() : start.name(), count);
    }

    @Override
    public boolean follows(Cell cell, Cell previous) {
      int order = comparator.compare(cell.name(), previous.name());
      return slice.isReversed ? order < 0 : order > 0;
    }

    @Override
    public boolean isWanted(Cell cell) {
      return !slice.forwardBounds.start().excludes(cell.name(), comparator)
          && !slice.forwardBounds.finish().excludes(cell.name(), comparator);
    }
  }
}
