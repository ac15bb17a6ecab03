package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Comparator.comparing;

import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.cql.plan.ModificationPlan.BoundWrite;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.KeptCells;
import dev.heirloom.cql.schema.PartitionReader;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of writes with IF. It reads the rows, decides here, and has the store apply the changes
 * only if those very cells are still there. After a lost race it decides again.
 */
final class ConditionalWrite {
  /** Each lost race is another writer's success, so this is reached only in a storm of them. */
  private static final int MOST_ATTEMPTS = 10_000;

  private final Store store;
  private final List<ModificationPlan> writes;
  private final List<BoundWrite> bound;
  private final Consistency serial;
  private final Consistency commit;
  private final boolean asCassandra22;
  private final CqlTable table;
  private final Bytes key;

  ConditionalWrite(Store store, List<BoundWrite> bound, QueryOptions options) {
    this.store = store;
    this.bound = bound;
    this.writes = bound.stream().map(BoundWrite::plan).toList();
    this.serial = options.serialConsistency().forCondition();
    this.asCassandra22 = options.asCassandra22();
    this.commit = options.consistency().forConditionalCommit();
    this.table = writes.get(0).table();
    Set<Bytes> keys = new HashSet<>();
    for (BoundWrite write : bound) {
      if (!write.plan().table().stored().id().equals(table.stored().id())) {
        throw invalid("Batch with conditions cannot span multiple tables");
      }
      List<Bytes> own = write.plan().keys(write.scope());
      if (own.size() != 1) {
        throw invalid("IN on the partition key is not supported with conditional updates");
      }
      keys.addAll(own);
      if (keys.size() > 1) {
        throw invalid("Batch with conditions cannot span multiple partitions");
      }
    }
    this.key = keys.iterator().next();
  }

  Result run(boolean isBatch) {
    Selection selection =
        selecting(write -> write.statement().isConditional() || write.readsList());
    try (KeptCells kept = new KeptCells()) {
      return decide(selection, read(selection).map(kept::add).toList(), isBatch);
    }
  }

  private Result decide(Selection selection, List<Cell> firstRead, boolean isBatch) {
    List<Cell> cells = firstRead;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      RowsBefore before = new RowsBefore(table, key, cells);
      boolean allowed =
          bound.stream().allMatch(write -> write.plan().isAllowedBy(before, write.scope()));
      // A refusal changes nothing, but goes through the store too: it must rest on durable cells.
      Store.CasResult outcome =
          store.compareAndSet(
              unchanged(selection, cells),
              new RowMutation(table.stored(), key, allowed ? changes() : List.of()),
              serial,
              commit);
      if (outcome.applied()) {
        return allowed ? verdict(true) : refusal(before, isBatch);
      }
      cells = outcome.current();
    }
    throw new RequestException(
        RequestException.Kind.TIMED_OUT,
        "Other writers kept changing the row, so it was not written");
  }

  private Cursor<Cell> read(Selection selection) {
    return store.read(table.stored(), key, selection, serial);
  }

  private Selection selecting(Predicate<ModificationPlan> which) {
    List<Slice> slices = new ArrayList<>();
    for (BoundWrite write : bound) {
      if (which.test(write.plan())) {
        slices.addAll(write.plan().selecting(write.plan().rows(write.scope())).slices());
        Combinations.check(slices.size());
      }
    }
    return Selection.union(slices, table.stored().comparator());
  }

  private static Condition unchanged(Selection selection, List<Cell> cells) {
    return new Condition(
        selection,
        cells.stream().map(cell -> new Condition.Expected(cell.name(), cell.value())).toList());
  }

  /** Their timestamps are offsets from the one that the store will pick. */
  private List<Change> changes() {
    ModificationPlan.Reader reader = (sameTable, sameKey, cells) -> read(cells);
    try (MutationCollector mutations = new MutationCollector()) {
      bound.forEach(write -> write.plan().addTo(mutations, 0, reader, write.scope()));
      return mutations.all().stream().flatMap(row -> row.changes().stream()).toList();
    }
  }

  /**
   * Shows the columns that the conditions asked about, or all for IF [NOT] EXISTS. As in Cassandra,
   * static columns have their values only if a statement mentions one, and the others only if a
   * statement names a row. Cassandra 2.2 shows only what the conditions tested.
   */
  private Result refusal(RowsBefore before, boolean isBatch) {
    List<ModificationPlan> guarded =
        writes.stream().filter(write -> write.statement().isConditional()).toList();
    boolean ofStatics =
        asCassandra22
            ? guarded.stream().anyMatch(ModificationPlan::testsStatics)
            : writes.stream().anyMatch(ModificationPlan::mentionsStatics);
    boolean ofRows = writes.stream().anyMatch(ModificationPlan::namesRow);
    List<CqlRow> rows =
        guarded.stream().anyMatch(ModificationPlan::testsRow) ? before.rows() : firstRow();
    if (rows.isEmpty() && ofStatics && before.staticRow().hasStatics()) {
      rows = List.of(before.staticRow());
    }
    if (rows.isEmpty()) {
      return verdict(false);
    }
    List<Column> shown = shown(guarded, isBatch);
    List<Result.Column> columns = new ArrayList<>(List.of(appliedColumn()));
    shown.forEach(
        column -> columns.add(new Result.Column(table.stored(), column.name(), column.type())));
    List<List<@Nullable Bytes>> values = new ArrayList<>();
    for (CqlRow row : rows) {
      List<@Nullable Bytes> line = flag(false);
      for (Column column : shown) {
        boolean wasAsked = column.isPrimaryKey() || (column.isStatic() ? ofStatics : ofRows);
        line.add(wasAsked ? row.value(column) : null);
      }
      values.add(line);
    }
    return new Result.Rows(columns, Cursor.over(values));
  }

  private List<Column> shown(List<ModificationPlan> guarded, boolean isBatch) {
    if (guarded.stream().anyMatch(write -> write.checks().isEmpty())) {
      return table.columns();
    }
    Set<Column> shown = new LinkedHashSet<>(isBatch ? table.primaryKey() : List.of());
    for (ModificationPlan write : guarded) {
      write.checks().stream()
          .map(IfCondition::column)
          .sorted(comparing(Column::isStatic))
          .forEach(shown::add);
    }
    return List.copyOf(shown);
  }

  /**
   * When only static columns were tested, Cassandra 3.11 shows whether the partition has any row.
   */
  private List<CqlRow> firstRow() {
    if (asCassandra22) {
      return List.of();
    }
    try (PartitionReader partition = new PartitionReader(table, key, read(Selection.ALL))) {
      return Stream.ofNullable(partition.next()).toList();
    }
  }

  private Result.Column appliedColumn() {
    return new Result.Column(table.stored(), "[applied]", ScalarType.BOOLEAN);
  }

  private Result verdict(boolean applied) {
    return new Result.Rows(List.of(appliedColumn()), Cursor.over(List.of(flag(applied))));
  }

  /** The start of a row of the answer. */
  private static List<@Nullable Bytes> flag(boolean applied) {
    List<@Nullable Bytes> row = new ArrayList<>();
    row.add(ScalarType.BOOLEAN.parse(Boolean.toString(applied)));
    return row;
  }
}
