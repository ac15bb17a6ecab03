package dev.heirloom.gateway;

import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.TableOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * A table as Cassandra's {@code system_schema} describes it. The driver's own metadata will not do,
 * since it hides columns of compact tables.
 *
 * @param columns those of the primary key are in their order
 * @param indexes each one's name, by the column that it covers
 */
record StoredTable(
    UUID id,
    String keyspace,
    String name,
    Set<String> flags,
    List<StoredColumn> columns,
    Map<StoredColumn, String> indexes,
    TableOptions options) {

  static String cql(String keyspace, String name) {
    return CqlBuilder.identifier(keyspace) + "." + CqlBuilder.identifier(name);
  }

  String cql() {
    return cql(keyspace, name);
  }

  List<StoredColumn> columns(Role role) {
    return columns.stream().filter(column -> column.role() == role).toList();
  }

  /** Whether it is compact, with one CQL row for each cell. */
  boolean isDense() {
    return flags.contains("dense");
  }

  /** Whether it is compact, and shows CQL its declared columns alone. */
  boolean isStaticCompact() {
    return !isDense() && !flags.contains("compound");
  }

  /** Whether its clustering columns are the components of a composite name. */
  boolean splitsNames() {
    return columns(Role.CLUSTERING).size() > 1 || (isDense() && flags.contains("compound"));
  }

  boolean isSuper() {
    return flags.contains("super");
  }
}
