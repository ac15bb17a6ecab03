package dev.heirloom.cql;

import dev.heirloom.model.Consistency;
import dev.heirloom.type.Bytes;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How a client wants one statement to be run.
 *
 * @param serialConsistency that of a write's IF clause
 * @param timestamp that of the writes that do not state their own; without it the server's clock
 * @param pageSize the most rows to answer, or 0 or less for all
 * @param pagingState what the previous page ended with, unchecked; null for the first page
 * @param asCassandra22 whether to answer as Cassandra 2.2 does where 3.11 answers otherwise
 */
public record QueryOptions(
    Consistency consistency,
    Consistency serialConsistency,
    OptionalLong timestamp,
    int pageSize,
    @Nullable Bytes pagingState,
    boolean asCassandra22) {

  /** The options of CQL's native protocol, whose answers are those of Cassandra 3.11. */
  public QueryOptions(
      Consistency consistency,
      Consistency serialConsistency,
      OptionalLong timestamp,
      int pageSize,
      @Nullable Bytes pagingState) {
    this(consistency, serialConsistency, timestamp, pageSize, pagingState, false);
  }

  /** The options of Thrift, which answers all rows at once and uses the server's clock. */
  public static QueryOptions at(Consistency consistency, boolean asCassandra22) {
    return new QueryOptions(
        consistency, Consistency.SERIAL, OptionalLong.empty(), 0, null, asCassandra22);
  }
}
