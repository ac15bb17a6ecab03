package dev.heirloom.gateway;

import static dev.heirloom.model.Consistency.ONE;
import static dev.heirloom.store.Subject.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.QueryEngine.Caller;
import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Batch;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.store.Rows;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForwardingEngineTest {
  private static final QueryOptions AT_ONE = QueryOptions.at(ONE, false);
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
        .isEqualTo(
            new Result.SchemaChanged(
                Result.SchemaChanged.Action.CREATED,
                Result.SchemaChanged.Target.TABLE,
                "mine",
                "mixed"));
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
            new Result.Column("mine", "t", "k", ScalarType.INT32),
            new Result.Column("mine", "t", "c", ScalarType.INT32),
            new Result.Column("mine", "t", "v", ScalarType.UTF8));
    insert.execute(
        Arguments.of(Arrays.asList(Bytes.ofInt(1), Bytes.ofInt(-1), null)),
        OWNER.permissions(),
        AT_ONE);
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
    assertRefused("3 markers", () -> insert.execute(Arguments.NONE, OWNER.permissions(), AT_ONE));
    assertRefused(
        "byte",
        () ->
            insert.execute(
                Arguments.of(List.of(Bytes.ofLong(1), Bytes.ofInt(1), Bytes.EMPTY)),
                OWNER.permissions(),
                AT_ONE));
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

    assertThat(firstColumn(theirs.execute(Arguments.NONE, Permissions.ALL, AT_ONE)))
        .containsExactly("secret");
    assertThat(firstColumn(mine.execute(Arguments.NONE, OWNER.permissions(), AT_ONE))).isEmpty();
    assertUnauthorized(() -> theirs.execute(Arguments.NONE, OWNER.permissions(), AT_ONE));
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
    assertUnauthorized(() -> engine.execute(statement, OWNER, Arguments.NONE, AT_ONE));
    assertUnauthorized(() -> engine.prepare(statement, OWNER));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM system_auth.roles",
        "SELECT * FROM system_distributed.repair_history",
        "SELECT * FROM system_views.settings",
        "SELECT * FROM system.prepared_statements",
        "ALTER KEYSPACE system_auth WITH durable_writes = false",
        "CREATE ROLE root WITH SUPERUSER = true",
        "DESCRIBE SCHEMA",
        "EXPLAIN SELECT * FROM t"
      })
  void nobodyReachesCassandrasOwnAffairs(String statement) {
    assertThat(
            catchThrowableOfType(
                    RequestException.class,
                    () -> engine.execute(statement, ADMIN, Arguments.NONE, AT_ONE))
                .kind())
        .isIn(RequestException.Kind.INVALID, RequestException.Kind.SYNTAX);
  }

  @Test
  void useAndTheOldSystemTablesAreAnsweredHere() {
    assertThat(engine.execute("USE theirs", ADMIN, Arguments.NONE, AT_ONE))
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
  void aFamilyLooksAsItDidIn22() {
    run("CREATE TABLE people (id text PRIMARY KEY, age int, state text) WITH COMPACT STORAGE");
    Rows people = cluster.rows("people");
    people.write(
        "ann", people.put("state", "TX", 1), people.put("x", "01", 1), people.put("y", "02", 1));
    run("CREATE INDEX by_state ON people (state)");
    run("ALTER TABLE people ADD email text");

    assertThat(firstColumn(run("INSERT INTO people (id, age) VALUES ('bob', 30) IF NOT EXISTS")))
        .containsExactly("true");
    assertThat(firstColumn(run("UPDATE people SET state = 'CA' WHERE id = 'bob' IF age = 31")))
        .containsExactly("false");
    assertThat(firstColumn(run("SELECT count(*) FROM people"))).containsExactly("2");
    assertThat(firstColumn(run("SELECT id, email FROM people WHERE state = 'TX'")))
        .containsExactly("ann");
    assertThat(people.read("bob")).containsExactly("age=30");
    assertRefused(
        "send two",
        () ->
            run(
                "BEGIN BATCH DELETE FROM people WHERE id = 'a' DELETE FROM t WHERE k = 1 APPLY BATCH"));
    assertRefused("Thrift definition", () -> run("ALTER TABLE t WITH comment = 'heirloom:{}'"));
    run("DROP INDEX by_state");
    assertThat(cluster.rows("people").table().indexes()).isEmpty();
  }

  @Test
  void pagesTimestampsUnsetValuesAndBatchesArePassedOn() {
    QueryEngine.Prepared insert = engine.prepare("INSERT INTO t (k, c, v) VALUES (?, ?, ?)", OWNER);
    Bytes key = Bytes.ofInt(9);
    List<QueryEngine.Bound> three =
        IntStream.range(0, 3)
            .mapToObj(
                c ->
                    new QueryEngine.Bound(
                        insert, Arguments.of(List.of(key, Bytes.ofInt(c), Bytes.ofUtf8("v")))))
            .toList();
    engine.executeBatch(
        Batch.Kind.LOGGED,
        three,
        OWNER.permissions(),
        new QueryOptions(ONE, Consistency.SERIAL, OptionalLong.of(77), 0, null));
    insert.execute(
        new Arguments(Arrays.asList(key, Bytes.ofInt(0), null), Set.of(2), List.of()),
        OWNER.permissions(),
        AT_ONE);

    String select = "SELECT writetime(v) FROM t WHERE k = 9";
    Result.Rows first = (Result.Rows) engine.execute(select, OWNER, Arguments.NONE, page(null));
    assertThat(firstColumn(first)).containsExactly("77", "77");
    Result.Rows last =
        (Result.Rows)
            engine.execute(select, OWNER, Arguments.NONE, page(first.pagingState().get()));
    assertThat(firstColumn(last)).containsExactly("77");
    assertThat(last.pagingState().get()).isNull();
    assertThat(insert.partitionKeyPositions()).containsExactly(0);
  }

  @Test
  void userTypesAndChangedTablesAreDescribed() {
    run("CREATE TYPE IF NOT EXISTS place (city text)");
    run("CREATE TABLE homes (id int PRIMARY KEY, at frozen<place>, past frozen<list<int>>)");
    QueryEngine.Prepared all = engine.prepare("SELECT * FROM homes", OWNER);

    assertThat(all.resultColumns())
        .extracting(column -> CqlTypes.nameOf(column.type()))
        .containsExactly("int", "frozen<place>", "frozen<list<int>>");
    assertThat(cluster.store().catalog().schema().keyspace("mine").types()).containsKey("place");
    assertThat(run("CREATE TYPE IF NOT EXISTS place (city text)")).isEqualTo(Result.DONE);
    assertThat(all.isStale()).isFalse();
    run("ALTER TABLE homes ADD rooms int");
    assertThat(all.isStale()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    select a from t where b = 'from' | select a from "K" . t where b = 'from'
    DELETE FROM other.t WHERE a = 1 IF EXISTS | DELETE FROM other . t WHERE a = 1 IF EXISTS
    TRUNCATE TABLE "T" | TRUNCATE TABLE "K" . "T"
    DROP TABLE IF EXISTS exists | DROP TABLE IF EXISTS "K" . exists
    DROP INDEX i | DROP INDEX "K" . i
    CREATE INDEX IF NOT EXISTS i ON t (a) | CREATE INDEX IF NOT EXISTS i ON "K" . t ( a )
    DROP KEYSPACE gone | DROP KEYSPACE gone
    """)
  void namesAreGivenTheCallersKeyspace(String text, String sent) {
    assertThat(ForwardedStatement.parse(text, "K").qualified()).isEqualTo(sent);
  }

  private static QueryOptions page(Bytes state) {
    return new QueryOptions(ONE, Consistency.SERIAL, OptionalLong.empty(), 2, state);
  }

  private static Result run(String statement) {
    return engine.execute(statement, OWNER, Arguments.NONE, AT_ONE);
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
