package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.model.Schema.LONGEST_NAME;

import dev.heirloom.type.ScalarType;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** The rules that a schema keeps, however it was defined. */
final class SchemaRules {
  private static final Pattern NAME = Pattern.compile("\\w{1," + LONGEST_NAME + "}");

  private SchemaRules() {}

  static void checkModifiable(String keyspace) {
    if (Schema.isSystemKeyspace(keyspace)) {
      throw invalid(keyspace + " keyspace is not user-modifiable");
    }
  }

  static void checkNewKeyspace(String name, Set<String> existing) {
    checkModifiable(name);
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
      throw invalid(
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

  private static void checkTable(Table table, Keyspace keyspace) {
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
