package dev.heirloom.bulk;

import dev.heirloom.client.HeirloomException;
import java.util.function.Supplier;

/**
 * How many cells one thread asks for in a call. A server holds a whole answer in memory and limits
 * only its count, so pages start small and grow while they stay under a number of bytes.
 */
public final class PageSize {
  private static final int LEAST = 2;
  private static final int FIRST = 8;
  private static final int MOST = 1_024;
  private static final long BYTES = 1 << 20;

  /** A size that failed is tried again only after this many good pages. */
  private static final int PATIENCE = 100;

  private final Throttle throttle;
  private int cells = FIRST;
  private int ceiling = MOST;
  private long goodPages;

  public PageSize(Throttle throttle) {
    this.throttle = throttle;
  }

  /** A power of two, which keeps the number of distinct prepared queries small. */
  int cells() {
    return cells;
  }

  /** Learns from an answer. Only one that was cut off by its count shows that more would fit. */
  void answered(int count, long bytes, boolean wasFull) {
    if (++goodPages % PATIENCE == 0) {
      ceiling = Math.min(MOST, 2 * ceiling);
    }
    long fitting = bytes == 0 ? MOST : BYTES * count / bytes;
    long wanted = Math.min(Math.min(fitting, ceiling), wasFull ? 2L * cells : cells);
    cells = Math.max(LEAST, Integer.highestOneBit((int) wanted));
    throttle.pass(bytes);
  }

  /** Reads a page, with ever smaller sizes while it fails, and then with pauses. */
  <T> T fetch(Supplier<T> attempt) {
    return Retries.call(
        () -> {
          while (true) {
            try {
              return attempt.get();
            } catch (HeirloomException e) {
              if (cells == LEAST || !mayBeTooLarge(e)) {
                throw e;
              }
              cells /= 2;
              ceiling = cells;
              goodPages = 0;
            }
          }
        });
  }

  /** Too many bytes or tombstones show as a timeout, a refusal, an error or a lost connection. */
  private static boolean mayBeTooLarge(HeirloomException failure) {
    return switch (failure.kind()) {
      case TIMED_OUT, INVALID_REQUEST, SERVER_ERROR, CONNECTION -> true;
      case NOT_FOUND, ACCESS_DENIED, UNAVAILABLE -> false;
    };
  }
}
