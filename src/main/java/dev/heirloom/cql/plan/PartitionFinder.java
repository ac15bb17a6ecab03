package dev.heirloom.cql.plan;

import static java.util.Objects.requireNonNull;

import dev.heirloom.cql.schema.CellNames;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.PartitionReader;
import dev.heirloom.cql.schema.PartitionSource;
import dev.heirloom.model.Cell;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.IndexLookup;
import dev.heirloom.store.Lookahead;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Opens partitions, or parts of them, by key, by scan or through an index.
 *
 * @param backwards whether rows are read against their stored order, which only a key allows
 * @param wanted the columns whose values are needed
 */
record PartitionFinder(
    CqlTable table, PartitionSource source, boolean backwards, Predicate<Column> wanted) {

  /** Some rows of one partition. They must be closed before the next partition is asked for. */
  record Partition(Bytes key, Cursor<CqlRow> rows) {}

  /**
   * The target's partitions, each once.
   *
   * @param whole whether a partition that has only static cells yields a row
   */
  Cursor<Partition> find(BoundAccess target, boolean whole) {
    BoundAccess.Probe probe = target.probe();
    List<Slice> slices = target.slices();
    if (probe == null && target.keys() != null) {
      return Cursor.over(target.keys()).map(key -> open(key, slices, whole));
    }
    KeyRange range = target.range();
    if (range == null) {
      return Cursor.over(List.of());
    }
    if (probe == null) {
      return source
          .scan(range, table.cellNames().selecting(slices))
          .map(row -> partition(row.key(), row.cells(), whole));
    }
    Cursor<IndexLookup.Hit> hits = source.lookUp(probe.index(), probe.term(), range);
    // A hit stands for its whole partition if all rows share the indexed value.
    return probe.column().isOfPartition()
        ? hits.map(IndexLookup.Hit::key)
            .filter(changes(Bytes::equals))
            .map(key -> open(key, slices, whole))
        : rowsOf(hits, slices);
  }

  Partition open(Bytes key, List<Slice> slices, boolean whole) {
    CellNames names = table.cellNames();
    if (!backwards) {
      return partition(key, source.read(key, names.selecting(slices)), whole);
    }
    Selection statics = names.selecting(List.of());
    Selection rows = new Selection(slices, true, Selection.NO_LIMIT);
    return partition(
        key,
        statics.slices().isEmpty()
            ? source.read(key, rows)
            : source.readInTurn(key, List.of(statics, rows)),
        whole);
  }

  private Partition partition(Bytes key, Cursor<Cell> cells, boolean whole) {
    PartitionReader reader = new PartitionReader(table, key, cells, backwards, wanted);
    return new Partition(key, whole ? reader.orStaticRow() : reader);
  }

  /** The rows that an index's hits lie in, gathered by partition. */
  private Cursor<Partition> rowsOf(Cursor<IndexLookup.Hit> hits, List<Slice> slices) {
    CellNames names = table.cellNames();
    Lookahead<RowHit> rows =
        new Lookahead<>(
            hits.filter(hit -> names.rowOf(hit.cellName()) != null && isIn(slices, hit.cellName()))
                .map(hit -> new RowHit(hit.key(), requireNonNull(names.rowOf(hit.cellName()))))
                .filter(
                    changes(
                        (a, b) -> a.key.equals(b.key) && names.compareRows(a.row, b.row) == 0)));
    Cursor<Partition> partitions =
        new Cursor<>() {
          private Cursor<RowHit> current = Cursor.over(List.of());

          @Override
          public @Nullable Partition next() {
            current.forEach(unread -> {});
            RowHit first = rows.peek();
            if (first == null) {
              return null;
            }
            current = rows.takeWhile(hit -> hit.key.equals(first.key));
            return new Partition(
                first.key,
                current.flatMap(hit -> open(hit.key, List.of(names.row(hit.row)), false).rows));
          }
        };
    return partitions.onClose(rows::close);
  }

  private record RowHit(Bytes key, List<Bytes> row) {}

  private boolean isIn(List<Slice> slices, Bytes name) {
    DataType comparator = table.stored().comparator();
    Comparator<Slice> againstName =
        (slice, unused) -> {
          if (slice.contains(name, comparator)) {
            return 0;
          }
          return new Slice(slice.first(), name).isInverted(comparator) ? 1 : -1;
        };
    return Collections.binarySearch(slices, Slice.only(name), againstName) >= 0;
  }

  /** A test that fails for an item that is the same as the one before it. */
  private static <T> Predicate<T> changes(BiPredicate<T, T> same) {
    return new Predicate<>() {
      private @Nullable T previous;

      @Override
      public boolean test(T item) {
        boolean changed = previous == null || !same.test(previous, item);
        previous = item;
        return changed;
      }
    };
  }
}
