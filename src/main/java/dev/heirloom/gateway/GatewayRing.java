package dev.heirloom.gateway;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Table;
import dev.heirloom.model.Token;
import dev.heirloom.store.Ring;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The cluster's ring. Splits come from a node's size estimates, so they read no rows. */
record GatewayRing(ClusterSession cluster, Partitioner partitioner, String datacenter)
    implements Ring {
  private static final int MOST_SPLITS = 100_000;

  static GatewayRing of(ClusterSession cluster) {
    Row local =
        requireNonNull(
            cluster
                .execute(
                    SimpleStatement.newInstance(
                        "SELECT partitioner, data_center FROM system.local WHERE key = 'local'"))
                .one());
    String name = DriverValues.textAt(local, "partitioner");
    Partitioner partitioner =
        Partitioner.withClassName(name)
            .orElseThrow(() -> RequestException.invalid(name + " is not supported"));
    return new GatewayRing(cluster, partitioner, DriverValues.textAt(local, "data_center"));
  }

  @Override
  public List<Split> split(Table table, Token start, Token end, int rowsPerSplit) {
    List<Row> estimates = estimates(table);
    long counted = estimates.stream().mapToLong(row -> row.getLong("partitions_count")).sum();
    if (counted == 0 || partitioner.isOrdered()) {
      // Ordered keys are not spread evenly, so there is no telling where to cut.
      return List.of(new Split(start, end, counted));
    }
    BigInteger countedWidth =
        estimates.stream()
            .map(row -> partitioner.width(tokenAt(row, "range_start"), tokenAt(row, "range_end")))
            .reduce(BigInteger.ZERO, BigInteger::add);
    BigInteger width = partitioner.width(start, end);
    long rows = width.multiply(BigInteger.valueOf(counted)).divide(countedWidth).longValue();
    long count = Math.max(1, Math.min(rows / rowsPerSplit, MOST_SPLITS));
    BigInteger step = width.divide(BigInteger.valueOf(count));
    List<Split> splits = new ArrayList<>();
    Token from = start;
    for (int i = 1; i <= count; i++) {
      Token to = i == count ? end : partitioner.advance(from, step);
      splits.add(new Split(from, to, rows / count));
      from = to;
    }
    return splits;
  }

  private List<Row> estimates(Table table) {
    return cluster
        .query(
            SimpleStatement.newInstance(
                "SELECT range_start, range_end, partitions_count FROM system.size_estimates"
                    + " WHERE keyspace_name = ? AND table_name = ?",
                table.keyspace(),
                table.name()))
        .toList();
  }

  private Token tokenAt(Row row, String column) {
    return partitioner.parse(DriverValues.textAt(row, column));
  }
}
