package dev.heirloom.gateway;

import static dev.heirloom.model.Consistency.ONE;
import static dev.heirloom.store.Subject.assertRefused;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Token;
import dev.heirloom.store.Ring;
import dev.heirloom.store.Rows;
import dev.heirloom.store.Store.Atomicity;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
            "CREATE TABLE %s.deleted" + columns,
            "CREATE TABLE %s.sums" + columns.replace("value text", "value counter"),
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

    assertRefused(
        "too large. Thrift clients such as JanusGraph send far larger atomic batches: in cassandra.yaml, set batch_size_fail_threshold: 16MiB",
        () -> cluster.store().write(two, Atomicity.ALL_ROWS, ONE));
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

    assertRefused(
        "at most 65535 changes",
        () -> cluster.store().write(List.of(plain.mutation("k", many)), Atomicity.ALL_ROWS, ONE));
    assertRefused(
        "expiration date", () -> plain.write("k", plain.put("a", "", 1, Cell.LONGEST_TTL)));
    assertRefused("Cannot index value", () -> indexed.write("k", indexed.put("a", LARGE, 1)));
  }

  @ParameterizedTest
  @CsvSource({"60000, 300, ALL_ROWS", "4000, 4500, EACH_ROW"})
  void aRowIsWrittenThoughItsKeyTimesItsCellsPassesTheMessageLimit(
      int keyLength, int cells, Atomicity atomicity) {
    Rows rows = cluster.rows("plain");
    String key = "k".repeat(keyLength);
    RowMutation row =
        rows.mutation(
            key,
            IntStream.range(0, cells)
                .mapToObj(i -> rows.put("c" + i, "v" + i, 1))
                .toArray(Change[]::new));

    // A busy machine may time the write out, and a client then sends it again.
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptionsMatching(
            e ->
                e instanceof RequestException failure
                    && failure.kind() == RequestException.Kind.TIMED_OUT)
        .untilAsserted(() -> cluster.store().write(List.of(row), atomicity, ONE));

    assertThat(rows.read(key)).hasSize(cells).contains("c299=v299");
  }

  @Test
  void aScanPassesRowsThatHaveTooManyTombstonesBetweenThem() {
    Rows rows = cluster.rows("deleted");
    String names = IntStream.range(0, 10_100).mapToObj(i -> "'" + i + "'").collect(joining(","));
    List<String> keys =
        IntStream.range(0, 14)
            .mapToObj(i -> "k" + i)
            .sorted(Comparator.comparing(key -> Partitioner.MURMUR3.tokenOf(rows.key(key))))
            .toList();
    var delete =
        cluster
            .direct()
            .prepare(
                "DELETE value FROM limits.deleted WHERE key = ? AND column1 IN (" + names + ")");
    keys.forEach(key -> cluster.direct().execute(delete.bind(key)));
    List<String> live = List.of(keys.get(0), keys.get(12), keys.get(13));
    live.forEach(key -> rows.write(key, rows.put("z", "kept", 1)));

    assertThatThrownBy(
            () -> cluster.direct().execute("SELECT DISTINCT key FROM limits.deleted LIMIT 2"))
        .hasMessageContaining("Cassandra failure during read");
    assertThat(rows.keys(KeyRange.ALL)).isEqualTo(live);
  }

  @Test
  void aCounterInARemovedRowComesBackThroughCassandrasOwnCache() {
    cluster
        .direct()
        .execute("UPDATE limits.sums SET value = value + 5 WHERE key = 'k' AND column1 = 'n'");
    cluster.direct().execute("DELETE FROM limits.sums WHERE key = 'k'");
    cluster
        .direct()
        .execute("UPDATE limits.sums SET value = value + 1 WHERE key = 'k' AND column1 = 'n'");

    assertThat(cluster.rows("sums").read("k")).containsExactly("n=6");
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
