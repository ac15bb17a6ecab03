package dev.heirloom.cql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.cql.parse.Batch;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the native protocol asks of an engine, beyond running a text. */
class QueryEngineTest extends EngineTestBase {
  private static final Bytes ONE = Bytes.ofInt(1);
  private static final Bytes TWO = Bytes.ofInt(2);

  @BeforeEach
  void createTable() {
    run(
        "CREATE TABLE t (a int, b int, v int, l list<int>, PRIMARY KEY ((a, b))) WITH default_time_to_live = 500");
  }

  @Test
  void anUnsetValueLeavesItsColumnAndANullDeletesIt() {
    run("INSERT INTO t (a, b, v, l) VALUES (1, 1, 7, [7])");
    String update = "UPDATE t USING TTL ? AND TIMESTAMP ? SET v = ?, l = ? WHERE a = 1 AND b = 1";
    List<Bytes> nulls = Arrays.asList(null, null, null, null);

    engine.execute(update, CALLER, new Arguments(nulls, Set.of(0, 1, 2), List.of()), AT_ONE);

    assertThat(rows("SELECT v, l FROM t")).containsExactly("7 | null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t WHERE a = ? AND b = 1",
        "SELECT * FROM t WHERE a IN ? AND b = 1",
        "UPDATE t SET v = 1 WHERE a = 1 AND b = 1 IF v = ?",
        "UPDATE t SET l = [?] WHERE a = 1 AND b = 1",
        "UPDATE t SET v = blobAsInt(?) WHERE a = 1 AND b = 1",
        "INSERT INTO t JSON ?"
      })
  void elsewhereAValueMustBeSet(String statement) {
    Arguments unset = new Arguments(Arrays.asList((Bytes) null), Set.of(0), List.of());
    assertThat(refusalOf(() -> engine.execute(statement, CALLER, unset, AT_ONE)))
        .hasMessageContaining("Invalid unset value");
  }

  @Test
  void valuesMayComeByName() {
    String insert = "INSERT INTO t (a, b, v) VALUES (:key, :key, ?)";
    engine.execute(
        insert, CALLER, new Arguments(List.of(TWO, ONE), Set.of(), List.of("v", "key")), AT_ONE);

    assertThat(rows("SELECT a, b, v FROM t")).containsExactly("1 | 1 | 2");
    Arguments partial = new Arguments(List.of(ONE), Set.of(), List.of("key"));
    assertThat(refusalOf(() -> engine.execute(insert, CALLER, partial, AT_ONE)))
        .hasMessageContaining("no value is named v");
  }

  @Test
  void aBatchOfSeparateStatementsHasTheClientsTimestamp() {
    QueryOptions stamped =
        new QueryOptions(Consistency.ONE, Consistency.SERIAL, OptionalLong.of(42), 0, null);
    List<QueryEngine.Bound> batch =
        List.of(
            bound("INSERT INTO t (a, b, v) VALUES (?, 1, ?)", ONE, TWO),
            bound("UPDATE t USING TIMESTAMP 7 SET v = ? WHERE a = 2 AND b = 1", ONE));

    engine.executeBatch(Batch.Kind.LOGGED, batch, Permissions.ALL, stamped);

    assertThat(rows("SELECT v, writetime(v) FROM t WHERE a IN (1, 2) AND b = 1"))
        .containsExactly("2 | 42", "1 | 7");
  }

