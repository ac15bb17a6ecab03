package dev.heirloom.cql.parse;

import dev.heirloom.model.Schema;

/** The name of a table or an index. */
public record QualifiedName(String keyspace, String name) {

  /** Whether this is in a keyspace whose tables Heirloom derives from the schema and the ring. */
  public boolean isSystemView() {
    return keyspace.equals("system") || keyspace.equals(Schema.SYSTEM_SCHEMA);
  }

  @Override
  public String toString() {
    return keyspace + "." + name;
  }
}
