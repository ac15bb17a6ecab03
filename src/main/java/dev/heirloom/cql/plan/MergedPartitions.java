package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.heirloom.cql.plan.ResultRow.Origin;
import dev.heirloom.cql.plan.SelectRun.Bookmark;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.Reservation;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Merges the partitions of an IN for ORDER BY. Of equal rows, the earlier partition's comes first.
 *
 * <p>Its memory does not grow with the size of the rows. No partition is kept open, and each has an
 * equal share of a budget for the rows that it has read ahead. Of a row that is larger than that,
 * only the place is kept, and the row is read again when its turn comes.
 */
final class MergedPartitions implements Cursor<ResultRow> {
  private static final int MOST_PARTITIONS = 5_000;
  private static final int BUDGET = 8 << 20;
  private static final int MOST_READ_AHEAD = 1_024;

  private final SelectRun run;
  private final SelectPlan plan;
  private final List<Bytes> keys;
  private final Comparator<Origin> order;
  private final @Nullable Origin last;
  private final Queue<Source> queue;
  private final Reservation memory = new Reservation();

  /** The partitions that must find their next row before the queue can be asked. */
  private final Queue<Source> unplaced = new ArrayDeque<>();

  /** Gives all rows, or those after {@code last}, in which an earlier page ended. */
  MergedPartitions(SelectRun run, SelectPlan plan, @Nullable Origin last) {
    this.run = run;
    this.plan = plan;
    this.last = last;
    this.keys = requireNonNull(run.target().keys());
    if (keys.size() > MOST_PARTITIONS) {
      throw invalid("ORDER BY can merge at most " + MOST_PARTITIONS + " partitions");
    }
    Map<Bytes, Integer> places = new HashMap<>();
    keys.forEach(key -> places.put(key, places.size()));
    Comparator<Origin> stored =
        (a, b) ->
            plan.table()
                .cellNames()
                .compareRows(a.clustering(), b.clustering(), plan.order().columns());
    this.order =
        (plan.order().reversed() ? stored.reversed() : stored)
            .thenComparing(origin -> requireNonNull(places.get(origin.key())))
            .thenComparing(Origin::rank);
    this.queue = new PriorityQueue<>(comparing(source -> requireNonNull(source.head), order));
    boolean isPastLast = false;
    for (Bytes key : keys) {
      unplaced.add(new Source(start(key, isPastLast)));
      isPastLast |= last != null && key.equals(last.key());
    }
  }

  @Override
  public @Nullable ResultRow next() {
    while (true) {
      for (Source source = unplaced.poll(); source != null; source = unplaced.poll()) {
        if (source.findHead()) {
          queue.add(source);
        }
      }
      Source first = queue.poll();
      if (first == null) {
        return null;
      }
      unplaced.add(first);
      ResultRow row = first.waiting.poll();
      if (row == null) {
        first.fetch(true);
        continue;
      }
      memory.remove(row.weight());
      if (last == null || order.compare(row.origin(), last) > 0) {
        return row;
      }
    }
  }

  @Override
  public void close() {
    memory.close();
  }

  /**
   * Where a partition starts on this page. Where a seek would upset a group, or the count for PER
   * PARTITION LIMIT, the partition is read from its start and {@link #next} skips what was given.
   */
  private @Nullable Bookmark start(Bytes key, boolean isPastLast) {
    if (last != null && key.equals(last.key())) {
      return run.after(last);
    }
    int width = plan.order().columns();
    if (last == null
        || last.clustering().isEmpty()
        || plan.groupWidth() < width
        || run.rules().perPartitionLimit() < Long.MAX_VALUE
        || (plan.order().reversed() && hasOnlyStatics(key))) {
      return Bookmark.startOf(key);
    }
    return new Bookmark(new Origin(key, last.clustering(), 0), width, isPastLast);
  }

  /** Such a partition's row comes last in reversed order, and no seek would find it. */
  private boolean hasOnlyStatics(Bytes key) {
    if (plan.table().columns().stream().noneMatch(Column::isStatic)) {
      return false;
    }
    try (Cursor<ResultRow> rows = run.read(Bookmark.startOf(key))) {
      ResultRow first = rows.next();
      return first != null && first.origin().clustering().isEmpty();
    }
  }

  /** What is left of one partition. */
  private final class Source {
    private final Queue<ResultRow> waiting = new ArrayDeque<>(1);
    private @Nullable Bookmark unread;
    private @Nullable Origin head;
    private int readAhead = 1;

    Source(@Nullable Bookmark start) {
      this.unread = start;
    }

    /** Finds the place of the partition's next row, and says whether it has one. */
    boolean findHead() {
      head = null;
      if (waiting.isEmpty()) {
        fetch(false);
      }
      if (!waiting.isEmpty()) {
        head = waiting.element().origin();
      }
      return head != null;
    }

    /** Reads some rows. If it is this partition's turn, the first is kept whatever its size. */
    void fetch(boolean isItsTurn) {
      long bytes = 0;
      try (Cursor<ResultRow> rows = run.read(unread)) {
        while (unread != null && waiting.size() < readAhead && bytes <= BUDGET / keys.size()) {
          ResultRow row = rows.next();
          if (row == null) {
            unread = null;
            return;
          }
          bytes += row.weight();
          boolean fits = bytes <= BUDGET / keys.size();
          if (!fits && !(isItsTurn && waiting.isEmpty())) {
            head = row.origin().copy();
            return;
          }
          // A row that does not fit is given out at once, so it is not copied.
          memory.add(row.weight());
          ResultRow kept = fits ? row.copy() : row;
          waiting.add(kept);
          unread = run.after(kept.origin());
        }
      }
      readAhead = Math.min(2 * readAhead, MOST_READ_AHEAD);
    }
  }
}
