package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.plan.SelectPlan.RowOrder;
import dev.heirloom.cql.schema.CellNames;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.cql.schema.PartitionReader;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a query: it streams the matching rows, and counts those that it had to read. */
final class SelectRun {
  /** ORDER BY with IN merges its partitions, and so has all of them open at once. */
  private static final int MOST_MERGED = 5_000;

  private final PartitionFinder finder;
  private final BoundAccess target;
  private final RowRules rules;
  private final RowOrder order;
  private long rowsRead;

  SelectRun(PartitionFinder finder, BoundAccess target, RowRules rules, RowOrder order) {
    this.finder = finder;
    this.target = target;
    this.rules = rules;
    this.order = order;
  }

  BoundAccess target() {
    return target;
  }

  long rowsRead() {
    return rowsRead;
  }

  Cursor<CqlRow> rows() {
    if (target.isEmpty()) {
      return Cursor.over(List.of());
    }
    List<Bytes> keys = target.keys();
    if (order.columns() == 0 || keys == null || keys.size() < 2) {
      return new Matches(finder.find(target, order.readsBackwards()));
    }
    if (keys.size() > MOST_MERGED) {
      throw invalid("ORDER BY can merge at most " + MOST_MERGED + " partitions");
    }
    List<Cursor<CqlRow>> each = new ArrayList<>();
    for (Bytes key : keys) {
      BoundAccess one = new BoundAccess(List.of(key), null, target.slices(), null);
      each.add(new Matches(finder.find(one, order.readsBackwards())));
    }
    CellNames names = finder.table().cellNames();
    Comparator<CqlRow> stored =
        (a, b) -> names.compareRows(a.clustering(), b.clustering(), order.columns());
    return new MergedRows(each, order.reversed() ? stored.reversed() : stored);
  }

  /** The rows of each partition in turn that pass the rules. */
  private final class Matches implements Cursor<CqlRow> {
    private final Cursor<PartitionReader> partitions;
    private @Nullable PartitionReader partition;
    private @Nullable Bytes key;
    private boolean atFirstRow;
    private long taken;

    Matches(Cursor<PartitionReader> partitions) {
      this.partitions = partitions;
    }

    @Override
    public @Nullable CqlRow next() {
      while (true) {
        CqlRow row = partition == null ? null : nextIn(partition);
        if (row != null) {
          taken++;
          return row;
        }
        closePartition();
        partition = partitions.next();
        if (partition == null) {
          return null;
        }
        taken = partition.key().equals(key) ? taken : 0;
        key = partition.key();
        atFirstRow = true;
      }
    }

    private @Nullable CqlRow nextIn(PartitionReader reader) {
      while (taken < rules.perPartitionLimit()) {
        CqlRow row = reader.next();
        boolean isFirst = atFirstRow;
        atFirstRow = false;
        if (row == null && isFirst && rules.wholePartitions() && reader.staticRow().hasStatics()) {
          row = reader.staticRow();
        }
        if (row == null) {
          return null;
        }
        rowsRead++;
        if (isFirst && !rules.partitionFilter().test(row)) {
          return null;
        }
        if (rules.rowFilter().test(row)) {
          return row;
        }
      }
      return null;
    }

    @Override
    public void close() {
      try (partitions) {
        closePartition();
      }
    }

    private void closePartition() {
      if (partition != null) {
        partition.close();
        partition = null;
      }
    }
  }

  /**
   * Which of the rows that are read count.
   *
   * @param partitionFilter tests what all rows of a partition share, so one failure skips them all
   * @param wholePartitions whether a partition that has only static cells yields a row
   */
  record RowRules(
      Predicate<CqlRow> partitionFilter,
      Predicate<CqlRow> rowFilter,
      boolean wholePartitions,
      long perPartitionLimit) {}
}
