package dev.heirloom.model;

import dev.heirloom.type.Bytes;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A secondary index on a declared column.
 *
 * @param options stored and echoed, but not used
 */
public record Index(String name, Bytes column, Target target, Map<String, String> options) {
  /** What is looked up. Stored by name. */
  public enum Target {
    /** A column's value: the value of its cell, or of each cell of a list or a map. */
    VALUES,
    /** The last component of a collection's cells: a set's members, or a map's keys. */
    KEYS
  }

  /** A new set of the names that a keyspace's indexes have, which share one name space. */
  public static Set<String> namesIn(Keyspace keyspace) {
    Set<String> names = new HashSet<>();
    for (Table table : keyspace.tables().values()) {
      table.indexes().forEach(index -> names.add(index.name()));
    }
    return names;
  }

  /** What Cassandra calls an index that was given no name, avoiding those that are taken. */
  public static String defaultName(Table table, String column, Set<String> taken) {
    String base = (table.name() + "_" + column + "_idx").replaceAll("\\W", "");
    String name = base;
    for (int suffix = 1; taken.contains(name); suffix++) {
      name = base + "_" + suffix;
    }
    return name;
  }
}
