package dev.heirloom.model;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A keyspace and its tables, in the order of their names.
 *
 * @param durableWrites stored and echoed; the embedded store makes every write durable
 */
public record Keyspace(
    String name, Replication replication, boolean durableWrites, Map<String, Table> tables) {

  public Keyspace {
    tables = Collections.unmodifiableMap(new TreeMap<>(tables));
  }

  /** A durable keyspace with no tables yet. */
  public Keyspace(String name, Replication replication) {
    this(name, replication, true, Map.of());
  }

  /** Adds the table, or replaces the one of its name. */
  public Keyspace withTable(Table table) {
    Map<String, Table> changed = new TreeMap<>(tables);
    changed.put(table.name(), table);
    return new Keyspace(name, replication, durableWrites, changed);
  }

  Keyspace withoutTable(String tableName) {
    Map<String, Table> changed = new TreeMap<>(tables);
    changed.remove(tableName);
    return new Keyspace(name, replication, durableWrites, changed);
  }
}
