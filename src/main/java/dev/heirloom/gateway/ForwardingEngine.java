package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.QueryEngine.Caller;
import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.cql.parse.Select;
import dev.heirloom.cql.parse.Statement;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Has Cassandra run CQL.
 *
 * @param local answers USE, and queries of the system tables that Cassandra 2.2 had
 */
record ForwardingEngine(ClusterSession cluster, GatewayCatalog catalog, QueryEngine local)
    implements QueryEngine {

  @Override
  public Result execute(String text, Caller caller, Consistency consistency) {
    Statement parsed = CqlParser.parse(text, caller.keyspace());
    if (isLocal(parsed)) {
      return local.execute(text, caller, consistency);
    }
    ForwardedStatement statement = new ForwardedStatement(text, parsed, caller.keyspace());
    ClusterSchema snapshot = authorize(statement, caller.permissions());
    return run(statement, statement.request(snapshot.schema()), snapshot, consistency);
  }

  @Override
  public Prepared prepare(String text, Caller caller) {
    Statement parsed = CqlParser.parse(text, caller.keyspace());
    if (isLocal(parsed)) {
      return local.prepare(text, caller);
    }
    ForwardedStatement statement = new ForwardedStatement(text, parsed, caller.keyspace());
    Schema schema = authorize(statement, caller.permissions()).schema();
    PreparedStatement prepared = cluster.prepare(statement.request(schema));
    List<Result.Column> variables = columns(prepared.getVariableDefinitions());
    return new Prepared() {
      @Override
      public List<Result.Column> variables() {
        return variables;
      }

      @Override
      public Result execute(
          List<@Nullable Bytes> values, Permissions permissions, Consistency consistency) {
        ClusterSchema snapshot = authorize(statement, permissions);
        if (values.size() != variables.size()) {
          throw RequestException.invalid(
              "there were %d markers(?) in CQL but %d bound variables"
                  .formatted(variables.size(), values.size()));
        }
        BoundStatementBuilder bound = prepared.boundStatementBuilder();
        for (int i = 0; i < values.size(); i++) {
          bound = bound.setBytesUnsafe(i, DriverValues.toSend(values.get(i)));
        }
        return run(statement, bound.build(), snapshot, consistency);
      }
    };
  }

  private static boolean isLocal(Statement statement) {
    return statement instanceof Statement.Use
        || (statement instanceof Select select && select.table().isSystemView());
  }

  private ClusterSchema authorize(ForwardedStatement statement, Permissions permissions) {
    ClusterSchema snapshot = catalog.current();
    statement.authorize(permissions, snapshot);
    return snapshot;
  }

  private Result run(
      ForwardedStatement statement,
      com.datastax.oss.driver.api.core.cql.Statement<?> request,
      ClusterSchema snapshot,
      Consistency consistency) {
    if (statement.parsed() instanceof SchemaChange) {
      catalog.alter(List.of(request));
      return Result.SCHEMA_CHANGED;
    }
    var atLevel = request.setConsistencyLevel(DriverValues.level(consistency));
    Optional<RowWeight> weight = statement.pagedTable(snapshot.schema()).map(snapshot::weight);
    Pages pages =
        weight.isPresent()
            ? new Pages(cluster, atLevel, Integer.MAX_VALUE, weight.get())
            : new Pages(cluster, atLevel);
    return pages.columns().size() == 0
        ? Result.DONE
        : new Result.Rows(columns(pages.columns()), pages.map(ForwardingEngine::values));
  }

  private static List<Result.Column> columns(ColumnDefinitions definitions) {
    List<Result.Column> columns = new ArrayList<>();
    for (ColumnDefinition column : definitions) {
      columns.add(
          new Result.Column(column.getName().asInternal(), DriverValues.typeOf(column.getType())));
    }
    return columns;
  }

  private static List<@Nullable Bytes> values(Row row) {
    List<@Nullable Bytes> values = new ArrayList<>(row.size());
    for (int i = 0; i < row.size(); i++) {
      values.add(DriverValues.bytesAt(row, i));
    }
    return values;
  }
}
