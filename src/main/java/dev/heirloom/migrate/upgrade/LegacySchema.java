package dev.heirloom.migrate.upgrade;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonParser;
import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.gateway.ClusterSurvey.Compaction;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.model.Schema;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Thrift's definitions leave out, read from a server's system tables. */
final class LegacySchema {
  private record Name(String keyspace, String table) {}

  private final CqlSession cql;

  /** Each table's row in the schema. */
  private final Map<Name, Map<String, Bytes>> tables = new LinkedHashMap<>();

  LegacySchema(HeirloomClient client) {
    cql = new CqlSession(client);
    if (cql.release().isEmpty()) {
      throw new MoveException("this server is older than Cassandra 1.2; upgrade it to 1.2 first");
    }
    // All columns, since 1.2 and early 2.0 have no is_dense.
    for (Map<String, Bytes> row :
        select(
            cql.isBefore3()
                ? "* FROM system.schema_columnfamilies"
                : "* FROM system_schema.tables")) {
      tables.put(
          new Name(
              text(row, "keyspace_name"),
              text(row, cql.isBefore3() ? "columnfamily_name" : "table_name")),
          row);
    }
  }

  String release() {
    return cql.release();
  }

  /** From 3.0 on, a family stays as it was made, whatever columns it declares later. */
  boolean isDense(CfDef family) {
    Map<String, Bytes> row = rowOf(family.getKeyspace(), family.getName());
    if (!cql.isBefore3()) {
      return text(row, "flags").contains("dense");
    }
    Bytes isDense = row.getOrDefault("is_dense", Bytes.EMPTY);
    // Where is_dense is missing, and for any super family, 3.x will go by the declared columns.
    if (isDense.isEmpty() || "Super".equals(family.getColumn_type())) {
      return FamilyDefinition.columnsOf(family).isEmpty();
    }
    return isDense.get(0) != 0;
  }

  String comment(String keyspace, String table) {
    return text(rowOf(keyspace, table), "comment");
  }

  /** The CQL3 tables of a keyspace, which its Thrift definition does not list. */
  List<String> hiddenFromThrift(KsDef keyspace) {
    Set<String> listed = keyspace.getCf_defs().stream().map(CfDef::getName).collect(toSet());
    return tables.keySet().stream()
        .filter(name -> name.keyspace.equals(keyspace.getName()) && !listed.contains(name.table))
        .map(Name::table)
        .sorted()
        .toList();
  }

  /** The compaction strategies of users' families, CQL3 tables and views. */
  List<Compaction> compactions() {
    Stream<Compaction> all =
        cql.isBefore3()
            ? tables.entrySet().stream()
                .map(
                    table ->
                        new Compaction(
                            "TABLE",
                            table.getKey().keyspace,
                            table.getKey().table,
                            text(table.getValue(), "compaction_strategy_class")))
            : Stream.concat(
                compactionsIn("tables", "table_name", "TABLE"),
                compactionsIn("views", "view_name", "MATERIALIZED VIEW"));
    return all.filter(compaction -> !Schema.isCassandrasOwn(compaction.keyspace())).toList();
  }

  private Stream<Compaction> compactionsIn(String schemaTable, String nameColumn, String kind) {
    return select(
            "keyspace_name, %s, toJson(compaction) AS settings FROM system_schema.%s"
                .formatted(nameColumn, schemaTable))
        .stream()
        .map(
            row ->
                new Compaction(
                    kind,
                    text(row, "keyspace_name"),
                    text(row, nameColumn),
                    JsonParser.parseString(text(row, "settings"))
                        .getAsJsonObject()
                        .get("class")
                        .getAsString()));
  }

  private Map<String, Bytes> rowOf(String keyspace, String table) {
    return tables.getOrDefault(new Name(keyspace, table), Map.of());
  }

  /** Each row's values by their columns' names, without the nulls. */
  private List<Map<String, Bytes>> select(String query) {
    CqlSession.Answer answer = cql.query("SELECT " + query);
    List<Map<String, Bytes>> rows = new ArrayList<>();
    for (List<@Nullable Bytes> values : answer.rows()) {
      Map<String, Bytes> row = new HashMap<>();
      for (int i = 0; i < values.size(); i++) {
        Bytes value = values.get(i);
        if (value != null) {
          row.put(answer.names().get(i), value);
        }
      }
      rows.add(row);
    }
    return rows;
  }

  private static String text(Map<String, Bytes> row, String column) {
    return row.getOrDefault(column, Bytes.EMPTY).toUtf8();
  }
}
