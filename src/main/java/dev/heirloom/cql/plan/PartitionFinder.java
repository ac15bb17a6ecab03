package dev.heirloom.cql.plan;

import static java.util.Objects.requireNonNull;

import dev.heirloom.cql.schema.CellNames;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.PartitionReader;
import dev.heirloom.cql.schema.PartitionSource;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.IndexLookup;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Opens partitions, or parts of them, by key, by scan or through an index. */
record PartitionFinder(CqlTable table, PartitionSource partitions, IndexLookup indexes) {
  /** The target's partitions. Through an index the same one may come several times in a row. */
  Cursor<PartitionReader> find(BoundAccess target, boolean reversed) {
    BoundAccess.Probe probe = target.probe();
    Selection selection = table.cellNames().selecting(target.slices());
    if (probe == null && target.keys() != null) {
      return Cursor.over(target.keys()).map(key -> open(key, selection, target.slices(), reversed));
    }
    KeyRange range = target.range();
    if (range == null) {
      return Cursor.over(List.of());
    }
    if (probe != null) {
      return throughIndex(probe, range, target.slices(), selection);
    }
    return partitions
        .scan(range, selection)
        .map(row -> new PartitionReader(table, row.key(), row.cells()));
  }

  private PartitionReader open(
      Bytes key, Selection selection, List<Slice> slices, boolean reversed) {
    if (!reversed) {
      return new PartitionReader(table, key, partitions.read(key, selection));
    }
    Selection statics = table.cellNames().selecting(List.of());
    return PartitionReader.backwards(
        table,
        key,
        statics.slices().isEmpty() ? List.of() : partitions.read(key, statics).toList(),
        partitions.read(key, new Selection(slices, true, Selection.NO_LIMIT)));
  }

  /** A hit stands for its row, or for its whole partition if all rows share the indexed value. */
  private Cursor<PartitionReader> throughIndex(
      BoundAccess.Probe probe, KeyRange range, List<Slice> slices, Selection selection) {
    CellNames names = table.cellNames();
    Cursor<IndexLookup.Hit> hits =
        indexes.lookUp(table.stored(), probe.index(), probe.term(), range);
    if (probe.column().isOfPartition()) {
      return hits.map(IndexLookup.Hit::key)
          .filter(changes(Bytes::equals))
          .map(key -> open(key, selection, slices, false));
    }
    return hits.filter(hit -> names.rowOf(hit.cellName()) != null && isIn(slices, hit.cellName()))
        .map(hit -> new RowHit(hit.key(), requireNonNull(names.rowOf(hit.cellName()))))
        .filter(changes((a, b) -> a.key.equals(b.key) && names.compareRows(a.row, b.row) == 0))
        .map(hit -> open(hit.key, names.selecting(List.of(names.row(hit.row))), slices, false));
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
