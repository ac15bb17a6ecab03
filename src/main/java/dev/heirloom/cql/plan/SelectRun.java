package dev.heirloom.cql.plan;

import dev.heirloom.cql.plan.PartitionFinder.Partition;
import dev.heirloom.cql.plan.ResultRow.Origin;
import dev.heirloom.cql.schema.CellNames;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.PartitionSource;
import dev.heirloom.model.Slice;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Lookahead;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a query: it streams the rows of the answer, and counts those that it had to read. */
final class SelectRun {
  private static final int STEPS_BETWEEN_CHECKS = 256;

  private final SelectPlan plan;
  private final CellNames names;
  private final PartitionFinder finder;
  private final BoundAccess target;
  private final RowRules rules;
  private final Scope scope;
  private long rowsRead;
  private long steps;

  /**
   * Which of the rows that are read count.
   *
   * @param partitionFilter tests what all rows of a partition share, so one failure skips them all
   * @param wholePartitions whether a partition that has only static cells yields a row
   * @param perPartitionLimit counts the rows of the answer, which with GROUP BY are groups
   */
  record RowRules(
      Predicate<CqlRow> partitionFilter,
      Predicate<CqlRow> rowFilter,
      boolean wholePartitions,
      long perPartitionLimit) {}

  /**
   * Where to go on reading a partition: at, or after, the rows whose first {@code width} clustering
   * values are those of the origin. A width of 0 means the partition's start.
   */
  record Bookmark(Origin origin, int width, boolean inclusive) {
    static Bookmark startOf(Bytes key) {
      return new Bookmark(new Origin(key, List.of(), 0), 0, true);
    }
  }

  SelectRun(
      SelectPlan plan, PartitionSource source, BoundAccess target, RowRules rules, Scope scope) {
    this.plan = plan;
    this.names = plan.table().cellNames();
    this.finder =
        new PartitionFinder(plan.table(), source, plan.order().readsBackwards(), plan::needs);
    this.target = target;
    this.rules = rules;
    this.scope = scope;
  }

  CqlTable table() {
    return plan.table();
  }

  BoundAccess target() {
    return target;
  }

  RowRules rules() {
    return rules;
  }

  long rowsRead() {
    return rowsRead;
  }

  /** The rows of the answer, without regard to LIMIT: all, or those that follow {@code last}. */
  Cursor<ResultRow> results(@Nullable Origin last) {
    if (plan.aggregatesAll()) {
      return last == null
          ? Cursor.over(List.of(this)).map(SelectRun::total)
          : Cursor.over(List.of());
    }
    if (last == null) {
      return merges() ? new MergedPartitions(this, plan, null) : resultsOf(partitions(target));
    }
    BoundAccess rest = target.startingAt(last.key(), plan.partitioner()).withoutFirstKey();
    if (merges()) {
      return new MergedPartitions(this, plan, last);
    }
    // The rest of an indexed partition is read and filtered, since an index cannot seek within one.
    List<Supplier<Cursor<ResultRow>>> inTurn =
        List.of(
            () -> read(after(last)),
            () -> resultsOf(partitions(rest).filter(each -> !each.key().equals(last.key()))));
    return Cursor.over(inTurn).flatMap(Supplier::get);
  }

  /** Whether it is plain, without reading on, that no row of the answer follows this one. */
  boolean endsWith(Origin last) {
    List<Bytes> keys = target.keys();
    return plan.aggregatesAll()
        || (keys != null
            && !merges()
            && after(last) == null
            && keys.get(keys.size() - 1).equals(last.key()));
  }

  /** Where the partition's next row of the answer may be, or null if it can have no more. */
  @Nullable Bookmark after(Origin last) {
    boolean isDone =
        last.clustering().isEmpty()
            || plan.groupWidth() == 0
            || last.rank() >= rules.perPartitionLimit;
    return isDone ? null : new Bookmark(last, plan.groupWidth(), false);
  }

