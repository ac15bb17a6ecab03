package dev.heirloom.gateway;

import static dev.heirloom.model.RequestException.invalid;

import com.google.gson.JsonParser;
import dev.heirloom.model.Table;
import dev.heirloom.store.SchemaCodec;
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
    return "comment = " + CqlBuilder.literal(MARK + SchemaCodec.encodeTable(table));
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
      String json = stored.options().comment().substring(MARK.length());
      Table defined = SchemaCodec.decodeTable(JsonParser.parseString(json).getAsJsonObject());
      return Optional.of(asNowStored(defined, stored));
    } catch (SchemaCodec.NewerVersionException e) {
      // Guessing at such a table's definition could misplace its cells.
      throw invalid("Cannot serve " + stored.cql() + ": " + e.getMessage());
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
        defined.layout(),
        defined.keyType(),
        defined.comparator(),
        defined.valueType(),
        defined.columns(),
        defined.indexes(),
        defined
            .options()
            .with(
                defined.options().comment(),
                stored.options().gcGraceSeconds(),
                stored.options().defaultTtl()));
  }
}
