package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.cql.parse.Statement;
import dev.heirloom.cql.plan.Planner.Plan;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.SchemaChanger;
import dev.heirloom.cql.system.SystemTables;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.lang.ref.SoftReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs CQL on a store's own cells, the same that the Thrift calls read and write. */
public final class StoreEngine implements QueryEngine {
  private final Parts parts;

  /**
   * What plans are made from.
   *
   * @param tables each table's CQL form, kept for as long as that very definition is in use
   */
  record Parts(
      Store store,
      Timestamps clock,
      SystemTables system,
      SchemaChanger schemaChanges,
      LoadingCache<Table, CqlTable> tables) {}

  public StoreEngine(Store store, Timestamps clock, Topology topology) {
    this.parts =
        new Parts(
            store,
            clock,
            new SystemTables(store, topology),
            new SchemaChanger(store, clock),
            Caffeine.newBuilder()
                .weakKeys()
                .weakValues()
                .executor(Runnable::run)
                .build(CqlTable::new));
  }

  @Override
  public Result execute(String statement, Caller caller, Consistency consistency) {
    return prepare(statement, caller).execute(List.of(), caller.permissions(), consistency);
  }

  @Override
  public Prepared prepare(String text, Caller caller) {
    Statement statement = CqlParser.parse(text, caller.keyspace());
    statement.authorize(caller.permissions());
    return new Replanning(statement);
  }

  /** A statement whose plan follows the schema. */
  private final class Replanning implements Prepared {
    private final Statement statement;
    private final List<Result.Column> variables;

    /**
     * Soft, since a cache of statements is bounded by their text. The plan of a short one may be
     * large, as for all columns of a wide table, and it holds on to the schema of its time.
     */
    private volatile SoftReference<Plan> plan;

    Replanning(Statement statement) {
      Plan first = Planner.plan(statement, parts);
      this.statement = statement;
      this.variables = first.variables().all();
      this.plan = new SoftReference<>(first);
    }

    @Override
    public List<Result.Column> variables() {
      return variables;
    }

    @Override
    public Result execute(
        List<@Nullable Bytes> values, Permissions permissions, Consistency consistency) {
      statement.authorize(permissions);
      Plan current = currentPlan();
      try {
        return current.action().run(current.variables().bind(values), permissions, consistency);
      } catch (InvalidValueException e) {
        throw invalid(String.valueOf(e.getMessage()));
      }
    }

    private Plan currentPlan() {
      Plan current = plan.get();
      if (current == null
          || !current.schemaVersion().equals(parts.store.catalog().schema().version())) {
        current = Planner.plan(statement, parts);
        if (!current.variables().all().equals(variables)) {
          throw invalid("The types of this statement's variables have changed; prepare it again");
        }
        plan = new SoftReference<>(current);
      }
      return current;
    }
  }
}
