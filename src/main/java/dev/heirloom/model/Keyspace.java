package dev.heirloom.model;

import static java.util.Comparator.comparing;

import dev.heirloom.type.DataType;
import dev.heirloom.type.UserType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A keyspace with its tables and its user-defined types, each in the order of their names.
 *
 * @param durableWrites stored and echoed; the embedded store makes every write durable
 * @param types in their frozen form
 */
public record Keyspace(
    String name,
    Replication replication,
    boolean durableWrites,
    Map<String, Table> tables,
    Map<String, UserType> types) {

  public Keyspace {
    tables = Collections.unmodifiableMap(new TreeMap<>(tables));
    types = Collections.unmodifiableMap(new TreeMap<>(types));
  }

  /** A keyspace without user types. */
  public Keyspace(
      String name, Replication replication, boolean durableWrites, Map<String, Table> tables) {
    this(name, replication, durableWrites, tables, Map.of());
  }

  /** A durable keyspace with no tables yet. */
  public Keyspace(String name, Replication replication) {
    this(name, replication, true, Map.of());
  }

  /** The same keyspace with these tables in place of its own. */
  public Keyspace withTables(Map<String, Table> newTables) {
    return new Keyspace(name, replication, durableWrites, newTables, types);
  }

  /** Adds the table, or replaces the one of its name. */
  public Keyspace withTable(Table table) {
    Map<String, Table> changed = new TreeMap<>(tables);
    changed.put(table.name(), table);
    return withTables(changed);
  }

  /** Adds the type, or replaces the one of its name. What uses the type is left as it is. */
  public Keyspace withType(UserType type) {
    Map<String, UserType> changed = new TreeMap<>(types);
    changed.put(type.name(), type.withFrozen(true));
    return new Keyspace(name, replication, durableWrites, tables, changed);
  }

  /** The user types in an order in which they can be created: each follows those that it uses. */
  public List<UserType> typesInOrder() {
    return types.values().stream().sorted(comparing(Keyspace::depth)).toList();
  }

  /** Replaces the names of user types in a statement's type with their definitions. */
  public DataType resolve(DataType type) {
    return UserTypes.resolve(type, name, types);
  }

  public Optional<Table> tableWithIndex(String indexName) {
    return tables.values().stream()
        .filter(table -> table.indexes().stream().map(Index::name).anyMatch(indexName::equals))
        .findAny();
  }

  Keyspace withoutTable(String tableName) {
    Map<String, Table> changed = new TreeMap<>(tables);
    changed.remove(tableName);
    return withTables(changed);
  }

  Keyspace withoutType(String typeName) {
    Map<String, UserType> changed = new TreeMap<>(types);
    changed.remove(typeName);
    return new Keyspace(name, replication, durableWrites, tables, changed);
  }

  private static int depth(DataType type) {
    return 1 + type.parts().stream().mapToInt(Keyspace::depth).max().orElse(0);
  }
}
