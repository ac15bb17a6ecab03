package dev.heirloom.cql;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each kind of query has to read. */
class ExplainTest extends CqlTestBase {
  @BeforeEach
  void fillTenPartitionsOfTwentyRows() throws TException {
    run("CREATE TABLE t (k int, c int, s int static, v int, w int, PRIMARY KEY (k, c))");
    StringBuilder batch = new StringBuilder("BEGIN BATCH ");
    for (int i = 0; i < 200; i++) {
      batch.append(
          "INSERT INTO t (k, c, s, v, w) VALUES (%d, %d, %1$d, %2$d, %2$d) "
              .formatted(i / 20, i % 20));
    }
    run(batch + "APPLY BATCH", "CREATE INDEX ON t (v)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          WHERE k = 1                                   | one partition                     |  20 |  20
          WHERE k IN (1, 2) AND c = 5                   | clustering slice of 2 partitions  |   2 |   2
          WHERE k = 1 AND c > 16                        | clustering slice of one partition |   3 |   3
          WHERE k = 1 ORDER BY c DESC LIMIT 2           | one partition                     |   2 |   2
          WHERE k IN (1, 2) ORDER BY c LIMIT 2          | 2 partitions                      |   4 |   2
          WHERE v = 3                                   | index                             |  10 |  10
          WHERE v = 3 AND k = 1                         | index within one partition        |   1 |   1
          WHERE v = 3 AND c > 3 ALLOW FILTERING         | index                             |   0 |   0
          WHERE v = 3 AND w = 4 ALLOW FILTERING         | index                             |  10 |   0
          WHERE w = 3 ALLOW FILTERING                   | full scan                         | 200 |  10
          WHERE c = 3 ALLOW FILTERING                   | full scan                         |  10 |  10
          WHERE s = 3 ALLOW FILTERING                   | full scan                         |  29 |  20
          WHERE token(k) = token(4)                     | token range scan                  |  20 |  20
          PER PARTITION LIMIT 1                         | full scan                         |  10 |  10
          LIMIT 5                                       | full scan                         |   5 |   5
          """)
  void reportsTheAccessPathAndItsCost(String clauses, String access, int read, int returned)
      throws TException {
    assertThat(cql.rows("EXPLAIN SELECT * FROM t " + clauses))
        .startsWith("access | " + access)
        .endsWith("rows read | " + read, "rows returned | " + returned);
  }

  @Test
  void showsTheTokenAndTheCompositeBounds() throws TException {
    assertThat(cql.rows("EXPLAIN SELECT * FROM t WHERE k = 1 AND c < 7 AND w > 2 ALLOW FILTERING"))
        .containsSubsequence(
            "partition | 1",
            "token | -4069959284402364209",
            "slice | start .. 7:_",
            "filter | w >");
  }

  @Test
  void showsOnlyTheFiltersThatTheIndexDoesNotServe() throws TException {
    assertThat(
            cql.rows(
                "EXPLAIN SELECT * FROM t WHERE v = 1 AND w = 1 AND token(k) > 5 ALLOW FILTERING"))
        .contains("index | t_v_idx on v", "tokens | > 5", "filter | w =")
        .doesNotContain("filter | v =");
  }
}