  @Test
  void aBatchOfSeparateStatementsIsCheckedAsAWhole() {
    QueryEngine.Bound write = bound("UPDATE t SET l = [?] WHERE a = 1 AND b = 1", ONE);
    QueryEngine.Bound guarded = bound("UPDATE t SET v = 1 WHERE a = 1 AND b = 1 IF v = ?", TWO);
    Permissions readOnly = (right, keyspace) -> right == Permissions.Right.READ;

    assertThat(rows(batch(Permissions.ALL, write, guarded))).containsExactly("false");
    assertThat(refusalOf(() -> batch(Permissions.ALL, write, bound("SELECT * FROM t"))))
        .hasMessageContaining("only UPDATE, INSERT and DELETE");
    assertThat(refusalOf(() -> batch(readOnly, write)).kind())
        .isEqualTo(RequestException.Kind.UNAUTHORIZED);
    assertThat(rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void aSmallRequestCannotMultiplyWithoutBound() {
    String repeating =
        "UPDATE t SET l = [" + "blobAsInt(:x), ".repeat(100) + "1] WHERE a = 1 AND b = 1";
    Arguments large = new Arguments(List.of(Bytes.wrap(new byte[1 << 20])), Set.of(), List.of("x"));
    assertThat(refusalOf(() -> engine.execute(repeating, CALLER, large, AT_ONE)))
        .hasMessageContaining("may repeat at most 64 MiB");

    QueryEngine.Bound[] copies = new QueryEngine.Bound[1_000];
    Arrays.fill(
        copies, bound("INSERT INTO t JSON '{\"a\": 1, \"b\": 1}" + " ".repeat(100_000) + "'"));
    assertThat(refusalOf(() -> batch(Permissions.ALL, copies)))
        .hasMessageContaining("characters in all");
  }

  @Test
  void whatAShortStatementHoldsIsChargedToItsCall() {
    String hundred =
        IntStream.range(0, 100).mapToObj(Integer::toString).collect(joining(", ", "(", ")"));
    String value = "0x" + "00".repeat(20_000);
    run("CREATE TABLE wide (k int, c int, v blob, PRIMARY KEY (k, c))");

    for (String statement :
        List.of(
            "SELECT v FROM t WHERE a IN %s AND b IN %<s".formatted(hundred),
            "UPDATE wide SET v = %s WHERE k IN %s AND c = 1".formatted(value, hundred),
            "SELECT v FROM wide WHERE k IN %s ORDER BY c LIMIT 1".formatted(hundred))) {
      try (CountedCall call = new CountedCall()) {
        if (run(statement) instanceof Result.Rows rows) {
          rows.rows().toList();
        }
        assertThat(call.peak()).as("%.40s", statement).isGreaterThan(1 << 20);
      }
    }
  }

  @Test
  void aConditionNeedsASerialLevel() {
    QueryOptions options =
        new QueryOptions(Consistency.ONE, Consistency.QUORUM, OptionalLong.empty(), 0, null);
    String insert = "INSERT INTO t (a, b) VALUES (1, 1) IF NOT EXISTS";
    assertThat(refusalOf(() -> engine.execute(insert, CALLER, Arguments.NONE, options)))
        .hasMessageContaining("SERIAL or LOCAL_SERIAL");
  }

  @Test
  void aPreparedStatementDescribesItselfUntilItIsStale() {
    QueryEngine.Prepared all = engine.prepare("SELECT * FROM t WHERE b = ? AND a = ?", CALLER);
    QueryEngine.Prepared one = engine.prepare("SELECT v FROM t WHERE b = ? AND a = 1", CALLER);

    assertThat(all.partitionKeyPositions()).containsExactly(1, 0);
    assertThat(one.partitionKeyPositions()).isEmpty();
    assertThat(one.resultColumns())
        .containsExactly(new Result.Column("ks", "t", "v", ScalarType.INT32));
    run("ALTER TABLE t ADD w int");
    assertThat(List.of(all.isStale(), one.isStale())).containsExactly(true, false);
    run("DROP TABLE t");
    assertThat(one.isStale()).isTrue();
  }

  @Test
  void aSchemaChangeSaysWhatItTouched() {
    assertThat(
            Stream.of(
                    "CREATE INDEX i ON t (v)",
                    "DROP INDEX i",
                    "CREATE TYPE p (x int)",
                    "ALTER TYPE p ADD y int",
                    "DROP TYPE p",
                    "DROP TABLE t",
                    "DROP KEYSPACE ks")
                .map(statement -> (Result.SchemaChanged) run(statement))
                .map(
                    each ->
                        each.action()
                            + " "
                            + each.target()
                            + " "
                            + each.keyspace()
                            + "."
                            + each.name()))
        .containsExactly(
            "UPDATED TABLE ks.t",
            "UPDATED TABLE ks.t",
            "CREATED TYPE ks.p",
            "UPDATED TYPE ks.p",
            "DROPPED TYPE ks.p",
            "DROPPED TABLE ks.t",
            "DROPPED KEYSPACE ks.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SYNTAX         | SELEKT 1
          SYNTAX         | ALTER TABLE t WITH nonsense = 1
          INVALID        | SELECT nothing FROM t
          INVALID        | SELECT * FROM system.peers_v2
          INVALID        | CREATE KEYSPACE system_schema WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}
          ALREADY_EXISTS | CREATE TABLE t (k int PRIMARY KEY)
          ALREADY_EXISTS | CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}
          CONFIGURATION  | CREATE KEYSPACE other WITH replication = {'class': 'Nothing'}
          CONFIGURATION  | ALTER TABLE t WITH default_time_to_live = -1
          CONFIGURATION  | DROP KEYSPACE nowhere
          """)
  void eachRefusalHasCassandrasKind(RequestException.Kind kind, String statement) {
    assertThat(refusalOf(() -> run(statement)).kind()).isEqualTo(kind);
  }

  @Test
  void staticsAndRowsComeFromOneMomentAlsoBackwards() throws Exception {
    run(
        "CREATE TABLE s (k int, c int, s int static, v int, PRIMARY KEY (k, c))",
        "UPDATE s SET s = 0, v = 0 WHERE k = 1 AND c = 1");
    QueryEngine.Prepared read =
        engine.prepare("SELECT s, v FROM s WHERE k = 1 ORDER BY c DESC", CALLER);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () ->
                IntStream.range(1, 400)
                    .forEach(
                        i ->
                            run(
                                "UPDATE s SET s = %d, v = %<d WHERE k = 1 AND c = 1"
                                    .formatted(i))));
    do {
      assertThat(rows(read.execute(Arguments.NONE, Permissions.ALL, AT_ONE)).get(0))
          .matches("(\\d+) \\| \\1");
    } while (!writer.isDone());
    writer.get();
  }

  private QueryEngine.Bound bound(String statement, Bytes... values) {
    return new QueryEngine.Bound(engine.prepare(statement, CALLER), Arguments.of(List.of(values)));
  }

  private Result batch(Permissions permissions, QueryEngine.Bound... statements) {
    return engine.executeBatch(Batch.Kind.LOGGED, List.of(statements), permissions, AT_ONE);
  }
}
