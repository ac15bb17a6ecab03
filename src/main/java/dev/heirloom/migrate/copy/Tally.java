package dev.heirloom.migrate.copy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.heirloom.client.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** What the threads that copy or verify one family or table have met. */
public final class Tally {
  private static final int REPORT_EVERY = 1_024;
  private static final int DIFFERENCES_KEPT = 20;

  /** What is counted. All but the first two are worth a remark. */
  public enum Count {
    /** The source's rows, or partitions. */
    ROWS(""),
    /** The source's cells. */
    CELLS(""),
    DIFFERENCES("%d differences"),
    PRUNED("%d removed from the target"),
    ESTIMATED("the expiry of %d was taken from their timestamps"),
    RESTARTED("the TTLs of %d started again"),
    SKIPPED("%d of unknown expiry were left out"),
    TIMED_BY_ROW("%d have no times that the source shows, and took those of their rows"),
    PARTLY_COMPARED("the times of %d are not fully shown, and were compared as far as they are");

    private final String remark;

    Count(String remark) {
      this.remark = remark;
    }
  }

  private final String table;
  private final Progress progress;
  private final Map<Count, AtomicLong> counts = new EnumMap<>(Count.class);
  private final List<String> firstDifferences = new ArrayList<>();

  Tally(String table, Progress progress) {
    this.table = table;
    this.progress = progress;
    for (Count count : Count.values()) {
      counts.put(count, new AtomicLong());
    }
  }

  public long get(Count count) {
    return requireNonNull(counts.get(count)).get();
  }

  /** The first few differences, a line each. */
  public synchronized List<String> firstDifferences() {
    return firstDifferences.stream().sorted().toList();
  }

  long count(Count count) {
    long total = requireNonNull(counts.get(count)).incrementAndGet();
    if (count == Count.CELLS && total % REPORT_EVERY == 0) {
      progress.report(table, total, Progress.UNKNOWN);
    }
    return total;
  }

  synchronized void countDifference(Supplier<String> description) {
    if (count(Count.DIFFERENCES) <= DIFFERENCES_KEPT) {
      firstDifferences.add(description.get());
    }
  }

  /** One line for the user. */
  @Override
  public String toString() {
    return "%s: %d cells in %d rows".formatted(table, get(Count.CELLS), get(Count.ROWS))
        + Arrays.stream(Count.values())
            .filter(count -> !count.remark.isEmpty() && get(count) > 0)
            .map(count -> "; " + count.remark.formatted(get(count)))
            .collect(joining());
  }
}
