package dev.heirloom.store.gateway;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.store.SchemaJson;
import java.util.Map;
import java.util.Optional;

/**
 * A family's settings among its table's options. Its whole Thrift definition is kept in the table's
 * comment, which changes atomically with the table and needs no keyspace of Heirloom's own.
 */
final class TableSettings {
  /** Stored in users' clusters, so frozen. */
  private static final String MARK = "heirloom:";

  private TableSettings() {}

  /** From a row of {@code system_schema.tables}. */
  static TableOptions read(Row table) {
    return new TableOptions(
        Backend.textAt(table, "comment"),
        table.getInt("gc_grace_seconds"),
        table.getInt("default_time_to_live"),
        Map.of());
  }

  /** What follows WITH in a statement that creates or alters the family's table. */
  static String cql(Table table) {
    return "comment = %s AND gc_grace_seconds = %s AND default_time_to_live = %s"
        .formatted(
            Cql.literal(MARK + SchemaJson.write(table)),
            table.options().gcGraceSeconds(),
            table.options().defaultTtl());
  }

  /** The definition that a gateway last gave this table, if any. */
  static Optional<Table> definitionIn(StoredTable stored) {
    String comment = stored.options().comment();
    if (!comment.startsWith(MARK)) {
      return Optional.empty();
    }
    return Optional.of(SchemaJson.read(comment.substring(MARK.length()), Table.class));
  }
}
