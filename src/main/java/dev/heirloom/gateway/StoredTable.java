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
 * @param copyColumns the static columns that a gateway added for indexes, which are not among the
 *     others
 * @param indexes by the column that each covers
 */
record StoredTable(
    UUID id,
    String keyspace,
    String name,
    Set<String> flags,
    List<StoredColumn> columns,
    List<StoredColumn> copyColumns,
    Map<StoredColumn, StoredIndex> indexes,
    TableOptions options) {

  /** How the name of each of the {@link #copyColumns} starts. It is stored in users' clusters. */
  static final String COPY_PREFIX = "heirloom_index_";

  /**
   * An index as Cassandra has it.
   *
   * @param isKeys whether it is of the kind that compact tables get, which 5.0 does not fully
   *     support
   */
  record StoredIndex(String name, boolean isKeys) {}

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
    return !isDense() && !isSuper() && !flags.contains("compound");
  }

  /** Whether its clustering columns are the components of a composite name. */
  boolean splitsNames() {
    return columns(Role.CLUSTERING).size() > 1 || (isDense() && flags.contains("compound"));
  }

  /** Which session reaches all its cells. Unless either does, it can be served on 3.11 alone. */
  CqlBuilder.View view() {
    if (isSuper()) {
      return CqlBuilder.View.COMPACT;
    }
    return isStaticCompact() ? CqlBuilder.View.NON_COMPACT : CqlBuilder.View.EITHER;
  }

  /** Whether Cassandra itself made it as a super family, which keeps each super column in a map. */
  boolean isSuper() {
    return flags.contains("super");
  }
}
