package dev.heirloom.migrate.copy;

import dev.heirloom.client.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** What the threads that copy or verify one family have met. */
public final class Tally {
  private static final int REPORT_EVERY = 1_024;
  private static final int DIFFERENCES_KEPT = 20;

  private final String family;
  private final Progress progress;
  private final AtomicLong rows = new AtomicLong();
  private final AtomicLong cells = new AtomicLong();
  private final AtomicLong expiring = new AtomicLong();
  private final List<String> firstDifferences = new ArrayList<>();
  private long differences;

  Tally(String family, Progress progress) {
    this.family = family;
    this.progress = progress;
  }

  public String family() {
    return family;
  }

  /** The source's rows. */
  public long rows() {
    return rows.get();
  }

  /** The source's cells. */
  public long cells() {
    return cells.get();
  }

  /** How many of the cells have a TTL. */
  public long expiring() {
    return expiring.get();
  }

  public synchronized long differences() {
    return differences;
  }

  /** The first few differences, a line each. */
  public synchronized List<String> firstDifferences() {
    return firstDifferences.stream().sorted().toList();
  }

  void countRow() {
    rows.incrementAndGet();
  }

  void countCell(int ttl) {
    if (ttl > 0) {
      expiring.incrementAndGet();
    }
    long done = cells.incrementAndGet();
    if (done % REPORT_EVERY == 0) {
      progress.report(family, done, Progress.UNKNOWN);
    }
  }

  synchronized void countDifference(Supplier<String> description) {
    if (++differences <= DIFFERENCES_KEPT) {
      firstDifferences.add(description.get());
    }
  }
}
