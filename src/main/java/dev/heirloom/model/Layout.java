package dev.heirloom.model;

/**
 * How a table's cell names are built. It is fixed when the table is created, and stored by name.
 */
public enum Layout {
  /**
   * Names are data: a dynamic Thrift family, or a COMPACT STORAGE table with clustering columns.
   * CQL sees one row for each cell.
   */
  DENSE,

  /**
   * Names are those of declared columns, though Thrift may add others: a family created with
   * column_metadata, or a COMPACT STORAGE table without clustering columns.
   */
  STATIC,

  /** Names are composites of a super column's name and a subcolumn's. */
  SUPER,

  /**
   * A CQL table. Names are composites of the clustering values, the column's name and, in a
   * collection, the element. A static cell has the static marker and empty clustering values.
   */
  CQL
}
