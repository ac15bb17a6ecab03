package dev.heirloom.gateway;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.store.SchemaJson;
import java.util.Optional;

/**
 * Keeps a family's whole Thrift definition in its table's comment, which changes atomically with
 * the table and needs no keyspace of Heirloom's own.
 */
final class DefinitionComment {
  /** Stored in users' clusters, so frozen. */
  static final String MARK = "heirloom:";

  private DefinitionComment() {}

  /** An assignment to follow WITH. */
  static String assignment(Table table) {
    return "comment = " + CqlBuilder.literal(MARK + SchemaJson.write(table));
  }

  static boolean isOn(StoredTable stored) {
    return stored.options().comment().startsWith(MARK);
  }

  /** The definition that a gateway last gave this table, unless there is none or it is damaged. */
  static Optional<Table> read(StoredTable stored) {
    if (!isOn(stored)) {
      return Optional.empty();
    }
    try {
      Table defined =
          SchemaJson.read(stored.options().comment().substring(MARK.length()), Table.class);
      return Optional.of(asNowStored(defined, stored));
    } catch (RuntimeException e) {
      // One table's comment must not keep all the others from being served.
      return Optional.empty();
    }
  }

  /** The table may have been restored under another name, or altered through CQL. */
  private static Table asNowStored(Table defined, StoredTable stored) {
    return new Table(
        stored.id(),
        stored.keyspace(),
        stored.name(),
        requireNonNull(defined.layout()),
        requireNonNull(defined.keyType()),
        requireNonNull(defined.comparator()),
        requireNonNull(defined.valueType()),
        defined.columns(),
        defined.indexes(),
        new TableOptions(
            defined.options().comment(),
            stored.options().gcGraceSeconds(),
            stored.options().defaultTtl(),
            defined.options().tuning()));
  }
}
