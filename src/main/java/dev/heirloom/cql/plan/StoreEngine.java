package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Batch;
import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.cql.parse.Statement;
import dev.heirloom.cql.plan.Planner.Plan;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.SchemaChanger;
import dev.heirloom.cql.system.SystemTables;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import dev.heirloom.type.InvalidValueException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs CQL on a store's own cells, the same that the Thrift calls read and write. */
public final class StoreEngine implements QueryEngine {
  /** A short id stands for a long statement, and a batch may repeat it thousands of times. */
  private static final int LONGEST_BATCH = 64 << 20;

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
  public Result execute(
      String statement, Caller caller, Arguments arguments, QueryOptions options) {
    return prepare(statement, caller).execute(arguments, caller.permissions(), options);
  }

  @Override
  public Prepared prepare(String text, Caller caller) {
    Statement statement = CqlParser.parse(text, caller.keyspace());
    statement.authorize(caller.permissions());
    return new Replanning(statement, text.length());
  }

  @Override
  public Result executeBatch(
      Batch.Kind kind, List<Bound> statements, Permissions permissions, QueryOptions options) {
    List<ModificationPlan> writes = new ArrayList<>();
    List<Scope> scopes = new ArrayList<>();
    long length = 0;
    for (Bound bound : statements) {
      Replanning statement = (Replanning) bound.statement();
      length += statement.length;
      if (length > LONGEST_BATCH) {
        throw invalid(
            "The statements of a batch may have at most " + LONGEST_BATCH + " characters in all");
      }
      ModificationPlan write = statement.planFor(permissions).modification();
      if (write == null) {
        throw invalid(
            "Invalid statement in batch: only UPDATE, INSERT and DELETE statements are allowed.");
      }
      writes.add(write);
      scopes.add(statement.bind(bound.arguments()));
    }
    BatchPlan batch = new BatchPlan(parts.store, parts.clock, writes, kind, null);
    return refusingBadValues(() -> batch.run(scopes, options));
  }

  private static Result refusingBadValues(Supplier<Result> statement) {
    try {
      return statement.get();
    } catch (InvalidValueException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  /** A statement whose plan follows the schema. */
  private final class Replanning implements Prepared {
    private final Statement statement;
    private final int length;
    private final Planner.Signature signature;

    /**
     * The reference is soft because a cache of statements is bounded only by their text. The plan
     * of a short one may be large, as for all columns of a wide table.
     */
    private volatile SoftReference<Plan> plan;

    /** The last version of the schema under which the statement had its first signature. */
    private volatile UUID freshIn;

    Replanning(Statement statement, int length) {
      Plan first = Planner.plan(statement, parts);
      this.statement = statement;
      this.length = length;
      this.signature = first.signature();
      this.plan = new SoftReference<>(first);
      this.freshIn = first.schemaVersion();
    }

    @Override
    public List<Result.Column> variables() {
      return signature.variables();
    }

    @Override
    public List<Result.Column> resultColumns() {
      return signature.resultColumns();
    }

    @Override
    public List<Integer> partitionKeyPositions() {
      return signature.keyPositions();
    }

    @Override
    public boolean isStale() {
      if (freshIn.equals(schemaVersion())) {
        return false;
      }
      try {
        Plan current = currentPlan();
        if (!current.signature().equals(signature)) {
          return true;
        }
        freshIn = current.schemaVersion();
        return false;
      } catch (RequestException noLongerValid) {
        return true;
      }
    }

    @Override
    public Result execute(Arguments arguments, Permissions permissions, QueryOptions options) {
      Plan current = planFor(permissions);
      return refusingBadValues(() -> current.action().run(bind(arguments), permissions, options));
    }

    Plan planFor(Permissions permissions) {
      statement.authorize(permissions);
      return currentPlan();
    }

    Scope bind(Arguments arguments) {
      return new Scope(
          arguments.map(
              variables(),
              (type, value) -> {
                type.validate(value);
                return value;
              }));
    }

    private Plan currentPlan() {
      Plan current = plan.get();
      if (current == null || !current.schemaVersion().equals(schemaVersion())) {
        current = Planner.plan(statement, parts);
        if (!takesTheSameValues(current.signature().variables())) {
          throw invalid("The types of this statement's variables have changed; prepare it again");
        }
        plan = new SoftReference<>(current);
      }
      return current;
    }

    /** A user type that has gained a field, say, still takes the values that the client sends. */
    private boolean takesTheSameValues(List<Result.Column> now) {
      return IntStream.range(0, now.size())
          .allMatch(i -> now.get(i).type().keepsKeysOf(variables().get(i).type()));
    }

    private UUID schemaVersion() {
      return parts.store.catalog().schema().version();
    }
  }
}
