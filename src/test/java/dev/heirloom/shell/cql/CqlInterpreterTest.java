package dev.heirloom.shell.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.TestServer;
import dev.heirloom.shell.ShellTestBase;
import dev.heirloom.shell.TestShell;
import dev.heirloom.shell.console.Output;
import dev.heirloom.shell.console.Script;
import dev.heirloom.shell.console.ServerLink;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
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
    assertThatThrownBy(() -> shell.cql("HELP; DESCRIBE /* which? */ KEYSPACES t;"))
        .hasMessageMatching("line 1, column 39: expected .*, but found 't'");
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

  @Test
  void cqlshsOwnCommandsAreSkippedOrExplained() {
    assertThat(shell.cql("PAGING OFF; expand on;"))
        .contains("PAGING is a command of cqlsh, and is skipped");
    assertThatThrownBy(() -> shell.cql("COPY t (k, v) FROM 't.csv';"))
        .hasMessageContaining("heirloom load");
  }

  @Test
  void whatIsDescribedRunsAgain() {
    assertDescriptionRunsAgain(shell);
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_2", "V3_11"})
  void whatCassandraDescribesRunsAgain(Release release) {
    RealCassandra cassandra = RealCassandra.shared(release);
    try (HeirloomClient client = HeirloomClient.connect(cassandra.host(), cassandra.thriftPort())) {
      assertDescriptionRunsAgain(new TestShell(client));
    }
  }

  private static void assertDescriptionRunsAgain(TestShell shell) {
    shell.cql(
        "CREATE KEYSPACE described"
            + REPLICATION
            + """
            USE described;
            CREATE TYPE spot (x int);
            CREATE TYPE place ("Street" text, at frozen<spot>);
            CREATE TABLE "Shops" (a int, b text, "from" timestamp, s text static, p frozen<place>,
              m map<text, int>, PRIMARY KEY ((a, b), "from"))
              WITH CLUSTERING ORDER BY ("from" DESC) AND comment = 'it''s' AND gc_grace_seconds = 5;
            CREATE INDEX by_key ON "Shops" (keys(m));
            CREATE TABLE log (k int, c int, v text, PRIMARY KEY (k, c)) WITH COMPACT STORAGE;
            """);
    shell.cli("use described; create column family Carts with column_type = Super;");
    String table = shell.cql("DESCRIBE TABLE described.\"Shops\";");
    assertThat(table)
        .startsWith(
            """
            CREATE TABLE described."Shops" (
                a int,
                b text,
                "from" timestamp,
                s text static,
                m map<text, int>,
                p frozen<place>,
                PRIMARY KEY ((a, b), "from")
            ) WITH CLUSTERING ORDER BY ("from" DESC)
            """)
        .contains(
            "comment = 'it''s'",
            "gc_grace_seconds = 5",
            "CREATE INDEX by_key ON described.\"Shops\" (keys(m));");

    String keyspace = shell.cql("DESCRIBE KEYSPACE;");
    assertThat(keyspace)
        .contains(table, "-- CQL cannot create this family", "WITH COMPACT STORAGE");
    shell.cql("DROP KEYSPACE described;" + keyspace);
    assertThat(shell.cql("DESCRIBE described; DROP KEYSPACE described;"))
        .isEqualTo(keyspace.replaceAll("(?m)^--.*\n", ""));
  }

  @Test
  void cql2GivesEachRowItsOwnColumns() throws IOException {
    String script =
        """
        CREATE KEYSPACE Older WITH strategy_class = 'SimpleStrategy' AND strategy_options:replication_factor = 1;
        USE Older;
        CREATE COLUMNFAMILY Bins (KEY text PRIMARY KEY) WITH comparator = bigint AND default_validation = text;
        INSERT INTO Bins (KEY, 1, 2) VALUES ('a', 'tea', 'jam');
        INSERT INTO Bins (KEY, 3) VALUES ('b', 'figs');
        SELECT * FROM Bins WHERE KEY IN ('a', 'b');
        """;
    StringWriter printed = new StringWriter();
    Output output = new Output(printed, printed, false);
    try (TestServer server = new TestServer();
        ServerLink link = ServerLink.borrowing(server.client())) {
      new Script(new StringReader(script), new CqlInterpreter(link, output, true), output).run();
    }

    assertThat(printed.toString())
        .contains(
            " KEY | 1   | 2\n-----+-----+-----\n a   | tea | jam\n",
            " KEY | 3\n-----+------\n b   | figs\n")
        .endsWith("(2 rows)\n\n");
  }
}
