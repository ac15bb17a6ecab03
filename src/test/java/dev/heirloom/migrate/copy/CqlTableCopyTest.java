package dev.heirloom.migrate.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.TestServer;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.ServerProcess;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CqlTableCopyTest {
  private static final String SCHEMA =
      """
      CREATE TYPE place (street text, floors list<int>);
      CREATE TABLE rich (k int, j text, c int, d text, s text static, tags set<int> static, v text,
        l list<int>, m map<text, int>, f frozen<list<int>>, p frozen<place>,
        PRIMARY KEY ((k, j), c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC);
      CREATE INDEX ON rich (v);
      CREATE TABLE hits (k int, c int, n counter, PRIMARY KEY (k, c));
      CREATE TABLE compact (id int, at int, reading text, PRIMARY KEY (id, at)) WITH COMPACT STORAGE;
      """;

  private static final String STAYS =
      """
      CREATE TYPE stay (nights int, span duration);
      CREATE TABLE stays (k int PRIMARY KEY, v text, u stay);
      INSERT INTO stays (k, v, u) VALUES (1, 'v', {nights: 2, span: 1mo2d3h});
      INSERT INTO stays (k, u) VALUES (2, {nights: 1, span: 1d});
      """;
  private static final String READ =
      """
      SELECT * FROM rich; SELECT writetime(v), writetime(s) FROM rich WHERE k = 1 AND j = 'a';
      SELECT k, c FROM rich WHERE v = 'brief'; SELECT * FROM hits; SELECT id, at, reading FROM compact;
      """;

  @ParameterizedTest
  @EnumSource(names = {"V2_2", "V3_11"})
  void tablesGoFromCassandraAndBack(Release release) {
    RealCassandra node = RealCassandra.shared(release);
    try (HeirloomClient old = HeirloomClient.connect(node.host(), node.thriftPort());
        TestServer server = new TestServer()) {
      TestServer.enterNewKeyspace(old, "Tables");
      fill(old);
      String original = TestServer.cql(old, READ);

      Copier out = new Copier(old.settings(), server.settings());
      out.run();
      out.run();
      server.client().use("Tables");
      assertThat(TestServer.cql(server.client(), READ)).isEqualTo(original);
      assertThat(out.differences()).isEmpty();

      TestServer.cql(old, "DROP KEYSPACE \"Tables\";");
      Copier back = new Copier(server.settings(), old.settings());
      back.run();
      back.run();
      assertThat(TestServer.cql(old, "USE \"Tables\"; SELECT * FROM rich;"))
          .isEqualTo(TestServer.cql(server.client(), "SELECT * FROM rich;"));
      assertThat(back.differences()).isEmpty();
    }
  }

  /** Thrift lists the first two tables as families there, and 1.2 gives counters a marker. */
  @ParameterizedTest
  @EnumSource(names = {"V1_2", "V2_0"})
  void tablesOfEarlyReleasesStayTables(Release release) {
    RealCassandra node = RealCassandra.shared(release);
    try (HeirloomClient old = HeirloomClient.connect(node.host(), node.thriftPort());
        TestServer target = new TestServer()) {
      TestServer.enterNewKeyspace(old, "Early");
      TestServer.run(
          old,
          """
          create column family Names with comparator = 'CompositeType(Int32Type,UTF8Type)';
          set Names['01']['1:ann'] = '02';
          """);
      TestServer.cql(
          old,
          """
          CREATE TABLE pairs (a int, b int, PRIMARY KEY (a, b));
          CREATE TABLE ids (id int PRIMARY KEY);
          CREATE TABLE hits (page int PRIMARY KEY, n counter);
          INSERT INTO pairs (a, b) VALUES (1, 2);
          INSERT INTO ids (id) VALUES (3);
          UPDATE hits SET n = n + 70 WHERE page = 1;
          """);
      Copier copy = new Copier(old.settings(), target.settings());
      copy.run();

      target.client().use("Early");
      String read = "SELECT a, b FROM pairs; SELECT id FROM ids; SELECT page, n FROM hits;";
      assertThat(TestServer.cql(target.client(), read))
          .contains("70")
          .isEqualTo(TestServer.cql(old, read));
      assertThat(TestServer.dump(target.client().family("Names"))).containsExactly("01/1:ann = 02");
      assertThat(copy.differences()).isEmpty();
    }
  }

  @Test
  void rowsExpireWholeAndDeletionsArePruned() {
    AtomicLong age = new AtomicLong();
    try (TestServer source = new TestServer();
        TestServer target =
            new TestServer(Heirloom.builder().clock(() -> Instant.now().plusSeconds(age.get())))) {
      fill(source.client());
      Copier copy = new Copier(source.settings(), target.settings());
      copy.run();
      String changes =
          """
          DELETE FROM rich WHERE k = 1 AND j = 'a' AND c = 2;
          DELETE FROM rich WHERE k = 1 AND j = 'a' AND c = 3;
          UPDATE rich SET v = 'again' WHERE k = 1 AND j = 'a' AND c = 3 AND d = 'x0';
          DELETE m['b'], l[0], f FROM rich WHERE k = 1 AND j = 'a' AND c = 4 AND d = 'x0';
          DELETE l FROM rich WHERE k = 1 AND j = 'a' AND c = 5 AND d = 'x0';
          UPDATE rich SET tags = tags - {1} WHERE k = 1 AND j = 'a';
          DELETE FROM hits WHERE k = 1 AND c = 1;
          """;
      TestServer.cql(source.client(), changes);
      assertThat(copy.differences()).isNotEmpty();

      copy.run("--prune");
      assertThat(copy.differences()).isEmpty();
      assertThat(TestServer.cql(target.client(), READ))
          .isEqualTo(TestServer.cql(source.client(), READ));
      age.set(5_001);
      assertThat(TestServer.cql(target.client(), "SELECT * FROM rich WHERE k = 2 AND j = 'b';"))
          .startsWith("(0 rows)");
    }
  }

  @Test
  void eachFieldOfAUserTypeKeepsItsTimes() {
    AtomicLong age = new AtomicLong();
    RealCassandra node = RealCassandra.shared(Release.V3_11);
    try (HeirloomClient old = HeirloomClient.connect(node.host(), node.thriftPort());
        TestServer target =
            new TestServer(Heirloom.builder().clock(() -> Instant.now().plusSeconds(age.get())))) {
      TestServer.enterNewKeyspace(old, "Stays");
      TestServer.cql(old, STAYS);
      TestServer.cql(old, "UPDATE stays USING TTL 5000 SET u.nights = 3 WHERE k = 1;");
      Copier copy = new Copier(old.settings(), target.settings());
      copy.run();
      TestServer.cql(old, "DELETE u.span FROM stays WHERE k = 2;");
      assertThat(copy.run("--prune")).contains("1 removed");
      assertThat(copy.differences()).isEmpty();

      age.set(5_001);
      assertThat(TestServer.cql(target.client(), "SELECT u FROM \"Stays\".stays;"))
          .contains("{nights: null, span: 1mo2d3h}", "{nights: 1, span: null}");
    }
  }

  /** A gateway serves a CQL table only through CQL, where 3.11 shows no times for a collection. */
  @Test
  void aValueIsNotGivenItsRowsExpiryUnasked() throws IOException {
    RealCassandra node = RealCassandra.shared(Release.V3_11);
    try (ServerProcess gateway =
            ServerProcess.with("--cql=" + node.host() + ":" + node.nativePort()).launch();
        HeirloomClient old = gateway.connect();
        TestServer target = new TestServer()) {
      TestServer.enterNewKeyspace(old, "Guessed");
      TestServer.cql(
          old,
          """
          CREATE TABLE t (k int PRIMARY KEY, v text, tags set<text>);
          INSERT INTO t (k, v, tags) VALUES (1, 'v', {'lasting'});
          """);
      Copier copy = new Copier(old.settings(), target.settings());
      assertThat(copy.run()).contains("took those of their rows");

      TestServer.cql(old, "UPDATE t USING TTL 5000 SET v = 'brief' WHERE k = 1;");
      assertThatThrownBy(copy::run).hasMessageContaining("may expire");
      copy.run("--unknown-expiry=restart");
      assertThat(copy.differences()).isEmpty();
      assertThat(TestServer.cql(target.client(), "SELECT * FROM \"Guessed\".t;"))
          .contains("brief", "lasting");

      // UPDATE writes no marker, which the gateway's side cannot show.
      target.client().use("Guessed");
      TestServer.cql(target.client(), "UPDATE t SET v = 'new' WHERE k = 2;");
      Copier back = new Copier(target.settings(), old.settings(), "--table=t");
      assertThat(back.differences()).singleElement().asString().contains("t['2']['v']: missing");
      back.run("--prune");
      assertThat(back.differences()).isEmpty();
    }
  }

  @Test
  void aTableWithOtherColumnsIsRefused() {
    try (TestServer source = new TestServer();
        TestServer target = new TestServer()) {
      TestServer.cql(source.client(), "CREATE TABLE t (k int PRIMARY KEY, v int);");
      Copier copy = new Copier(source.settings(), target.settings());
      assertThat(copy.differences()).containsExactly("t: the family is missing from the target");
      TestServer.cql(target.client(), "CREATE TABLE t (k int PRIMARY KEY, v text);");
      assertThatThrownBy(copy::run).hasMessageContaining("differs in its columns");
    }
  }

  /** Enough rows that pages end inside them, and inside their collections. */
  private static void fill(HeirloomClient client) {
    StringBuilder script = new StringBuilder(SCHEMA);
    for (int i = 0; i < 30; i++) {
      script.append(
          """
          INSERT INTO rich (k, j, c, d, s, tags, v, l, m, f, p) VALUES (1, 'a', %d, 'x%d', 's', {1, 2},
            'v', [3, 1, 3], {'a': 1, 'b': 2}, [%1$d], {street: 'High', floors: [1]});
          """
              .formatted(i / 3, i % 3));
    }
    script.append(
        """
        INSERT INTO rich (k, j, c, d, v, l, m) VALUES (2, 'b', 1, '', 'brief', [1], {'a': 1})
          USING TIMESTAMP 7 AND TTL 5000;
        INSERT INTO rich (k, j, c, d) VALUES (2, 'b', 2, 'bare') USING TTL 5000;
        UPDATE rich USING TTL 9000 SET l = l + [9] WHERE k = 1 AND j = 'a' AND c = 0 AND d = 'x0';
        UPDATE rich SET v = 'updated' WHERE k = 3 AND j = 'c' AND c = 1 AND d = 'x';
        INSERT INTO rich (k, j, s) VALUES (4, 'd', 'alone');
        UPDATE hits SET n = n + 70 WHERE k = 1 AND c = 1;
        UPDATE hits SET n = n - 5 WHERE k = 1 AND c = 2;
        INSERT INTO compact (id, at, reading) VALUES (1, 2, 'warm');
        """);
    TestServer.cql(client, script.toString());
  }
}
