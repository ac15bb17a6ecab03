package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Batch;
import dev.heirloom.cql.parse.Modification;
import dev.heirloom.cql.parse.QualifiedName;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.cql.parse.Select;
import dev.heirloom.cql.parse.Statement;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.PartitionSource;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks one statement against one schema, and works out how to run it. */
final class Planner {
  private final StoreEngine.Parts parts;
  private final Schema schema;
  private final Variables variables = new Variables();
  private List<Result.Column> resultColumns = List.of();
  private @Nullable ModificationPlan modification;

  /**
   * A statement that is ready to run, for as long as the schema stays the same.
   *
   * @param modification present for an INSERT, UPDATE or DELETE, which may be put into a batch
   */
  record Plan(
      Signature signature,
      UUID schemaVersion,
      Action action,
      @Nullable ModificationPlan modification) {}

  /** What a client learns when it prepares a statement. See {@link QueryEngine.Prepared}. */
  record Signature(
      List<Result.Column> variables,
      List<Result.Column> resultColumns,
      List<Integer> keyPositions) {}

  /** Runs a statement whose values and rights have been checked. */
  @FunctionalInterface
  interface Action {
    Result run(Scope scope, Permissions permissions, QueryOptions options);
  }

  private Planner(StoreEngine.Parts parts) {
    this.parts = parts;
    this.schema = parts.store().catalog().schema();
  }

  static Plan plan(Statement statement, StoreEngine.Parts parts) {
    Planner planner = new Planner(parts);
    Action action = planner.action(statement);
    Signature signature =
        new Signature(
            planner.variables.all(),
            planner.resultColumns,
            statement instanceof Batch ? List.of() : planner.variables.partitionKeyPositions());
    return new Plan(signature, planner.schema.version(), action, planner.modification);
  }

  private Action action(Statement statement) {
    if (statement instanceof Select select) {
      return query(select, false);
    }
    if (statement instanceof Statement.Explain explain) {
      return query(explain.select(), true);
    }
    if (statement instanceof Modification single) {
      modification = write(single);
      return writing(List.of(modification), null, null);
    }
    if (statement instanceof Batch batch) {
      return batch(batch);
    }
    if (statement instanceof Statement.Truncate truncate) {
      Table table = stored(truncate.table());
      return (scope, permissions, options) -> {
        parts.store().truncate(table);
        return Result.DONE;
      };
    }
    if (statement instanceof SchemaChange change) {
      return (scope, permissions, options) -> parts.schemaChanges().run(change);
    }
    String keyspace = ((Statement.Use) statement).keyspace();
    Result used =
        new Result.KeyspaceChanged(
            keyspace.equals(Schema.SYSTEM_SCHEMA) ? keyspace : schema.keyspace(keyspace).name());
    return (scope, permissions, options) -> used;
  }

  private Action query(Select select, boolean explain) {
    boolean isView = select.table().isSystemView();
    Table table = isView ? parts.system().table(select.table()) : stored(select.table());
    SelectPlan query = onTable(table, terms -> new SelectPlan(select, terms));
    resultColumns = explain ? Explanation.columns(table) : query.columns();
    return (scope, permissions, options) -> {
      PartitionSource partitions =
          isView
              ? parts.system().contents(query.table(), permissions)
              : PartitionSource.stored(parts.store(), table, options.consistency().forRead());
      return explain ? query.explain(partitions, scope) : query.run(partitions, scope, options);
    };
  }

  private Action batch(Batch batch) {
    List<ModificationPlan> writes = batch.modifications().stream().map(this::write).toList();
    Term given = batch.timestamp();
    if (given == null) {
      return writing(writes, batch.kind(), null);
    }
    // An empty batch has no table of its own for its timestamp's term to be read against.
    Table table =
        writes.isEmpty()
            ? parts.system().table(new QualifiedName("system", "local"))
            : writes.get(0).table().stored();
    Value timestamp = onTable(table, terms -> terms.compile(given, "[timestamp]", ScalarType.LONG));
    return writing(writes, batch.kind(), timestamp);
  }

  private ModificationPlan write(Modification statement) {
    return onTable(stored(statement.table()), terms -> new ModificationPlan(statement, terms));
  }

  private Action writing(
      List<ModificationPlan> writes, Batch.@Nullable Kind kind, @Nullable Value timestamp) {
    BatchPlan batch = new BatchPlan(parts.store(), parts.clock(), writes, kind, timestamp);
    return (scope, permissions, options) -> batch.run(scope, options);
  }

  private Table stored(QualifiedName name) {
    if (name.isSystemView()) {
      throw invalid(name.keyspace() + " keyspace is not user-modifiable");
    }
    return schema.table(name.keyspace(), name.name());
  }

  /**
   * A family that declared columns after it was created has two forms in CQL. A statement is taken
   * to mean the one with the declared columns, unless it makes sense only for the other.
   */
  private <T> T onTable(Table stored, Function<TermCompiler, T> planning) {
    CqlTable table = parts.tables().get(stored);
    try {
      return planning.apply(terms(table));
    } catch (RequestException refusal) {
      CqlTable other = table.asCreated().orElseThrow(() -> refusal);
      try {
        return planning.apply(terms(other));
      } catch (RequestException second) {
        refusal.addSuppressed(second);
        throw refusal;
      }
    }
  }

  private TermCompiler terms(CqlTable table) {
    String name = table.stored().keyspace();
    Keyspace keyspace =
        schema.findKeyspace(name).orElseGet(() -> new Keyspace(name, Replication.LOCAL));
    return new TermCompiler(
        table, keyspace, parts.store().ring().partitioner(), parts.clock(), variables, null);
  }
}
