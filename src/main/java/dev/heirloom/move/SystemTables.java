package dev.heirloom.move;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.Bytes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What Thrift's definitions leave out, read from a server's system tables. */
final class SystemTables {
  private record Table(String keyspace, String name, boolean isDense) {}

  private final String release;
  private final Set<Table> tables = new HashSet<>();

  SystemTables(HeirloomClient client) {
    release = field(select(client, "release_version FROM system.local").get(0), 0).toUtf8();
    String query =
        isBefore3()
            ? "keyspace_name, columnfamily_name, is_dense FROM system.schema_columnfamilies"
            : "keyspace_name, table_name, flags FROM system_schema.tables";
    for (CqlRow row : select(client, query)) {
      Bytes flags = field(row, 2);
      boolean isDense =
          isBefore3() ? !flags.isEmpty() && flags.get(0) != 0 : flags.toUtf8().contains("dense");
      tables.add(new Table(field(row, 0).toUtf8(), field(row, 1).toUtf8(), isDense));
    }
  }

  String release() {
    return release;
  }

  boolean isBefore3() {
    return release.matches("[012]\\..*");
  }

  /** A family that declared no columns when it was made stays dense if it declares some later. */
  boolean isDense(CfDef family) {
    return tables.contains(new Table(family.getKeyspace(), family.getName(), true));
  }

  /** The CQL3 tables of a keyspace, which its Thrift definition does not list. */
  List<String> hiddenFromThrift(KsDef keyspace) {
    List<String> listed = keyspace.getCf_defs().stream().map(CfDef::getName).toList();
    return tables.stream()
        .filter(table -> table.keyspace.equals(keyspace.getName()) && !listed.contains(table.name))
        .map(Table::name)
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
