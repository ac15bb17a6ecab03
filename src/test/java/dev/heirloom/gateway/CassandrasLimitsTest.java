package dev.heirloom.gateway;

import static dev.heirloom.model.Consistency.ONE;
import static dev.heirloom.store.Subject.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Token;
import dev.heirloom.store.Ring;
import dev.heirloom.store.Rows;
import dev.heirloom.store.Store.Atomicity;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The sizes that the migration guide promises, and splits, which Cassandra only estimates. */
class CassandrasLimitsTest {
  private static final String LARGE = "x".repeat(1 << 16);
  private static SharedCluster cluster;

  @BeforeAll
  static void createTables() throws IOException {
    String columns = " (key text, column1 text, value text, PRIMARY KEY (key, column1))";
    cluster =
        SharedCluster.with(
            "limits",
            "CREATE TABLE %s.plain" + columns,
            "CREATE TABLE %s.indexed" + columns,
            "CREATE INDEX ON %s.indexed (value)");
  }

  @AfterAll
  static void disconnect() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void onlyAnAtomicBatchOfSeveralRowsIsLimitedInBytes() {
    Rows rows = cluster.rows("plain");
    Change[] changes = {rows.put("a", LARGE, 1), rows.put("b", LARGE, 1)};
    List<RowMutation> two = List.of(rows.mutation("1", changes), rows.mutation("2", changes));

    assertRefused("too large", () -> cluster.store().write(two, Atomicity.ALL_ROWS, ONE));
    assertThat(rows.read("1")).isEmpty();
    cluster.store().write(two.subList(0, 1), Atomicity.ALL_ROWS, ONE);
    cluster.store().write(two, Atomicity.EACH_ROW, ONE);
    assertThat(rows.read("2")).hasSize(2);
  }

  @Test
  void whatCassandraCannotHoldIsRefused() {
    Rows plain = cluster.rows("plain");
    Rows indexed = cluster.rows("indexed");
    Change[] many = Collections.nCopies(1 << 16, plain.put("a", "", 1)).toArray(Change[]::new);

    assertRefused("at most 65535 changes", () -> plain.write("k", many));
    assertRefused(
        "expiration date", () -> plain.write("k", plain.put("a", "", 1, Cell.LONGEST_TTL)));
    assertRefused("Cannot index value", () -> indexed.write("k", indexed.put("a", LARGE, 1)));
  }

  @Test
  void splitsSpreadANodesEstimateOverTheRange() {
    // A quarter of the ring, with 1,000 rows.
    cluster
        .direct()
        .execute(
            """
            INSERT INTO system.size_estimates
              (keyspace_name, table_name, range_start, range_end, partitions_count)
              VALUES ('limits', 'plain', '0', '4611686018427387904', 1000)""");
    Token start = Partitioner.MURMUR3.parse(Long.toString(1L << 61));

    List<Ring.Split> splits =
        cluster.store().ring().split(cluster.rows("plain").table(), start, start, 1_000);

    assertThat(splits).extracting(Ring.Split::rows).containsOnly(1_000L);
    assertThat(splits)
        .extracting(split -> Long.parseLong(Partitioner.MURMUR3.format(split.end())) >> 61)
        .containsExactly(3L, -3L, -1L, 1L);
  }
}
