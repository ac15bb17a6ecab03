package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNull;

import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.parse.Modification;
import dev.heirloom.cql.parse.Modification.Assignment;
import dev.heirloom.cql.parse.Modification.Kind;
import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.parse.Relation;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.plan.AssignmentCompiler.CompiledAssignment;
import dev.heirloom.cql.schema.CellNames;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.KeptCells;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An INSERT, UPDATE or DELETE that has been checked against its table. */
final class ModificationPlan {
  private final CqlTable table;
  private final Modification statement;
  private final Where where;
  private final List<CompiledAssignment> operations;
  private final List<IfCondition> checks;
  private final boolean readsList;
  private final @Nullable Value timestamp;
  private final @Nullable Value ttl;
  private final @Nullable Value json;
  private final @Nullable String refusalSince3;

  /** Reads what a write depends on, outside a condition. */
  @FunctionalInterface
  interface Reader {
    Cursor<Cell> read(Table table, Bytes key, Selection selection);
  }

  /** The statement with the values of one run. */
  record BoundWrite(ModificationPlan plan, Scope scope) {}

  ModificationPlan(Modification written, TermCompiler terms) {
    this.table = terms.table();
    Modification.JsonRow row = written.json();
    this.statement = row == null ? written : settingEveryColumn(written, table);
    this.json = row == null ? null : terms.compile(row.text(), "[json]", ScalarType.UTF8);
    List<Relation> relations = new ArrayList<>(statement.where());
    List<Assignment> assignments = new ArrayList<>();
    for (Assignment each : statement.assignments()) {
      if (statement.kind() == Kind.INSERT && table.column(each.place().column()).isPrimaryKey()) {
        relations.add(new Relation(each.place(), Operator.EQ, each.operand()));
      } else {
        assignments.add(each);
      }
    }
    WriteRules.checkClauses(statement, table);
    this.where = Where.of(relations, terms);
    this.operations =
        new AssignmentCompiler(terms, statement.kind() == Kind.DELETE).compile(assignments);
    this.readsList = operations.stream().anyMatch(CompiledAssignment::readsList);
    this.checks =
        statement.guard().conditions().stream().map(each -> IfCondition.of(each, terms)).toList();
    this.timestamp = terms.optional(statement.using().timestamp(), "[timestamp]", ScalarType.LONG);
    this.ttl = terms.optional(statement.using().ttl(), "[ttl]", ScalarType.INT32);
    WriteRules.checkWhere(statement, table, where, isOnlyOfStatics());
    this.refusalSince3 = WriteRules.refusalSince3(statement, table, where, isOnlyOfStatics());
  }

  /** INSERT JSON is an INSERT of all the table's columns, whose values come from the text. */
  private static Modification settingEveryColumn(Modification insert, CqlTable table) {
    List<Assignment> all = new ArrayList<>();
    for (Column column : table.columns()) {
      all.add(
          new Assignment(
              new Relation.Place(column.name()),
              Modification.Action.SET,
              new Term.JsonColumn(all.size())));
    }
    return new Modification(
        Kind.INSERT, insert.table(), all, List.of(), insert.using(), insert.guard(), insert.json());
  }

  BoundWrite bind(Scope scope, QueryOptions options) {
    if (refusalSince3 != null && !options.asCassandra22()) {
      throw invalid(refusalSince3);
    }
    if (json == null) {
      return new BoundWrite(this, scope);
    }
    Bytes text = json.required(scope, "INSERT JSON");
    boolean leavesOthers = requireNonNull(statement.json()).leavesOthers();
    return new BoundWrite(
        this, scope.withJson(JsonValues.parseRow(table.columns(), text, leavesOthers)));
  }

  CqlTable table() {
    return table;
  }

  Modification statement() {
    return statement;
  }

  List<IfCondition> checks() {
    return checks;
  }

  List<Bytes> keys(Scope scope) {
    return where.partition().keys(scope);
  }

  /** The clustering values of each row, which are none when only static columns are written. */
  List<List<Bytes>> rows(Scope scope) {
    return where.clustering().prefixes(scope);
  }

  /** Whether the statement is about a row, and not about its partition's static columns alone. */
  boolean namesRow() {
    return table.clustering().isEmpty() || !where.clustering().isEmpty();
  }

  /** Whether its IF clause is about a row, and not about static columns alone. */
  boolean testsRow() {
    return checks.isEmpty()
        ? namesRow()
        : !checks.stream().map(IfCondition::column).allMatch(Column::isStatic);
  }

  /** Whether its IF clause looks at static columns. */
  boolean testsStatics() {
    return checks.isEmpty()
        ? !namesRow()
        : checks.stream().map(IfCondition::column).anyMatch(Column::isStatic);
  }

  boolean mentionsStatics() {
    return mentioned().anyMatch(Column::isStatic);
  }

  boolean readsList() {
    return readsList;
  }

  /** Whether the IF clause, if there is one, holds. */
  boolean isAllowedBy(RowsBefore before, Scope scope) {
    if (!statement.isConditional()) {
      return true;
    }
    List<Bytes> row = rows(scope).get(0);
    if (checks.isEmpty()) {
      boolean exists = namesRow() ? before.has(row) : before.staticRow().hasStatics();
      return exists == statement.guard().ifExists();
    }
    return checks.stream().allMatch(check -> check.holdsFor(before.row(row), scope));
  }

