package dev.heirloom.bulk;

import dev.heirloom.bulk.cql.CqlSession;

/** Changes to one family or table that are sent together. */
public interface CellBatch {
  /** Writes a cell. In a table of counters, its value is the amount to add. */
  void add(LiveCell cell);

  /** Deletes a cell as it was read, and spares any later write. */
  void remove(LiveCell cell);

  boolean isFull();

  /** How many cells were added. */
  int size();

  /** Sends the changes. Those that could take effect twice are not retried. */
  void send(CqlSession session);
}
