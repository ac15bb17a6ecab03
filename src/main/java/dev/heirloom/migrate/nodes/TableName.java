package dev.heirloom.migrate.nodes;

import java.util.Comparator;

/** The name of a table or family, with that of its keyspace. */
record TableName(String keyspace, String table) implements Comparable<TableName> {
  @Override
  public int compareTo(TableName other) {
    return Comparator.comparing(TableName::keyspace)
        .thenComparing(TableName::table)
        .compare(this, other);
  }

  @Override
  public String toString() {
    return keyspace + "." + table;
  }
}
