package dev.heirloom.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.type.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a transcript cannot show: time, races, restarts, and where Heirloom differs on purpose. */
class CqlStatementsTest extends CqlTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"((a, b), c, d)", "((a, b), (c, d))", "((a, b), (c), d)"})
  void bracketsAroundClusteringColumnsChangeNothing(String key) throws TException {
    run("CREATE TABLE t (d int, c int, b int, a int, PRIMARY KEY " + key + ")");
    assertThat(
            cql.rows(
                "SELECT type, component_index FROM system.schema_columns WHERE keyspace_name = 'ks'"))
        .containsExactly(
            "partition_key | 0", "partition_key | 1", "clustering_key | 0", "clustering_key | 1");
  }

  @Test
  void cellsExpireByTheirOwnTtlOrTheTables() throws TException {
    run(
        "CREATE TABLE t (k int PRIMARY KEY, v int, s set<int>) WITH default_time_to_live = 100",
        "INSERT INTO t (k, v) VALUES (1, 1)",
        "INSERT INTO t (k, v, s) VALUES (2, 2, {1}) USING TTL 10",
        "UPDATE t USING TTL 0 SET s = s + {2} WHERE k = 2");
    now.set(now.get().plusSeconds(4));
    assertThat(cql.rows("SELECT k, ttl(v), s FROM t"))
        .containsExactly("1 | 96 | null", "2 | 6 | [1, 2]");
    now.set(now.get().plusSeconds(96));
    assertThat(cql.rows("SELECT k, v, s FROM t")).containsExactly("2 | null | [2]");
  }

  @Test
  void racingConditionsLoseNoUpdate() throws Exception {
    run(
        "CREATE TABLE t (k int PRIMARY KEY, n int, l list<int>)",
        "INSERT INTO t (k, n) VALUES (1, 0)");
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Void> done :
          threads.invokeAll(Collections.<Callable<Void>>nCopies(4, this::addFifty))) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(cql.rows("SELECT n, l FROM t"))
        .containsExactly("200 | " + IntStream.range(0, 200).boxed().toList());
  }

  private Void addFifty() throws TException {
    try (CqlConnection own = new CqlConnection(server)) {
      for (int added = 0; added < 50; ) {
        int n = Integer.parseInt(own.rows("SELECT n FROM ks.t").get(0));
        String update =
            "UPDATE ks.t SET n = %d, l = l + [%d] WHERE k = 1 IF n = %<d".formatted(n + 1, n);
        added += own.rows(update).equals(List.of("true")) ? 1 : 0;
      }
    }
    return null;
  }

  @Test
  void aBatchWithOneBadStatementWritesNothing() throws TException {
    run("CREATE TABLE t (k int PRIMARY KEY, l list<int>)");
    assertRefused(
        "BEGIN BATCH INSERT INTO t (k) VALUES (1) UPDATE t SET l[3] = 1 WHERE k = 2 APPLY BATCH",
        "list which is null");
    assertThat(cql.rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void aPreparedStatementServesEveryConnectionAndFollowsTheSchema() throws TException {
    run("CREATE TABLE t (k int PRIMARY KEY)", "INSERT INTO t (k) VALUES (1)");
    int id = cql.prepare("SELECT * FROM t WHERE k = ?").itemId;
    List<Bytes> one = List.of(Bytes.ofInt(1));
    run("ALTER TABLE t ADD v int", "UPDATE t SET v = 2 WHERE k = 1");
    try (CqlConnection other = new CqlConnection(server).inNewKeyspace("other")) {
      other.execute("CREATE TABLE t (k int PRIMARY KEY)");
      assertThat(other.prepare("SELECT * FROM t WHERE k = ?").itemId).isNotEqualTo(id);
      assertThat(cql.rows(other.execute(id, one))).containsExactly("1 | 2");
    }
    run("DROP TABLE t", "CREATE TABLE t (k text PRIMARY KEY)");
    assertThat(CqlConnection.refusalOf(() -> cql.execute(id, one))).contains("prepare it again");
    assertThat(cql.prepare("SELECT * FROM t WHERE k = ?").itemId).isEqualTo(id);
    assertThat(cql.execute(id, one).rows).isEmpty();
  }

  @Test
  void thePreparedStatementsAreBounded() throws TException {
    String padded = "SELECT key FROM system.local LIMIT %d" + " ".repeat(200_000);
    List<Integer> ids = new ArrayList<>();
    for (int i = 1; i <= 15; i++) {
      ids.add(cql.prepare(padded.formatted(i)).itemId);
      assertThat(cql.execute(ids.get(i - 1), List.of()).rows).as("just prepared").hasSize(1);
    }
    assertThat(ids)
        .anySatisfy(
            id ->
                assertThat(CqlConnection.refusalOf(() -> cql.execute(id, List.of())))
                    .contains("not found"));
    assertThat(
            CqlConnection.refusalOf(() -> cql.prepare(padded.formatted(1) + " ".repeat(100_000))))
        .contains("262144");
  }

  @Test
  void compressedStatementsAreInflatedUpToTheFrameSize() throws Exception {
    String query = "SELECT key FROM system.local";
    assertThat(cql.rows(compressed(query, false))).containsExactly("local");
    assertThat(cql.rows(compressed(query, true))).containsExactly("local");
    assertThat(CqlConnection.refusalOf(() -> compressed(query + " ".repeat(16 << 20), false)))
        .contains("once inflated");
    assertThat(CqlConnection.refusalOf(() -> send(query.getBytes(UTF_8), Compression.GZIP)))
        .contains("deflating");
    assertThat(CqlConnection.refusalOf(() -> send(new byte[] {-1}, Compression.NONE)))
        .contains("UTF-8");
  }

  private CqlResult compressed(String statement, boolean gzip) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = gzip ? new GZIPOutputStream(bytes) : new DeflaterOutputStream(bytes)) {
      out.write(statement.getBytes(UTF_8));
    }
    return send(bytes.toByteArray(), Compression.GZIP);
  }

  private CqlResult send(byte[] statement, Compression compression) throws TException {
    return cql.thrift.execute_cql3_query(
        ByteBuffer.wrap(statement), compression, ConsistencyLevel.ONE);
  }

  @Test
  void aStatementWithNothingToDoKeepsTheSchemaVersion() throws TException {
    run("CREATE TABLE t (k int PRIMARY KEY)");
    List<String> version = cql.rows("SELECT schema_version FROM system.local");
    run("CREATE TABLE IF NOT EXISTS t (k int PRIMARY KEY)", "DROP TABLE IF EXISTS u");
    assertThat(cql.thrift.describe_schema_versions()).containsOnlyKeys(version);
    run("ALTER KEYSPACE ks WITH durable_writes = false");
    assertThat(cql.thrift.describe_keyspace("ks").durable_writes).isFalse();
    assertThat(cql.thrift.describe_schema_versions()).doesNotContainKey(version.get(0));
  }

  @Test
  void theLocalNodeIsTheOneThatTheRingDescribes() throws TException {
    String token = cql.thrift.describe_ring("ks").get(0).end_token;
    assertThat(cql.rows("SELECT rpc_address, tokens FROM system.local"))
        .containsExactly(server.host() + " | [" + token + "]");
  }

  @Test
  void acceptsWhatCassandraRefusesForNoReason() throws TException {
    run(
        "CREATE TABLE s (k int PRIMARY KEY, a int) WITH COMPACT STORAGE",
        "ALTER TABLE s ADD b int -- no line break follows",
        "INSERT INTO s (k, b) VALUES (1, 2)",
        "CREATE TABLE t (k int, c int, l list<int>, PRIMARY KEY (k, c))");
    assertThat(cql.rows("DELETE FROM s WHERE k = 1 IF b = 2")).containsExactly("true");
    cql.execute(
        cql.prepare("INSERT INTO t (k, c, l) VALUES (1, 1, [?, 2])").itemId,
        List.of(Bytes.ofInt(7)));
    assertThat(cql.rows("SELECT l FROM t WHERE k = 1 AND c IN (1, 2)")).containsExactly("[7, 2]");
  }

  @Test
  void aFamilyTakesNoCellThatThriftWouldRefuse() throws TException {
    CfDef users = new CfDef("ks", "users").setComparator_type("UTF8Type");
    cql.thrift.system_add_column_family(users);
    users.addToColumn_metadata(new ColumnDef(UTF_8.encode("age"), "Int32Type"));
    cql.thrift.system_update_column_family(users);
    cql.thrift.system_add_column_family(new CfDef("ks", "supers").setColumn_type("Super"));
    String insert = "INSERT INTO users (key, column1, value) VALUES (0x01, '%s', %s)";

    run(insert.formatted("age", "intAsBlob(7)"), insert.formatted("other", "0x07"));
    assertRefused(insert.formatted("age", "0x07"), "declared column age");
    assertRefused(
        "INSERT INTO supers (key, column1, column2, value) VALUES (0x01, 0x, 0x02, 0x03)",
        "empty value for column1");
    assertThat(cql.rows("SELECT value FROM users")).containsExactly("00000007", "07");
  }

  @Test
  void aViewIsSlicedAndReversedLikeATable() throws TException {
    run("CREATE TABLE t (a int PRIMARY KEY, b int, c int)", "CREATE TABLE u (d int PRIMARY KEY)");

    assertThat(
            cql.rows(
                "SELECT column_name FROM system.schema_columns WHERE keyspace_name = 'ks' AND"
                    + " columnfamily_name IN ('t', 'u') AND column_name > 'a'"
                    + " ORDER BY columnfamily_name DESC"))
        .containsExactly("d", "c", "b");
  }

  @Test
  void aSumNeverWrapsRound() throws TException {
    run("CREATE TABLE t (k int PRIMARY KEY, v tinyint)", "UPDATE t SET v = 100 WHERE k IN (1, 2)");
    assertRefused("SELECT sum(v) FROM t", "200 does not fit tinyint");
    assertThat(cql.rows("SELECT avg(v) FROM t")).containsExactly("100");
  }

  @Test
  void aSumOfWholeNumbersKeepsEveryDigit() throws TException {
    BigInteger large = BigInteger.TEN.pow(20_000).add(BigInteger.ONE);
    run("CREATE TABLE t (k int PRIMARY KEY, v varint)");
    int insert = cql.prepare("UPDATE t SET v = ? WHERE k IN (1, 2)").itemId;
    cql.execute(insert, List.of(Bytes.wrap(large.toByteArray())));

    assertThat(cql.rows("SELECT sum(v) FROM t")).containsExactly(large.add(large).toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"varint", "decimal"})
  void aNumberThatWouldTakeTooLongToWorkOutIsRefused(String type) throws TException {
    byte[] largest = new byte[65_535];
    largest[Integer.BYTES] = 1;
    List<Bytes> tooLarge = List.of(Bytes.wrap(Arrays.copyOf(largest, largest.length + 1)));
    run("CREATE TABLE t (k int PRIMARY KEY, v " + type + ")", "CREATE INDEX ON t (v)");
    int update = cql.prepare("UPDATE t SET v = ? WHERE k = 1").itemId;

    cql.execute(update, List.of(Bytes.wrap(largest)));

    assertThat(CqlConnection.refusalOf(() -> cql.execute(update, tooLarge)))
        .contains("A number may have 65535 bytes at most");
    assertThat(cql.rows("SELECT toJson(v) FROM t"))
        .containsExactly(new BigInteger(largest).toString());
  }

  @ParameterizedTest
  @CsvSource({"random, 16955237001963240173058271559858726497", "byteordered, 61"})
  void tokensHaveTheirPartitionersType(String partitioner, String token) throws TException {
    try (Heirloom other = Heirloom.builder().partitioner(partitioner).start();
        CqlConnection own = new CqlConnection(other).inNewKeyspace("ks")) {
      own.execute("CREATE TABLE t (k text PRIMARY KEY, v int)");
      own.execute("UPDATE t SET v = 1 WHERE k IN ('a', 'b')");
      assertThat(own.rows("SELECT token(k) FROM t WHERE token(k) <= token('a')"))
          .containsExactly(token);
    }
  }

  @Test
  void tablesIndexesAndCollectionsOutlastARestart(@TempDir Path directory) throws TException {
    try (Heirloom first = Heirloom.builder().directory(directory).start();
        CqlConnection own = new CqlConnection(first).inNewKeyspace("ks")) {
      own.execute(
          "CREATE TABLE t (k int, c frozen<list<int>>, m map<text, tuple<int, set<int>>>,"
              + " PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)");
      own.execute("CREATE INDEX ON t (keys(m))");
      own.execute("UPDATE t SET m['a'] = (1, {2}) WHERE k = 1 AND c IN ([1], [2])");
    }
    try (Heirloom second = Heirloom.builder().directory(directory).start();
        CqlConnection own = new CqlConnection(second)) {
      assertThat(own.rows("SELECT c, m FROM ks.t WHERE m CONTAINS KEY 'a'"))
          .containsExactly("[2] | [a, [1, [2]]]", "[1] | [a, [1, [2]]]");
    }
  }

  @Test
  void aFamilyThatDeclaredColumnsLaterHasBothForms() throws TException {
    CfDef users = new CfDef("ks", "users").setComparator_type("UTF8Type");
    cql.thrift.system_add_column_family(users);
    users.addToColumn_metadata(new ColumnDef(UTF_8.encode("age"), "Int32Type"));
    cql.thrift.system_update_column_family(users);
    run("UPDATE users SET age = 7 WHERE key = 0x01");

    assertThat(cql.rows("SELECT * FROM users")).containsExactly("01 | 7");
    assertThat(cql.rows("SELECT column1, value FROM users")).containsExactly("age | 00000007");
    assertRefused("SELECT name FROM users", "Undefined column name name");
  }

  @Test
  void aKeyThatNoLongerFitsItsTypeIsNamed() throws TException {
    CfDef users = new CfDef("ks", "users").setComparator_type("UTF8Type");
    users.addToColumn_metadata(
        new ColumnDef(UTF_8.encode("age"), "Int32Type").setIndex_type(IndexType.KEYS));
    cql.thrift.system_add_column_family(users);
    run("UPDATE users SET age = 7 WHERE key = 0x616e6e");
    cql.thrift.system_update_column_family(
        users.setKey_validation_class("CompositeType(UTF8Type,UTF8Type)"));

    assertRefused("SELECT * FROM users WHERE age = 7", "Row key 0x616e6e of ks.users does not fit");
    assertThat(cql.rows("SELECT age FROM users WHERE age = 7")).containsExactly("7");
  }

  @Test
  void collectionsHaveTheBytesOfTheRelease() throws TException {
    run("CREATE TABLE t (k int PRIMARY KEY, l list<int>)");
    Bytes seven = Bytes.ofHex("0001000400000007");
    cql.execute(cql.prepare("UPDATE t SET l = ? WHERE k IN ?").itemId, List.of(seven, seven));

    CqlResult result = cql.execute("SELECT l FROM t WHERE k = 7");

    assertThat(Bytes.wrap(result.rows.get(0).columns.get(0).value)).isEqualTo(seven);
  }
}
