package dev.heirloom.gateway;

import static dev.heirloom.model.Consistency.ONE;
import static dev.heirloom.store.Subject.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.QueryEngine.Caller;
import dev.heirloom.cql.Result;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForwardingEngineTest {
  private static final Caller ADMIN = new Caller("mine", Permissions.ALL);
  private static final Caller OWNER =
      new Caller("mine", (right, keyspace) -> keyspace.equals("mine"));

  private static SharedCluster cluster;
  private static QueryEngine engine;

  @BeforeAll
  static void createTables() throws IOException {
    cluster =
        SharedCluster.with(
            "mine",
            "CREATE TABLE %s.t (k int, c int, v text, PRIMARY KEY (k, c))",
            """
            CREATE KEYSPACE theirs
              WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}""",
            "CREATE TABLE theirs.t (k int, c int, v text, PRIMARY KEY (k, c))",
            "INSERT INTO theirs.t (k, c, v) VALUES (7, 7, 'secret')");
    engine = SharedCluster.engineOf(cluster.store());
  }

  @AfterAll
  static void disconnect() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void resultsCarryTheirTypesAndRawValues() {
    assertThat(
            run(
                "CREATE TABLE mixed (id int PRIMARY KEY, \"M\" map<text, frozen<list<int>>>, d date)"))
        .isEqualTo(Result.SCHEMA_CHANGED);
    assertThat(run("insert into mixed (id, \"M\") values (-1, {'it''s': [2]}); -- done"))
        .isEqualTo(Result.DONE);

    Result.Rows rows = (Result.Rows) run("SELECT id, \"M\", d AS day FROM mixed");

    assertThat(rows.columns())
        .extracting(column -> column.name() + " " + CqlTypes.nameOf(column.type()))
        .containsExactly("id int", "M map<text, frozen<list<int>>>", "day date");
    assertThat(rows.rows().toList())
        .containsExactly(
            Arrays.asList(
                Bytes.ofInt(-1),
                Bytes.ofHex("0000000100000004697427730000000c000000010000000400000002"),
                null));
  }

  @Test
  void preparedStatementsBindValuesAndAllPagesAreFetched() {
    QueryEngine.Prepared insert =
        engine.prepare("INSERT INTO t (k, c, v) VALUES (?, :c, ?)", OWNER);
    assertThat(insert.variables())
        .containsExactly(
            new Result.Column("k", ScalarType.INT32),
            new Result.Column("c", ScalarType.INT32),
            new Result.Column("v", ScalarType.UTF8));
    insert.execute(Arrays.asList(Bytes.ofInt(1), Bytes.ofInt(-1), null), OWNER.permissions(), ONE);
    run(
        IntStream.range(0, ClusterSession.PAGE_SIZE + 10)
            .mapToObj(c -> "INSERT INTO t (k, c) VALUES (2, " + c + ");")
            .reduce("BEGIN UNLOGGED BATCH ", String::concat)
            .concat("APPLY BATCH"));

    assertThat(firstColumn(run("SELECT c FROM t WHERE k = 2")))
        .hasSize(ClusterSession.PAGE_SIZE + 10);
    assertThat(firstColumn(run("SELECT c FROM t WHERE k IN (2, 1) ORDER BY c")))
        .hasSize(ClusterSession.PAGE_SIZE + 11)
        .startsWith("-1", "0");
    assertRefused("3 markers", () -> insert.execute(List.of(), OWNER.permissions(), ONE));
    assertRefused(
        "byte",
        () ->
            insert.execute(
                List.of(Bytes.ofLong(1), Bytes.ofInt(1), Bytes.EMPTY), OWNER.permissions(), ONE));
  }

  @Test
  void conditionsAnswerWithARow() {
    String claim = "INSERT INTO t (k, c, v) VALUES (3, 3, $$a'b$$) IF NOT EXISTS";

    assertThat(firstColumn(run(claim))).containsExactly("true");
    assertThat(firstColumn(run(claim))).containsExactly("false");
    assertThat(firstColumn(run("SELECT v FROM t WHERE k = 3"))).containsExactly("a'b");
  }

  @Test
  void oneTextPreparedInTwoKeyspacesStaysTwoStatements() {
    String text = "SELECT v FROM t WHERE k = 7";
    QueryEngine.Prepared theirs = engine.prepare(text, new Caller("theirs", Permissions.ALL));
    QueryEngine.Prepared mine = engine.prepare(text, OWNER);

    assertThat(firstColumn(theirs.execute(List.of(), Permissions.ALL, ONE)))
        .containsExactly("secret");
    assertThat(firstColumn(mine.execute(List.of(), OWNER.permissions(), ONE))).isEmpty();
    assertUnauthorized(() -> theirs.execute(List.of(), OWNER.permissions(), ONE));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM theirs.t",
        "SELECT * FROM /* mine.t */ THEIRS . t",
        "SELECT * FROM -- mine.t\r\"theirs\".t",
        "BEGIN BATCH DELETE FROM t WHERE k = 7; DELETE FROM theirs.t WHERE k = 7; APPLY BATCH",
        "TRUNCATE theirs.t",
        "DROP KEYSPACE theirs",
        "CREATE INDEX ON theirs.t (v)",
        "SELECT * FROM system_auth.roles"
      })
  void anotherKeyspaceTakesItsOwnRights(String statement) {
    assertUnauthorized(() -> engine.execute(statement, OWNER, ONE));
    assertUnauthorized(() -> engine.prepare(statement, OWNER));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM system_auth.roles",
        "SELECT * FROM system_schema.tables",
        "SELECT * FROM system_views.settings",
        "SELECT * FROM system.prepared_statements",
        "ALTER KEYSPACE system_auth WITH durable_writes = false",
        "CREATE ROLE root WITH SUPERUSER = true",
        "DESCRIBE SCHEMA",
        "EXPLAIN SELECT * FROM t"
      })
  void nobodyReachesCassandrasOwnAffairs(String statement) {
    assertRefused("", () -> engine.execute(statement, ADMIN, ONE));
  }

  @Test
  void useAndTheOldSystemTablesAreAnsweredHere() {
    assertThat(engine.execute("USE theirs", ADMIN, ONE))
        .isEqualTo(new Result.KeyspaceChanged("theirs"));
    assertThat(firstColumn(run("SELECT keyspace_name FROM system.schema_keyspaces")))
        .contains("mine")
        .doesNotContain("theirs");
    assertThat(
            firstColumn(
                run(
                    "SELECT column_name FROM system.schema_columns"
                        + " WHERE keyspace_name = 'mine' AND columnfamily_name = 't'")))
        .containsExactly("c", "k", "v");
  }

  @Test
  void aFamilyIsATableOfBlobsThatCqlMayNotReshape() {
    Table table = Table.dense("mine", "family", ScalarType.LONG, ScalarType.UTF8);
    cluster.store().catalog().change(schema -> schema.createTable(table));

    run("INSERT INTO family (key, column1, value) VALUES (0x01, 5, textAsBlob('five'))");

    assertThat(cluster.rows("family").read("01")).containsExactly("5=five");
    assertRefused("no longer use it", () -> run("ALTER TABLE family ADD email text"));
    assertRefused("no longer use it", () -> run("ALTER TABLE family RENAME column1 TO n"));
    assertRefused("Thrift definition", () -> run("ALTER TABLE family WITH comment = 'mine'"));
    assertRefused("Thrift definition", () -> run("ALTER TABLE t WITH comment = 'heirloom:{}'"));
  }

  private static Result run(String statement) {
    return engine.execute(statement, OWNER, ONE);
  }

  private static List<String> firstColumn(Result result) {
    Result.Rows rows = (Result.Rows) result;
    return rows.rows().map(row -> rows.columns().get(0).type().format(row.get(0))).toList();
  }

  private static void assertUnauthorized(ThrowingCallable call) {
    assertThat(catchThrowableOfType(RequestException.class, call).kind())
        .isEqualTo(RequestException.Kind.UNAUTHORIZED);
  }
}
