package dev.heirloom.move;

import static java.util.stream.Collectors.toSet;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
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

/** What Thrift's definitions leave out, read from a server's system tables. */
final class SystemTables {
  private record Name(String keyspace, String table) {}

  private final String release;

  /** Each table's {@code flags}, or before 3.0 its {@code is_dense}. */
  private final Map<Name, Bytes> flags = new HashMap<>();

  SystemTables(HeirloomClient client) {
    release = field(select(client, "release_version FROM system.local").get(0), 0).toUtf8();
    String query =
        isBefore3()
            ? "keyspace_name, columnfamily_name, is_dense FROM system.schema_columnfamilies"
            : "keyspace_name, table_name, flags FROM system_schema.tables";
    for (CqlRow row : select(client, query)) {
      flags.put(new Name(field(row, 0).toUtf8(), field(row, 1).toUtf8()), field(row, 2));
    }
  }

  String release() {
    return release;
  }

  private boolean isBefore3() {
    return release.matches("[012]\\..*");
  }

  /** From 3.0 on, a family stays as it was made, whatever columns it declares later. */
  boolean isDense(CfDef family) {
    Bytes its = flags.getOrDefault(new Name(family.getKeyspace(), family.getName()), Bytes.EMPTY);
    if (its.isEmpty()) {
      // It is older than is_dense, and Cassandra judges it the same way.
      return FamilyDefinition.columnsOf(family).isEmpty();
    }
    return isBefore3() ? its.get(0) != 0 : its.toUtf8().contains("dense");
  }

  /** The CQL3 tables of a keyspace, which its Thrift definition does not list. */
  List<String> hiddenFromThrift(KsDef keyspace) {
    Set<String> listed = keyspace.getCf_defs().stream().map(CfDef::getName).collect(toSet());
    return flags.keySet().stream()
        .filter(name -> name.keyspace.equals(keyspace.getName()) && !listed.contains(name.table))
        .map(Name::table)
        .sorted()
        .toList();
  }

  private static List<CqlRow> select(HeirloomClient client, String query) {
    Bytes text = Bytes.ofUtf8("SELECT " + query);
    return client
        .call(t -> t.execute_cql3_query(text.toBuffer(), Compression.NONE, ConsistencyLevel.ONE))
        .getRows();
  }

  private static Bytes field(CqlRow row, int index) {
    Column column = row.getColumns().get(index);
    return column.isSetValue() ? Bytes.wrap(column.getValue()) : Bytes.EMPTY;
  }
}
