package dev.heirloom.cql.parse;

import java.util.Set;

/** The name of a table or an index. */
public record QualifiedName(String keyspace, String name) {
  private static final Set<String> SYSTEM_VIEWS =
      Set.of("local", "peers", "schema_keyspaces", "schema_columnfamilies", "schema_columns");

  /** Whether this is one of the system tables that Heirloom derives from the schema. */
  public boolean isSystemView() {
    return keyspace.equals("system") && SYSTEM_VIEWS.contains(name);
  }

  @Override
  public String toString() {
    return keyspace + "." + name;
  }
}
