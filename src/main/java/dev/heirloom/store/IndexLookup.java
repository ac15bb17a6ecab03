package dev.heirloom.store;

import dev.heirloom.model.Consistency;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;

/** Reads an index cell by cell, for CQL, whose rows are only parts of a stored row. */
@FunctionalInterface
public interface IndexLookup {
  /**
   * The cells in {@code range} that were indexed under {@code term}, in ring order and then in the
   * comparator's. A hit may have expired or changed since, so callers check the cells they go on to
   * read. An index on a primary key column has a hit for every cell of a matching row.
   */
  Cursor<Hit> lookUp(Table table, Index index, Bytes term, KeyRange range, Consistency consistency);

  /** A cell's row and name. */
  record Hit(Bytes key, Bytes cellName) {}
}
