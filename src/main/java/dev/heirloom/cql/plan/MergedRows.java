package dev.heirloom.cql.plan;

import static java.util.Comparator.comparing;

import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.store.Cursor;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Merges partitions whose rows are each in order. Of equal rows, the earlier partition's is first.
 */
final class MergedRows implements Cursor<CqlRow> {
  private final List<Cursor<CqlRow>> partitions;
  private final Queue<Head> heads;
  private int started;

  private record Head(CqlRow row, int partition) {}

  MergedRows(List<Cursor<CqlRow>> partitions, Comparator<CqlRow> order) {
    this.partitions = partitions;
    this.heads = new PriorityQueue<>(comparing(Head::row, order).thenComparing(Head::partition));
  }

  @Override
  public @Nullable CqlRow next() {
    while (started < partitions.size()) {
      advance(started++);
    }
    Head first = heads.poll();
    if (first == null) {
      return null;
    }
    advance(first.partition);
    return first.row;
  }

  @Override
  public void close() {
    partitions.forEach(Cursor::close);
  }

  private void advance(int partition) {
    CqlRow row = partitions.get(partition).next();
    if (row != null) {
      heads.add(new Head(row, partition));
    }
  }
}
