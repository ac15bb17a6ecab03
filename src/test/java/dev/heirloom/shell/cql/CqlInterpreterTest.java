package dev.heirloom.shell.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.shell.ShellTestBase;
import dev.heirloom.shell.TestShell;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CqlInterpreterTest extends ShellTestBase {
  private static final String REPLICATION =
      " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};";

  private static final String SCRIPT =
      "CREATE KEYSPACE \"CqlShell\""
          + REPLICATION
          + """
          USE /* quoted */ "CqlShell";
          CREATE TABLE t (k int PRIMARY KEY, a text, b blob, l list<int>, m map<text, boolean>);
          CREATE TABLE "Hits" (k text PRIMARY KEY, n counter);
          BEGIN BATCH
            INSERT INTO t (k, a, b, l) VALUES (1, 'it''s;\tok', 0xcafe, [2, 1]); -- one; two
            INSERT INTO t (k, a, m) VALUES (10, $$日本;$$, {'o''k': true});
          APPLY BATCH;
          UPDATE "Hits" SET n = n - 5 WHERE k = 'a';
          SELECT * FROM t WHERE k IN (1, 10);
          SELECT k FROM t WHERE k = 2;
          SELECT n AS total FROM "Hits";
          DESCRIBE TABLES;
          consistency quorum;
          DROP KEYSPACE "CqlShell";
          """;

  private static final String PRINTED =
      """
        k | a         | b      | l      | m
      ----+-----------+--------+--------+----------------
        1 | it's;\\tok | 0xcafe | [2, 1] | null
       10 | 日本;     | null   | null   | {'o''k': true}
      (2 rows)

      (0 rows)

       total
      -------
          -5
      (1 row)

      "Hits"
      t
      The consistency level is QUORUM.
      """;

  @Test
  void printsTablesFromHeirloom() {
    assertThat(shell.cql(SCRIPT)).isEqualTo(PRINTED);
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_2", "V3_11"})
  void printsTheSameFromCassandra(Release release) {
    RealCassandra cassandra = RealCassandra.shared(release);
    try (HeirloomClient client = HeirloomClient.connect(cassandra.host(), cassandra.thriftPort())) {
      assertThat(new TestShell(client).cql(SCRIPT)).isEqualTo(PRINTED);
    }
  }

  @Test
  void aSyntaxErrorFromEitherServerHasItsPlaceInTheScript() {
    String script = "HELP;\nHELP; SELECT *\n  FRM t;";
    RealCassandra cassandra = RealCassandra.shared(Release.V3_11);
    try (HeirloomClient client = HeirloomClient.connect(cassandra.host(), cassandra.thriftPort())) {
      assertThatThrownBy(() -> new TestShell(client).cql(script))
          .hasMessageStartingWith("line 3, column 3: ");
    }
    assertThatThrownBy(() -> shell.cql(script)).hasMessageStartingWith("line 3, column 3: ");
  }

  @Test
  void theShellsOwnStatementsSayWhatTheyExpect() {
    assertThatThrownBy(() -> shell.cql("HELP; DESCRIBE /* which? */ TABLE t;"))
        .hasMessage("line 1, column 29: expected 'KEYSPACES' or 'TABLES', but found 'TABLE'");
    assertThatThrownBy(() -> shell.cql("CONSISTENCY most;")).hasMessageContaining("'quorum'");
  }

  @Test
  void theExampleInTheHelpRuns() {
    String example = shell.cql("help").split("\n\n", -1)[1];

    assertThat(shell.cql(example)).contains(" monday | tea  |    3\n");
  }

  @Test
  void aRefusalNamesTheStatementsLine() {
    assertThatThrownBy(() -> shell.cql("HELP;\n\nUSE nowhere;"))
        .hasMessageMatching("line 3: .*nowhere.*");
  }

  @Test
  void aNameThatLostItsCapitalsGetsAHint() {
    shell.cli("create keyspace Atlas; use Atlas; create column family Cities;");

    assertThatThrownBy(() -> shell.cql("SELECT * FROM Cities;"))
        .hasMessage(
            "line 1: unconfigured table cities. To keep a name's capitals, quote it: \"Cities\"");
    assertThatThrownBy(() -> shell.cql("USE Atlas;")).hasMessageEndingWith("quote it: \"Atlas\"");
    assertThatThrownBy(() -> shell.cql("SELECT * FROM towns;"))
        .hasMessage("line 1: unconfigured table towns");
  }

  @Test
  void droppingTheCurrentKeyspaceLeavesIt() {
    String script = "CREATE KEYSPACE gone" + REPLICATION + "USE Gone; DROP KEYSPACE gone;";

    assertThatThrownBy(() -> shell.cql(script + "DESCRIBE TABLES;"))
        .hasMessageContaining("Choose a keyspace first");
  }
}