  /** Adds this statement's changes. {@code now} is their timestamp, unless it has its own. */
  void addTo(MutationCollector mutations, long now, Reader reader, Scope scope) {
    CqlRowEditor.Stamp stamp =
        new CqlRowEditor.Stamp(timestampOf(timestamp, now, scope), ttl(scope));
    List<Bytes> keys = keys(scope);
    List<List<Bytes>> rows = rows(scope);
    // An empty IN leaves nothing to write, but the other side's combinations were still made.
    mutations.visit((long) Math.max(1, keys.size()) * Math.max(1, rows.size()));
    for (Bytes key : keys) {
      Consumer<Change> changes = change -> mutations.add(table.stored(), key, change);
      if (statement.kind() == Kind.DELETE && operations.isEmpty()) {
        new RowDeletion(table, where.clustering()).of(stamp.timestamp(), scope).forEach(changes);
        continue;
      }
      for (List<Bytes> row : rows) {
        checkSuperColumn(row);
        CqlRow before = readsList() ? read(key, row, reader) : null;
        edit(new CqlRowEditor(table.cellNames(), row, stamp, changes, before), scope);
      }
    }
  }

  /** What to read to know these rows and the static columns. */
  Selection selecting(List<List<Bytes>> rows) {
    CellNames names = table.cellNames();
    return names.selecting(namesRow() ? rows.stream().map(names::row).toList() : List.of());
  }

  static long timestampOf(@Nullable Value given, long otherwise, Scope scope) {
    long timestamp =
        given == null || !given.isSet(scope) ? otherwise : given.number(scope, "timestamp");
    if (timestamp == Long.MIN_VALUE) {
      throw invalid("A timestamp must be greater than " + Long.MIN_VALUE);
    }
    return timestamp;
  }

  private CqlRow read(Bytes key, List<Bytes> row, Reader reader) {
    try (KeptCells kept = new KeptCells()) {
      Cursor<Cell> cells = reader.read(table.stored(), key, selecting(List.of(row)));
      return new RowsBefore(table, key, cells.map(kept::add).toList()).row(row);
    }
  }

  /** Thrift could not name such a super column, to read it or to delete it. */
  private void checkSuperColumn(List<Bytes> row) {
    if (table.layout() == Layout.SUPER && row.get(0).isEmpty()) {
      throw invalid("Invalid empty value for " + table.clustering().get(0) + ", a super column");
    }
  }

  private void edit(CqlRowEditor row, Scope scope) {
    boolean marked =
        table.layout() == Layout.CQL || (table.cellNames().isDense() && operations.isEmpty());
    if (statement.kind() == Kind.INSERT && namesRow() && marked) {
      row.mark();
    }
    for (CompiledAssignment operation : operations) {
      if ((namesRow() || operation.column().isStatic()) && operation.operand().isSet(scope)) {
        operation.effect().accept(row, scope);
      }
    }
  }

  private int ttl(Scope scope) {
    if (ttl == null || !ttl.isSet(scope)) {
      return table.stored().options().defaultTtl();
    }
    Bytes given = ttl.in(scope);
    int seconds = given == null || given.isEmpty() ? 0 : given.getInt(0);
    if (seconds < 0) {
      throw invalid("A TTL must be greater or equal to 0, but was " + seconds);
    }
    return Cell.checkTtl(seconds);
  }

  private boolean isOnlyOfStatics() {
    return !operations.isEmpty() && mentioned().allMatch(Column::isStatic);
  }

  /** The columns that the statement changes or tests. */
  private Stream<Column> mentioned() {
    return Stream.concat(
        operations.stream().map(CompiledAssignment::column),
        checks.stream().map(IfCondition::column));
  }

  /** The changes of a DELETE without columns: of a partition, of rows, or of a range of rows. */
  private record RowDeletion(CqlTable table, ClusteringRestrictions clustering) {
    List<Change> of(long timestamp, Scope scope) {
      if (clustering.isEmpty()) {
        return List.of(new Change.DeleteSlice(Slice.ALL, timestamp));
      }
      CellNames names = table.cellNames();
      List<Change> changes = new ArrayList<>();
      if (names.isDense() && clustering.unlisted().isEmpty()) {
        for (List<Bytes> row : clustering.prefixes(scope)) {
          changes.add(new Change.Delete(names.marker(row), timestamp));
        }
        return changes;
      }
      for (Slice slice : clustering.slices(scope)) {
        changes.add(new Change.DeleteSlice(slice, spares(false), spares(true), timestamp));
      }
      return changes;
    }

    /** A composite bound says whether it is included. A plain name cannot, so the deletion must. */
    private boolean spares(boolean lastBound) {
      return !table.cellNames().hasExclusiveBounds()
          && clustering.range().stream()
              .filter(
                  bound ->
                      lastBound
                          == (bound.operator().isLowerBound() == bound.column().isDescending()))
              .anyMatch(bound -> !bound.operator().accepts(0));
    }
  }
}
