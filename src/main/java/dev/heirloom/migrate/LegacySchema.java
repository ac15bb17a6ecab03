package dev.heirloom.migrate;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonParser;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.gateway.ClusterSurvey.Compaction;
import dev.heirloom.model.Schema;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.Bytes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What Thrift's definitions leave out, read from a server's system tables. */
public final class LegacySchema {
  private record Name(String keyspace, String table) {}

  private final HeirloomClient client;
  private final String release;

  /** Each table's {@code flags}, or before 3.0 its {@code is_dense}. */
  private final Map<Name, Bytes> flags = new HashMap<>();

  private final Map<Name, String> comments = new HashMap<>();

  public LegacySchema(HeirloomClient client) {
    this.client = client;
    release = text(select("release_version FROM system.local").get(0), 0);
    // All columns, since 1.2 and early 2.0 have no is_dense.
    for (CqlRow row :
        select(
            isBefore3() ? "* FROM system.schema_columnfamilies" : "* FROM system_schema.tables")) {
      Name name =
          new Name(
              field(row, "keyspace_name").toUtf8(),
              field(row, isBefore3() ? "columnfamily_name" : "table_name").toUtf8());
      flags.put(name, field(row, isBefore3() ? "is_dense" : "flags"));
      comments.put(name, field(row, "comment").toUtf8());
    }
  }

  public String release() {
    return release;
  }

  /** From 3.0 on, a family stays as it was made, whatever columns it declares later. */
  public boolean isDense(CfDef family) {
    Bytes its = flags.getOrDefault(new Name(family.getKeyspace(), family.getName()), Bytes.EMPTY);
    if (its.isEmpty() || (isBefore3() && "Super".equals(family.getColumn_type()))) {
      // It has no is_dense, or one that 3.11 will not heed. Cassandra judges it the same way.
      return FamilyDefinition.columnsOf(family).isEmpty();
    }
    return isBefore3() ? its.get(0) != 0 : its.toUtf8().contains("dense");
  }

  public String comment(String keyspace, String table) {
    return comments.getOrDefault(new Name(keyspace, table), "");
  }

  /** The CQL3 tables of a keyspace, which its Thrift definition does not list. */
  public List<String> hiddenFromThrift(KsDef keyspace) {
    Set<String> listed = keyspace.getCf_defs().stream().map(CfDef::getName).collect(toSet());
    return flags.keySet().stream()
        .filter(name -> name.keyspace.equals(keyspace.getName()) && !listed.contains(name.table))
        .map(Name::table)
        .sorted()
        .toList();
  }

  /** Those of users' families, CQL3 tables and views. */
  public List<Compaction> compactions() {
    if (isBefore3()) {
      return compactions(
              "TABLE",
              "columnfamily_name, compaction_strategy_class FROM system.schema_columnfamilies")
          .toList();
    }
    return Stream.concat(
            compactions("TABLE", "table_name, toJson(compaction) FROM system_schema.tables"),
            compactions(
                "MATERIALIZED VIEW", "view_name, toJson(compaction) FROM system_schema.views"))
        .toList();
  }

  private Stream<Compaction> compactions(String kind, String query) {
    return select("keyspace_name, " + query).stream()
        .filter(row -> !Schema.isCassandrasOwn(text(row, 0)))
        .map(row -> new Compaction(kind, text(row, 0), text(row, 1), strategy(text(row, 2))));
  }

  private String strategy(String compaction) {
    return isBefore3()
        ? compaction
        : JsonParser.parseString(compaction).getAsJsonObject().get("class").getAsString();
  }

  private boolean isBefore3() {
    return release.matches("[012]\\..*");
  }

  private List<CqlRow> select(String query) {
    Bytes text = Bytes.ofUtf8("SELECT " + query);
    return client
        .call(t -> t.execute_cql3_query(text.toBuffer(), Compression.NONE, ConsistencyLevel.ONE))
        .getRows();
  }

  private static String text(CqlRow row, int index) {
    return valueOf(row.getColumns().get(index)).toUtf8();
  }

  /** Empty if the row has no such column. */
  private static Bytes field(CqlRow row, String name) {
    return row.getColumns().stream()
        .filter(column -> Bytes.wrap(column.getName()).toUtf8().equals(name))
        .map(LegacySchema::valueOf)
        .findAny()
        .orElse(Bytes.EMPTY);
  }

  private static Bytes valueOf(Column column) {
    return column.isSetValue() ? Bytes.wrap(column.getValue()) : Bytes.EMPTY;
  }
}
