package dev.heirloom.cql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A refusal names its cause: a broken rule, a missing feature or a limit. */
class CqlRefusalsTest extends CqlTestBase {
  @BeforeEach
  void createTable() throws TException {
    run("CREATE TABLE t (a int, b int, c int, d blob, v int, w blob, PRIMARY KEY ((a, b), c, d))");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM t WHERE b = 1                                  | partition key needs = or IN on a
          SELECT * FROM t WHERE a = 1 AND b = 1 AND c > 1 AND d = 0x   | "c" is restricted by a non-EQ
          SELECT * FROM t WHERE v = 1                                  | no index serves
          SELECT * FROM t WHERE v = 1                                  | ALLOW FILTERING
          SELECT * FORM t                                              | line 1, column 10: expected 'FROM'
          SELECT * FROM t WHERE a = 'x                                 | never closed
          SELECT * FROM t /* all                                       | comment is never closed
          SELECT * FROM t WHERE a = ‘x’                                | (U+2018)
          CREATE TABLE order (k int PRIMARY KEY)                       | reserved word
          UPDATE t SET v = 'x' WHERE a = 1 AND b = 1 AND c = 1 AND d = 0x | STRING constant (x) for "v" of type int
          DELETE FROM system.local WHERE key = 'local'                 | not user-modifiable
          UPDATE t USING TTL ? AND TTL ? SET v = 1 WHERE a = 1         | each at most once
          SELECT sum(max(v)) FROM t                                    | arguments of aggregate
          TRUNCATE system.peers                                        | not user-modifiable
          CREATE OR REPLACE FUNCTION f() RETURNS int                   | user-defined functions
          CREATE MATERIALIZED VIEW m AS SELECT * FROM t                | materialized views
          CREATE CUSTOM INDEX ON t (v) USING 'x'                       | custom indexes
          CREATE KEYSPACE o WITH strategy_class = 'SimpleStrategy' AND strategy_options:replication_factor = 1 | is CQL 2
          CREATE COLUMNFAMILY u (KEY text PRIMARY KEY) WITH comparator = text | is CQL 2
          DELETE v FROM t WHERE a = 1 AND b = 1 AND c = 1               | Range deletions are not supported for specific columns
          SELECT FIRST 5 * FROM t                                      | is CQL 2
          SELECT 'a'..'z' FROM t                                       | is CQL 2
          SELECT * FROM t USING CONSISTENCY QUORUM                     | is CQL 2
          UPDATE t USING CONSISTENCY ONE SET v = 1 WHERE a = 1         | is CQL 2
          GRANT ALL ON ALL KEYSPACES TO ann                            | heirloom users
          """)
  void saysWhy(String statement, String reason) {
    assertRefused(statement, reason);
  }

  @Test
  void limitsNesting() {
    for (String opening : List.of("[", "{", "(", "f(", "(int)")) {
      assertRefused("SELECT * FROM t WHERE a = " + opening.repeat(100_000), "levels of nesting");
    }
    assertRefused("SELECT * FROM t WHERE " + "(".repeat(100_000), "levels of nesting");
    assertRefused("CREATE TABLE u (k " + "frozen<".repeat(100_000), "levels of nesting");
  }

  @Test
  void refusesTypesThatCouldNotBeReadBackFromTheStoredSchema() {
    String deep = "frozen<" + "list<".repeat(20) + "int" + ">".repeat(21);
    assertRefused("CREATE TABLE u (k " + deep + " PRIMARY KEY)", "nested");
    assertRefused("ALTER TABLE t ADD deep " + deep, "nested");
  }

  @Test
  void limitsTheSizeOfAStatement() {
    assertRefused(
        "SELECT * FROM t WHERE a IN (" + "1,".repeat(300_000) + "1)", "250000 names and values");
    assertRefused(
        "SELECT * FROM t WHERE a IN (" + "?,".repeat(70_000) + "?)", "65535 bind markers");
    assertRefused("SELECT * FROM t WHERE a = " + "9".repeat(100_000), "1000 digits");
    assertRefused("SELECT " + "v".repeat(2_000) + " FROM t", "1000 characters");
    assertRefused("SELECT " + "v,".repeat(5_000) + "v FROM t", "4096 values");
  }

  @Test
  void limitsWhatInMultiplies() throws TException {
    String hundred = numbers(100);
    String keys = " WHERE a IN %s AND b IN %<s".formatted(hundred);
    assertThat(cql.rows("SELECT * FROM t" + keys)).isEmpty();
    assertRefused("SELECT * FROM t" + keys + " AND c IN " + hundred, "100000 combinations");
    assertRefused("DELETE FROM t" + keys + " AND c IN " + hundred, "100000 combinations");
    String ofNoRow = "DELETE FROM t" + keys + " AND c IN ();";
    assertRefused("BEGIN BATCH " + ofNoRow.repeat(11) + "APPLY BATCH", "100000 combinations");
    assertRefused("SELECT * FROM t" + keys + " ORDER BY c", "5000 partitions");
    String large = "0x" + "00".repeat(50_000);
    assertRefused(
        "SELECT * FROM t WHERE a = 1 AND b = 1 AND c IN " + numbers(2_000) + " AND d = " + large,
        "64 MiB of keys");
    assertRefused("UPDATE t SET w = " + large + keys + " AND c = 1 AND d = 0x", "at most 64 MiB");
    assertThat(cql.rows("SELECT count(*) FROM t")).containsExactly("0");
  }

  @Test
  void limitsTheLengthOfKeysAndCellNames() {
    String insert = "INSERT INTO t (a, b, c, d) VALUES (1, 1, 1, 0x%s)";
    assertRefused(insert.formatted("00".repeat(65_530)), "65535");
    assertRefused(insert.formatted("00".repeat(70_000)), "65535");
  }

  @Test
  void refusesAnAnswerThatIsTooLargeAndGoesOn() throws TException {
    run("INSERT INTO t (a, b, c, d, w) VALUES (1, 1, 1, 0x, 0x" + "00".repeat(50_000) + ")");
    assertRefused("SELECT " + "w,".repeat(2_000) + "w FROM t", "answer");
    assertThat(cql.rows("SELECT a FROM t")).containsExactly("1");
  }

  private static String numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).collect(joining(",", "(", ")"));
  }

  @Test
  void limitsWhatJsonMultiplies() throws TException {
    run("INSERT INTO t (a, b, c, d) VALUES (1, 1, 1, 0x)");
    assertRefused(
        "SELECT " + "toJson(".repeat(40) + "d" + ")".repeat(40) + " FROM t",
        "JSON text may have at most");
    assertRefused(
        "INSERT INTO t JSON '{\"v\": " + "[".repeat(100_000) + "'", "Could not decode JSON");
    assertRefused(
        "INSERT INTO t JSON '{\"v\": [" + "1,".repeat(300_000) + "1]}'", "250000 names, values");
    run(
        "INSERT INTO t JSON '{\"a\": 1, \"b\": 1, \"c\": 1, \"d\": \"0x\", \"w\": \"0x"
            + "00".repeat(300_000)
            + "\"}'");
  }
}
