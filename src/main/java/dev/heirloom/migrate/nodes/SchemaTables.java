package dev.heirloom.migrate.nodes;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.UserType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The schema that nodes stored. A definition that Heirloom cannot take throws {@link
 * InvalidValueException} or {@link RequestException}, and leaves the others usable.
 */
interface SchemaTables {
  /** Nodes that were upgraded to 3.0 leave their older schema tables empty. */
  static SchemaTables read(List<NodeFolder> nodes, boolean hasUnfrozenTypes, Findings findings) {
    SchemaTables since3 = new SystemSchemaTables(nodes, hasUnfrozenTypes, findings);
    return since3.keyspaces().isEmpty() ? new LegacySchemaTables(nodes, findings) : since3;
  }

  /** A row for each keyspace. */
  List<SystemRow> keyspaces();

  /** A row for each table. */
  List<SystemRow> tables();

  Replication replication(SystemRow keyspace);

  /** A row for each user-defined type. */
  List<SystemRow> types();

  DataType parseType(String spelling, Keyspace keyspace);

  UUID idOf(SystemRow table);

  TableDraft draft(SystemRow table, Keyspace keyspace);

  /** Such as "view by_age": what a keyspace has that Heirloom refuses. */
  List<String> unsupported(String keyspace);

  /** Adds a keyspace's types, each after those that it uses, and reports any that are left over. */
  default Keyspace withTypes(Keyspace bare, Findings findings) {
    Keyspace keyspace = bare;
    Map<String, String> failures = new TreeMap<>();
    for (int known = -1; known < keyspace.types().size(); ) {
      known = keyspace.types().size();
      failures.clear();
      for (SystemRow row : types()) {
        try {
          if (row.key().toUtf8().equals(bare.name())) {
            keyspace = keyspace.withType(userType(row, keyspace));
          }
        } catch (InvalidValueException | RequestException e) {
          failures.put(row.tableName().toString(), String.valueOf(e.getMessage()));
        }
      }
    }
    failures.forEach((type, why) -> findings.problem("Left out type %s: %s".formatted(type, why)));
    return keyspace;
  }

  private UserType userType(SystemRow row, Keyspace keyspace) {
    List<String> names = row.texts("field_names");
    List<DataType> types =
        row.texts("field_types").stream().map(spelling -> parseType(spelling, keyspace)).toList();
    if (names.size() != types.size()) {
      throw new InvalidValueException("its fields and their types differ in number");
    }
    return new UserType(keyspace.name(), row.lastName(), names, types, true);
  }

  static Map<TableName, List<SystemRow>> byTable(List<SystemRow> rows) {
    return rows.stream().collect(Collectors.groupingBy(SystemRow::tableName));
  }

  /** The rows of a keyspace, each as the word for its kind and its own name. */
  static Stream<String> named(String kind, List<SystemRow> rows, String keyspace) {
    return rows.stream()
        .filter(row -> row.key().toUtf8().equals(keyspace))
        .map(row -> kind + " " + row.lastName());
  }
}
