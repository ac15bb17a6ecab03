package dev.heirloom.cql.plan;

import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a query's answer, with the place from which it came. */
record ResultRow(Origin origin, List<@Nullable Bytes> values) {
  private static final int BYTES_PER_VALUE = 32;

  /**
   * A place in a query's answer.
   *
   * @param clustering that of the row, or of the first row of the group. It is empty for a
   *     partition that has only static cells.
   * @param rank how many of the answer's rows came from this partition, this one included
   */
  record Origin(Bytes key, List<Bytes> clustering, long rank) {
    /** The same place, without holding on to the buffers that it was read into. */
    Origin copy() {
      return new Origin(key, clustering.stream().map(Bytes::copy).toList(), rank);
    }
  }

  /** About how much memory the values take. */
  long weight() {
    long bytes = 0;
    for (Bytes value : values) {
      bytes += BYTES_PER_VALUE + (value == null ? 0 : value.length());
    }
    return bytes;
  }

  /** The same row, without holding on to the buffers that it was read into. */
  ResultRow copy() {
    List<@Nullable Bytes> copies = new ArrayList<>(values.size());
    values.forEach(value -> copies.add(value == null ? null : value.copy()));
    return new ResultRow(origin.copy(), copies);
  }
}
