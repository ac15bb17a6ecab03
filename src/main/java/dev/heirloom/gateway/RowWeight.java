package dev.heirloom.gateway;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * How heavy the CQL rows of one table can be, judged by those read and written lately. CQL pages by
 * rows and not by bytes, so this decides how much to ask for at a time.
 */
final class RowWeight {
  private static final long PAGE_BYTES = 8 << 20;
  private static final long BYTES_IN_FLIGHT = 64 << 20;

  /** Stands until a row has been seen. */
  private static final long CAUTIOUS_GUESS = 1 << 20;

  /** A heavy row counts half as much after this long, so that a lone one is forgotten. */
  private static final long HALF_LIFE_NANOS = Duration.ofSeconds(10).toNanos();

  private final LongSupplier nanoTime;
  private volatile Sighting heaviest;
  private volatile long latest;

  private record Sighting(long bytes, long time) {
    long bytesAt(long now) {
      return bytes >> Math.max(0, Math.min((now - time) / HALF_LIFE_NANOS, Long.SIZE - 1));
    }
  }

  RowWeight(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    heaviest = new Sighting(0, nanoTime.getAsLong());
  }

  /** How many rows of this weight make a page. */
  static int rowsPerPage(long rowBytes) {
    return (int) Math.max(1, Math.min(PAGE_BYTES / rowBytes, ClusterSession.PAGE_SIZE));
  }

  /** Of two threads that note at once, either may win: the weight is only an estimate. */
  void note(long rowBytes) {
    long now = nanoTime.getAsLong();
    latest = rowBytes;
    if (rowBytes > heaviest.bytesAt(now)) {
      heaviest = new Sighting(rowBytes, now);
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
    long seen = Math.max(latest, heaviest.bytesAt(nanoTime.getAsLong()));
    return seen == 0 ? CAUTIOUS_GUESS : seen;
  }
}
