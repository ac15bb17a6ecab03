package dev.heirloom.bulk;

import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;

/** Reads a family or table on one thread. Rows come by token, and their cells in stored order. */
public interface TableReader {
  Cursor<LiveCell> scan(RingShare share);

  Cursor<LiveCell> row(Bytes key);
}
