package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.DefaultBatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.QueryEngine.Caller;
import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Batch;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.cql.parse.Select;
import dev.heirloom.cql.schema.CellNames.Bound;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Has Cassandra run CQL on its CQL tables.
 *
 * @param local runs CQL on column families and on the system tables
 */
record ForwardingEngine(ClusterSession cluster, GatewayCatalog catalog, QueryEngine local)
    implements QueryEngine {

  @Override
  public Result execute(String text, Caller caller, Arguments arguments, QueryOptions options) {
    if (!arguments.values().isEmpty()) {
      return prepare(text, caller).execute(arguments, caller.permissions(), options);
    }
    ForwardedStatement statement = ForwardedStatement.parse(text, caller.keyspace());
    ClusterSchema snapshot = catalog.current();
    if (statement.isLocal(snapshot)) {
      return local.execute(text, caller, arguments, options);
    }
    statement.authorize(caller.permissions(), snapshot);
    return run(statement, SimpleStatement.newInstance(statement.qualified()), snapshot, options);
  }

  @Override
  public Prepared prepare(String text, Caller caller) {
    ForwardedStatement statement = ForwardedStatement.parse(text, caller.keyspace());
    ClusterSchema snapshot = catalog.current();
    if (statement.isLocal(snapshot)) {
      return local.prepare(text, caller);
    }
    statement.authorize(caller.permissions(), snapshot);
    return new Forwarded(statement, snapshot);
  }

  @Override
  public Result executeBatch(
      Batch.Kind kind, List<Bound> statements, Permissions permissions, QueryOptions options) {
    if (ForwardedStatement.allOrNone(
        statements.stream().map(bound -> !(bound.statement() instanceof Forwarded)).toList())) {
      return local.executeBatch(kind, statements, permissions, options);
    }
    ClusterSchema snapshot = catalog.current();
    BatchStatementBuilder batch = BatchStatement.builder(DefaultBatchType.valueOf(kind.name()));
    boolean isConditional = false;
    for (Bound bound : statements) {
      Forwarded forwarded = (Forwarded) bound.statement();
      batch.addStatement(forwarded.bind(bound.arguments(), permissions, snapshot));
      isConditional |= forwarded.statement.isConditional();
    }
    return answer(new Pages(cluster, withOptions(batch.build(), options)), isConditional, options);
  }

  /** A statement that Cassandra has prepared. */
  private final class Forwarded implements Prepared {
    private final ForwardedStatement statement;
    private final String text;
    private final UUID schemaVersion;
    private final List<Result.Column> variables;
    private final List<Result.Column> resultColumns;
    private final List<Integer> partitionKeyPositions;

    Forwarded(ForwardedStatement statement, ClusterSchema snapshot) {
      this.statement = statement;
      text = statement.qualified();
      schemaVersion = snapshot.schema().version();
      PreparedStatement prepared = preparedFor(snapshot);
      variables = columns(prepared.getVariableDefinitions());
      resultColumns = columns(prepared.getResultSetDefinitions());
      partitionKeyPositions = prepared.getPartitionKeyIndices();
    }

    @Override
    public List<Result.Column> variables() {
      return variables;
    }

    @Override
    public List<Result.Column> resultColumns() {
      return resultColumns;
    }

    @Override
    public List<Integer> partitionKeyPositions() {
      return partitionKeyPositions;
    }

    @Override
    public boolean isStale() {
      ClusterSchema snapshot = catalog.current();
      try {
        return !fits(snapshot)
            || !columns(preparedFor(snapshot).getResultSetDefinitions()).equals(resultColumns);
      } catch (RequestException e) {
        return e.kind() == RequestException.Kind.INVALID;
      }
    }

    @Override
    public Result execute(Arguments arguments, Permissions permissions, QueryOptions options) {
      ClusterSchema snapshot = catalog.current();
      return run(statement, bind(arguments, permissions, snapshot), snapshot, options);
    }

    BoundStatement bind(Arguments arguments, Permissions permissions, ClusterSchema snapshot) {
      statement.authorize(permissions, snapshot);
      if (!fits(snapshot)) {
        throw RequestException.invalid("This statement's table has changed; prepare it again");
      }
      Arguments ordered = arguments.inOrderOf(variables);
      BoundStatementBuilder bound = preparedFor(snapshot).boundStatementBuilder();
      for (int i = 0; i < variables.size(); i++) {
        if (!ordered.isUnset(i)) {
          bound = bound.setBytesUnsafe(i, DriverValues.toSend(ordered.values().get(i)));
        }
      }
      return bound.build();
    }

    private boolean fits(ClusterSchema snapshot) {
      return snapshot.schema().version().equals(schemaVersion)
          || (!statement.isLocal(snapshot)
              && columns(preparedFor(snapshot).getVariableDefinitions()).equals(variables));
    }

    /** The driver would go on reading results by the columns that a text first had. */
    private PreparedStatement preparedFor(ClusterSchema snapshot) {
      return cluster.prepare(text + " /* " + snapshot.schema().version() + " */");
    }
  }

  private Result run(
      ForwardedStatement statement,
      Statement<?> plain,
      ClusterSchema snapshot,
      QueryOptions options) {
    if (statement.parsed() instanceof SchemaChange change) {
      Schema before = snapshot.schema();
      boolean changed =
          !catalog.run(statement.qualified()).schema().version().equals(before.version());
      return changed ? Result.SchemaChanged.of(change, before) : Result.DONE;
    }
    Statement<?> request =
        withOptions(plain, options).setIdempotent(statement.parsed() instanceof Select);
    if (statement.parsed() instanceof dev.heirloom.cql.parse.Statement.Truncate) {
      request = request.setTimeout(DriverSetup.SCHEMA_LIMIT);
    }
    RowWeight weight = statement.pagedTable(snapshot.schema()).map(snapshot::weight).orElse(null);
    int limit = options.pageSize() > 0 ? options.pageSize() : ClusterSession.PAGE_SIZE;
    Pages pages =
        new Pages(cluster, request, statement.cannotBePaged() ? Integer.MAX_VALUE : limit, weight);
    return answer(pages, statement.isConditional(), options);
  }

  private static Statement<?> withOptions(Statement<?> request, QueryOptions options) {
    return request
        .setConsistencyLevel(DriverValues.level(options.consistency()))
        .setSerialConsistencyLevel(DriverValues.level(options.serialConsistency()))
        .setQueryTimestamp(options.timestamp().orElse(Statement.NO_DEFAULT_TIMESTAMP))
        .setPagingState(DriverValues.toSend(options.pagingState()));
  }

  /** A client that pages gets Cassandra's pages, which may be shorter than it asked for. */
  private Result answer(Pages pages, boolean isConditional, QueryOptions options) {
    AsyncResultSet first;
    try {
      first = pages.current();
    } catch (RequestException e) {
      throw BatchWriter.withAdvice(
          isConditional ? DriverErrors.ofConditional(e, options.consistency()) : e);
    }
    List<Result.Column> columns = columns(first.getColumnDefinitions());
    if (columns.isEmpty()) {
      return Result.DONE;
    }
    if (options.pageSize() <= 0) {
      return new Result.Rows(columns, pages.map(ForwardingEngine::values));
    }
    ByteBuffer state = first.getExecutionInfo().getPagingState();
    return new Result.Rows(
        columns,
        Cursor.over(first.currentPage()).map(ForwardingEngine::values),
        () -> state == null ? null : Bytes.wrap(state));
  }

  private List<Result.Column> columns(ColumnDefinitions definitions) {
    List<Result.Column> columns = new ArrayList<>();
    for (ColumnDefinition column : definitions) {
      String keyspace = column.getKeyspace().asInternal();
      String table = column.getTable().asInternal();
      String name = column.getName().asInternal();
      DataType type = DriverValues.typeOf(column.getType());
      if (type instanceof CollectionType collection && isFrozen(keyspace, table, name)) {
        type = new CollectionType(collection.kind(), collection.parameters(), true);
      }
      columns.add(new Result.Column(keyspace, table, name, type));
    }
    return columns;
  }

  /** Cassandra's results do not say, and Thrift sends a frozen collection in another form. */
  private boolean isFrozen(String keyspace, String table, String column) {
    return catalog
        .schema()
        .findTable(keyspace, table)
        .map(found -> found.columns().get(Bytes.ofUtf8(column)))
        .filter(spec -> spec.type() instanceof CollectionType collection && collection.frozen())
        .isPresent();
  }

  private static List<@Nullable Bytes> values(Row row) {
    List<@Nullable Bytes> values = new ArrayList<>(row.size());
    for (int i = 0; i < row.size(); i++) {
      values.add(DriverValues.bytesAt(row, i));
    }
    return values;
  }
}
