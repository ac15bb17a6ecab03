package dev.heirloom.gateway;

import dev.heirloom.model.ColumnSpec;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ReversedType;

/**
 * A column as Cassandra has it.
 *
 * @param name by which statements address it
 * @param shownName differs from {@code name} for a declared column of a family that does not sort
 *     by text
 * @param type reversed if it clusters in descending order
 * @param hasThriftType whether a family could have its type, which is then known exactly
 */
record StoredColumn(
    Bytes name, String shownName, ColumnSpec.Role role, DataType type, boolean hasThriftType) {
  static StoredColumn named(String name, ColumnSpec.Role role, DataType type) {
    return new StoredColumn(Bytes.ofUtf8(name), name, role, type, true);
  }

  String cql() {
    return CqlBuilder.identifier(name.toUtf8());
  }

  boolean isDescending() {
    return type instanceof ReversedType;
  }

  ColumnSpec as(ColumnSpec.Role otherRole) {
    return new ColumnSpec(name, otherRole, type);
  }
}
