package dev.heirloom.gateway;

import java.util.concurrent.atomic.AtomicLong;

/**
 * How heavy the CQL rows of one table can be, judged by those read and written so far. CQL pages by
 * rows and not by bytes, so this decides how much to ask for at a time.
 */
final class RowWeight {
  private static final long PAGE_BYTES = 8 << 20;
  private static final long BYTES_IN_FLIGHT = 64 << 20;

  /** Stands until a row has been seen. */
  private static final long CAUTIOUS_GUESS = 1 << 20;

  private final AtomicLong heaviest = new AtomicLong();

  /** How many rows of this weight make a page. */
  static int rowsPerPage(long rowBytes) {
    return (int) Math.max(1, Math.min(PAGE_BYTES / rowBytes, ClusterSession.PAGE_SIZE));
  }

  void note(long rowBytes) {
    if (rowBytes > heaviest.get()) {
      heaviest.accumulateAndGet(rowBytes, Math::max);
    }
  }

  /** The size of the first page of a query that wants {@code limit} rows at most. */
  int firstPage(int limit) {
    return Math.min(limit, rowsPerPage(expected()));
  }

  /** How many such queries may be sent before any of their answers is read. */
  long queriesInFlight(int limit) {
    return BYTES_IN_FLIGHT / (Math.max(1, firstPage(limit)) * expected());
  }

  private long expected() {
    long seen = heaviest.get();
    return seen == 0 ? CAUTIOUS_GUESS : seen;
  }
}
