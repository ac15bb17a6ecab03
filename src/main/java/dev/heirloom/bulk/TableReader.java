package dev.heirloom.bulk;

import dev.heirloom.type.Bytes;

/** Reads a family or table on one thread. Rows come by token, and their cells in stored order. */
public interface TableReader {
  Feed<LiveCell> scan(RingShare share);

  Feed<LiveCell> row(Bytes key);
}
