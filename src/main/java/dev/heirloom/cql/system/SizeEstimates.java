package dev.heirloom.cql.system;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.model.Token;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Ring;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code system.size_estimates}, by which Hadoop and Spark cut a table into tasks. */
final class SizeEstimates {
  static final View VIEW =
      View.byTable(
          "size_estimates",
          """
          (keyspace_name text, table_name text, range_start text, range_end text,
          mean_partition_size bigint, partitions_count bigint,
          PRIMARY KEY (keyspace_name, table_name, range_start, range_end))""",
          SizeEstimates::rows);

  /** A count is scaled up from the smallest of these fractions that has enough rows. */
  private static final List<Integer> FRACTIONS = List.of(1 << 15, 1 << 10, 1 << 5);

  private static final int ENOUGH_ROWS = 1_000;
  private static final int SAMPLED_ROWS = 100;
  private static final int SAMPLED_BYTES = 16 << 20;

  private SizeEstimates() {}

  /** One for each server's range. */
  private static Stream<Map<String, Object>> rows(Table table, View.Facts facts) {
    Ring ring = facts.store().ring();
    Set<String> tokens = facts.topology().tokenOwners(NodeViews.reached(facts.topology())).keySet();
    // Drivers give a lone server the range from the minimum to itself, whatever its token is.
    List<String> ends =
        tokens.size() == 1
            ? List.of(ring.partitioner().format(Token.MINIMUM))
            : List.copyOf(tokens);
    long meanSize = meanSize(table, facts.store());
    return IntStream.range(0, ends.size())
        .mapToObj(
            i -> {
              String start = ends.get(Math.floorMod(i - 1, ends.size()));
              String end = ends.get(i);
              long count =
                  count(
                      table, ring, ring.partitioner().parse(start), ring.partitioner().parse(end));
              return Map.of(
                  "range_start", start,
                  "range_end", end,
                  "mean_partition_size", meanSize,
                  "partitions_count", count);
            });
  }

  private static long count(Table table, Ring ring, Token start, Token end) {
    Partitioner partitioner = ring.partitioner();
    for (int fraction : partitioner.isOrdered() ? List.<Integer>of() : FRACTIONS) {
      BigInteger width = partitioner.width(start, end).divide(BigInteger.valueOf(fraction));
      long rows = rowsBetween(table, ring, start, partitioner.advance(start, width));
      if (rows >= ENOUGH_ROWS) {
        return rows * fraction;
      }
    }
    return rowsBetween(table, ring, start, end);
  }

  private static long rowsBetween(Table table, Ring ring, Token start, Token end) {
    return ring.split(table, start, end, Integer.MAX_VALUE).stream()
        .mapToLong(Ring.Split::rows)
        .sum();
  }

  /** The bytes of names and values, over the first rows of the ring. */
  private static long meanSize(Table table, Store store) {
    long bytes = 0;
    int count = 0;
    try (Cursor<Row> rows =
        store.scan(table, KeyRange.ALL, List.of(), Selection.ALL, Consistency.ONE)) {
      Row row;
      while (count < SAMPLED_ROWS && bytes < SAMPLED_BYTES && (row = rows.next()) != null) {
        count++;
        try (Cursor<Cell> cells = row.cells()) {
          Cell cell;
          while (bytes < SAMPLED_BYTES && (cell = cells.next()) != null) {
            bytes += cell.name().length() + cell.value().length();
          }
        }
      }
    }
    return bytes / Math.max(1, count);
  }
}
