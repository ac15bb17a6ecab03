package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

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
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Checks one statement against one schema, and works out how to run it. */
final class Planner {
  private final StoreEngine.Parts parts;
  private final Schema schema;
  private final Variables variables = new Variables();

  /** A statement that is ready to run, for as long as the schema stays the same. */
  record Plan(UUID schemaVersion, Variables variables, Action action) {}

  /** Runs a statement whose values and rights have been checked. */
  @FunctionalInterface
  interface Action {
    Result run(Scope scope, Permissions permissions, Consistency consistency);
  }

  private Planner(StoreEngine.Parts parts) {
    this.parts = parts;
    this.schema = parts.store().catalog().schema();
  }

  static Plan plan(Statement statement, StoreEngine.Parts parts) {
    Planner planner = new Planner(parts);
    return new Plan(planner.schema.version(), planner.variables, planner.action(statement));
  }

  private Action action(Statement statement) {
    if (statement instanceof Select select) {
      return query(select, false);
    }
    if (statement instanceof Statement.Explain explain) {
      return query(explain.select(), true);
    }
    if (statement instanceof Modification modification) {
      return writes(List.of(modification), null);
    }
    if (statement instanceof Batch batch) {
      return writes(batch.modifications(), batch);
    }
    if (statement instanceof Statement.Truncate truncate) {
      Table table = stored(truncate.table());
      return (scope, permissions, consistency) -> {
        parts.store().truncate(table);
        return Result.DONE;
      };
    }
    if (statement instanceof SchemaChange change) {
      return (scope, permissions, consistency) -> parts.schemaChanges().run(change);
    }
    Result used =
        new Result.KeyspaceChanged(schema.keyspace(((Statement.Use) statement).keyspace()).name());
    return (scope, permissions, consistency) -> used;
  }

  private Action query(Select select, boolean explain) {
    boolean isView = select.table().isSystemView();
    TermCompiler terms =
        terms(isView ? parts.system().table(select.table()) : stored(select.table()));
    SelectPlan query = new SelectPlan(select, terms, parts.store());
    CqlTable table = terms.table();
    return (scope, permissions, consistency) -> {
      PartitionSource partitions =
          isView
              ? parts.system().contents(table, permissions)
              : PartitionSource.stored(parts.store(), table.stored(), consistency.forRead());
      return explain ? query.explain(partitions, scope) : query.run(partitions, scope);
    };
  }

  private Action writes(List<Modification> modifications, @Nullable Batch batch) {
    List<ModificationPlan> each = new ArrayList<>();
    for (Modification modification : modifications) {
      each.add(
          new ModificationPlan(modification, terms(stored(modification.table())), parts.clock()));
    }
    Term given = batch == null ? null : batch.timestamp();
    // An empty batch has no table of its own for its timestamp's term to be read against.
    Value timestamp =
        given == null
            ? null
            : terms(parts.system().table(new QualifiedName("system", "local")))
                .compile(given, "[timestamp]", ScalarType.LONG);
    BatchPlan writes = new BatchPlan(parts.store(), parts.clock(), each, batch, timestamp);
    return (scope, permissions, consistency) -> writes.run(scope, consistency);
  }

  private Table stored(QualifiedName name) {
    if (name.isSystemView()) {
      throw invalid("system keyspace is not user-modifiable");
    }
    return schema.table(name.keyspace(), name.name());
  }

  private TermCompiler terms(Table table) {
    return new TermCompiler(
        parts.tables().get(table), parts.store().ring().partitioner(), parts.clock(), variables);
  }
}
