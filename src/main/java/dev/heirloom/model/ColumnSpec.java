package dev.heirloom.model;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;

/**
 * A declared column.
 *
 * @param name in UTF-8, except that a Thrift family's regular columns have their cells' names (the
 *     subcolumn's, in a super family)
 */
public record ColumnSpec(Bytes name, Role role, DataType type) {
  /** Stored by name. */
  public enum Role {
    PARTITION_KEY,
    CLUSTERING,
    REGULAR,
    STATIC,
    /** What CQL calls the values of a {@link Layout#DENSE} table. */
    COMPACT_VALUE;

    /** Whether such a column is part of the primary key. */
    public boolean isKey() {
      return this == PARTITION_KEY || this == CLUSTERING;
    }

    /** Whether such a column's name says which cells are its own. */
    public boolean namesCells() {
      return this == REGULAR || this == STATIC;
    }
  }
}
