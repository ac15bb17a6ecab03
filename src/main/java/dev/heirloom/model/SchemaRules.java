package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.model.Schema.LONGEST_NAME;

import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The rules that a schema keeps, however it was defined. */
final class SchemaRules {
  private static final Pattern NAME = Pattern.compile("\\w{1," + LONGEST_NAME + "}");

  private static final int MOST_FIELDS = 4_096;

  private SchemaRules() {}

  static void checkModifiable(String keyspace) {
    if (Schema.isSystemKeyspace(keyspace)) {
      throw invalid(keyspace + " keyspace is not user-modifiable");
    }
  }

  static void checkNewKeyspace(String name, Set<String> existing) {
    checkModifiable(name);
    if (name.equals(Schema.SYSTEM_SCHEMA)) {
      throw invalid(name + " keyspace is not user-modifiable");
    }
    checkName("Keyspace", name);
    for (String other : existing) {
      if (other.equalsIgnoreCase(name)) {
        throw invalid(
            "Keyspace names must be case-insensitively unique (\"%s\" conflicts with \"%s\")"
                .formatted(name, other));
      }
    }
  }

  static void checkNewTable(Table table, Keyspace keyspace) {
    checkName("ColumnFamily", table.name());
    if (keyspace.tables().containsKey(table.name())) {
      throw RequestException.alreadyExists(
          keyspace.name(),
          table.name(),
          "Cannot add already existing table \"%s\" to keyspace \"%s\""
              .formatted(table.name(), keyspace.name()));
    }
    checkTable(table, keyspace);
  }

  static void checkAlteredTable(Table old, Table table, Keyspace keyspace) {
    if (!old.id().equals(table.id()) || old.layout() != table.layout()) {
      throw invalid("Table " + table + " was replaced, or cannot change its kind");
    }
    if (old.isCounter() != table.isCounter()) {
      throw invalid("Table " + table + " cannot change between counters and other values");
    }
    checkTable(table, keyspace);
  }

  static void checkType(UserType type) {
    Set<String> names = new HashSet<>();
    for (String field : type.fieldNames()) {
      if (!names.add(field)) {
        throw invalid("Duplicate field name " + field + " in type " + type.name());
      }
    }
    if (names.size() > MOST_FIELDS) {
      throw invalid("A user type may have at most " + MOST_FIELDS + " fields");
    }
    if (type.fieldTypes().contains(ScalarType.COUNTER)) {
      throw invalid("A user type cannot contain counters");
    }
    UserTypes.checkStorable(List.of(type));
  }

  /** A new field would lengthen every partition key that is written, and so hide the old rows. */
  static void checkAlteredType(UserType old, UserType type, Keyspace keyspace) {
    if (type.fieldTypes().stream().anyMatch(field -> UserTypes.uses(field, old))) {
      throw invalid(
          "Cannot change type " + type.name() + " as this would create a circular reference");
    }
    for (Table table : keyspace.tables().values()) {
      if (type.parts().size() > old.parts().size() && UserTypes.uses(table.keyType(), old)) {
        throw invalid(
            "Cannot add new field to %s as the type is being used in partition key by table %s"
                .formatted(type.name(), table));
      }
    }
  }

  static void checkUnused(UserType type, Keyspace rest) {
    String refusal =
        "Cannot drop user type %s.%s as it is still used by ".formatted(rest.name(), type.name());
    for (UserType other : rest.types().values()) {
      if (UserTypes.uses(other, type)) {
        throw invalid(refusal + "user type " + other.name());
      }
    }
    for (Table table : rest.tables().values()) {
      if (table.columns().values().stream().anyMatch(each -> UserTypes.uses(each.type(), type))) {
        throw invalid(refusal + "table " + table);
      }
    }
  }

  private static void checkTable(Table table, Keyspace keyspace) {
    UserTypes.checkStorable(table.allTypes());
    if (table.nameTypes().contains(ScalarType.COUNTER)) {
      throw invalid("CounterColumnType is not a valid comparator");
    }
    if (table.keyType() == ScalarType.COUNTER) {
      throw invalid("CounterColumnType is not a valid key validator");
    }
    for (ColumnSpec column : table.columns().values()) {
      if (!column.role().isKey() && (column.type() == ScalarType.COUNTER) != table.isCounter()) {
        throw invalid(
            (table.isCounter()
                    ? "Cannot add a non counter column (%s) in a counter column family"
                    : "Cannot add a counter column (%s) in a non counter column family")
                .formatted(column.name().toUtf8()));
      }
    }
    table.options().check();
    checkIndexNames(table, keyspace);
  }

  private static void checkName(String what, String name) {
    if (!NAME.matcher(name).matches()) {
      throw invalid(
          what
              + " name must not be empty, more than "
              + LONGEST_NAME
              + " characters long, or contain non-alphanumeric-underscore characters (got \""
              + name
              + "\")");
    }
  }

  private static void checkIndexNames(Table table, Keyspace keyspace) {
    Set<String> names = new HashSet<>();
    for (Table each : keyspace.withTable(table).tables().values()) {
      for (Index index : each.indexes()) {
        if (!index.name().matches("\\w+")) {
          throw invalid("Illegal index name " + index.name());
        }
        if (!names.add(index.name())) {
          throw invalid("Duplicate index name " + index.name());
        }
      }
    }
  }
}