  /** One partition's rows of the answer from a bookmark on. Without a bookmark there are none. */
  Cursor<ResultRow> read(@Nullable Bookmark from) {
    if (from == null) {
      return Cursor.over(List.of());
    }
    Origin origin = from.origin;
    if (from.width == 0) {
      return answer(finder.open(origin.key(), target.slices(), rules.wholePartitions), 0);
    }
    List<Bytes> row = origin.clustering();
    boolean backwards = finder.backwards();
    // A dense family's name may stop short. Longer names that start with it are other rows.
    boolean isShort = row.size() < from.width;
    List<Slice> slices =
        names.onwards(
            target.slices(),
            isShort ? row : row.subList(0, from.width),
            from.inclusive || isShort,
            backwards);
    if (slices.isEmpty()) {
      return Cursor.over(List.of());
    }
    Predicate<CqlRow> isAhead =
        each -> {
          int order = names.compareRows(each.clustering(), row, from.width);
          return order == 0 ? from.inclusive : (order > 0) != backwards;
        };
    Cursor<CqlRow> rows = finder.open(origin.key(), slices, false).rows().filter(isAhead);
    return answer(new Partition(origin.key(), rows), origin.rank());
  }

  private boolean merges() {
    List<Bytes> keys = target.keys();
    return plan.order().columns() > 0 && keys != null && keys.size() > 1 && !target.isEmpty();
  }

  private Cursor<Partition> partitions(BoundAccess part) {
    return part.isEmpty() ? Cursor.over(List.of()) : finder.find(part, rules.wholePartitions);
  }

  private Cursor<ResultRow> resultsOf(Cursor<Partition> partitions) {
    return partitions.flatMap(partition -> answer(partition, 0));
  }

  /** The only row of a query that aggregates without GROUP BY. */
  private ResultRow total() {
    try (Cursor<CqlRow> rows = partitions(target).flatMap(this::matching)) {
      return new ResultRow(
          new Origin(Bytes.EMPTY, List.of(), 1), plan.projection().ofGroup(rows, scope));
    }
  }

  /** A partition's rows of the answer, of which {@code given} came on earlier pages. */
  private Cursor<ResultRow> answer(Partition partition, long given) {
    Lookahead<CqlRow> rows = new Lookahead<>(matching(partition));
    Cursor<ResultRow> results =
        new Cursor<>() {
          private long rank = given;

          @Override
          public @Nullable ResultRow next() {
            CqlRow first = rank < rules.perPartitionLimit ? rows.peek() : null;
            if (first == null) {
              return null;
            }
            rank++;
            return new ResultRow(
                new Origin(partition.key(), first.clustering(), rank), take(first, rows));
          }
        };
    return results.onClose(rows::close);
  }

  /** Takes the next row, or the group that starts with it, and gives its values in the answer. */
  private List<@Nullable Bytes> take(CqlRow first, Lookahead<CqlRow> rows) {
    if (!plan.isGrouped()) {
      return plan.projection().of(scope.at(rows.next()));
    }
    Predicate<CqlRow> isInGroup =
        row -> names.compareRows(row.clustering(), first.clustering(), plan.groupWidth()) == 0;
    return plan.projection().ofGroup(rows.takeWhile(isInGroup), scope);
  }

  /** The rows of a partition that pass the filters. For DISTINCT, that is the first alone. */
  private Cursor<CqlRow> matching(Partition partition) {
    Cursor<CqlRow> matches =
        new Cursor<>() {
          private boolean isFirst = true;
          private boolean isDone;

          @Override
          public @Nullable CqlRow next() {
            while (!isDone) {
              CqlRow row = readFrom(partition);
              if (row == null || (isFirst && !rules.partitionFilter.test(row))) {
                break;
              }
              isFirst = false;
              if (rules.rowFilter.test(row)) {
                isDone = plan.isDistinct();
                return row;
              }
            }
            isDone = true;
            return null;
          }
        };
    return matches.onClose(partition.rows()::close);
  }

  private @Nullable CqlRow readFrom(Partition partition) {
    if (++steps % STEPS_BETWEEN_CHECKS == 0) {
      CallContext.current().checkClient();
    }
    CqlRow row = partition.rows().next();
    rowsRead += row == null ? 0 : 1;
    return row;
  }
}
