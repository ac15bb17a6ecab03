package dev.heirloom.nativeapi;

import static com.datastax.oss.protocol.internal.ProtocolConstants.UNSET_VALUE;
import static dev.heirloom.nativeapi.FrameClient.execute;
import static dev.heirloom.nativeapi.FrameClient.number;
import static dev.heirloom.nativeapi.FrameClient.options;
import static dev.heirloom.nativeapi.FrameClient.values;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.ProtocolConstants.BatchType;
import com.datastax.oss.protocol.internal.ProtocolConstants.DataType;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.Result;
import com.datastax.oss.protocol.internal.response.error.AlreadyExists;
import com.datastax.oss.protocol.internal.response.error.Unprepared;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.RawType;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.SchemaChange;
import dev.heirloom.Heirloom;
import dev.heirloom.OpenCursors;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thriftapi.ThriftClient;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What statements, their results and their errors look like on the wire. */
class NativeApiTest {
  private static Heirloom server;
  private FrameClient client;

  @BeforeAll
  static void start() {
    server = Heirloom.builder().nativePort(0).start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void connect() throws IOException {
    client = FrameClient.started(server.nativeAddress());
    client.run(
        "DROP KEYSPACE IF EXISTS ks",
        "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
        "USE ks",
        "CREATE TABLE t (k int, c int, a int, b int, PRIMARY KEY (k, c))");
  }

  @AfterEach
  void disconnect() throws IOException {
    client.close();
    OpenCursors.assertNone(server);
  }

  @Test
  void aNullDeletesAndAnUnsetValueDoesNot() throws IOException {
    client.run("INSERT INTO t (k, c, a, b) VALUES (1, 1, 5, 6)");
    Prepared update = client.prepare("UPDATE t SET a = ?, b = ? WHERE k = 1 AND c = 1");
    client.ask(execute(update, UNSET_VALUE, null), Result.class);
    assertThat(client.rows("SELECT a, b FROM t")).containsExactly(Arrays.asList(number(5), null));
  }

  @Test
  void valuesMayHaveNamesAndTheClientChoosesTheTime() throws IOException {
    Map<String, ByteBuffer> named = Map.of("x", number(7), "key", number(1));
    client.ask(
        new Query(
            "UPDATE t SET a = :x, b = :x WHERE k = :key AND c = 2",
            options(List.of(), named, -1, null, 42)),
        Result.class);
    assertThat(client.rows("SELECT k, a, b, writetime(a) FROM t"))
        .containsExactly(List.of(number(1), number(7), number(7), Bytes.ofLong(42).toBuffer()));
  }

  @Test
  void aBatchMixesTextsAndPreparedStatements() throws IOException {
    Prepared insert = client.prepare("INSERT INTO t (k, c, a) VALUES (1, ?, 0)");
    List<Object> statements =
        List.of(insert.preparedQueryId, "INSERT INTO t (k, c, a) VALUES (1, ?, 0)");
    List<List<ByteBuffer>> values = List.of(List.of(number(1)), List.of(number(2)));
    client.ask(
        new Batch(BatchType.LOGGED, statements, values, 1, 8, 42, null, Integer.MIN_VALUE),
        Result.class);
    ByteBuffer time = Bytes.ofLong(42).toBuffer();
    assertThat(client.rows("SELECT c, writetime(a) FROM t"))
        .containsExactly(List.of(number(1), time), List.of(number(2), time));
  }

  @Test
  void pagesFollowOneAnotherOnAnyConnection() throws IOException {
    for (int c = 0; c < 5; c++) {
      client.run("INSERT INTO t (k, c) VALUES (1, " + c + ")");
    }
    List<List<Integer>> pages = new ArrayList<>();
    ByteBuffer state = null;
    do {
      try (FrameClient other = FrameClient.started(server.nativeAddress())) {
        Query query =
            new Query("SELECT c FROM ks.t", options(List.of(), Map.of(), 2, state, Long.MIN_VALUE));
        Rows page = other.ask(query, Rows.class);
        pages.add(page.getData().stream().map(row -> row.get(0).getInt()).toList());
        state = page.getMetadata().pagingState;
      }
    } while (state != null);
    assertThat(pages).containsExactly(List.of(0, 1), List.of(2, 3), List.of(4));
  }

  @Test
  void aPreparedStatementDescribesItsVariablesItsKeyAndItsResult() throws IOException {
    Prepared select = client.prepare("SELECT a AS x FROM t WHERE c = ? AND k = ?");
    assertThat(select.variablesMetadata.columnSpecs)
        .extracting(spec -> spec.ksName + "." + spec.tableName + "." + spec.name)
        .containsExactly("ks.t.c", "ks.t.k");
    assertThat(select.variablesMetadata.pkIndices).containsExactly(1);
    assertThat(select.resultMetadata.columnSpecs)
        .extracting(spec -> spec.name)
        .containsExactly("x");
  }

  @Test
  void aChangedTableMakesAStatementUnpreparedUntilItIsPreparedUnderTheSameId() throws IOException {
    client.run("INSERT INTO t (k, c) VALUES (1, 1)");
    Prepared select = client.prepare("SELECT * FROM t");
    client.ask(execute(select), Rows.class);
    client.run("ALTER TABLE t ADD aa text");
    assertThat(client.ask(execute(select), Unprepared.class).id).isEqualTo(select.preparedQueryId);
    assertThat(client.prepare("SELECT * FROM t").preparedQueryId).isEqualTo(select.preparedQueryId);
    assertThat(client.ask(execute(select), Rows.class).getMetadata().columnSpecs)
        .extracting(spec -> spec.name)
        .containsExactly("k", "c", "a", "aa", "b");
  }

  @Test
  void anUnknownIdIsUnprepared() throws IOException {
    byte[] id = {1, 2, 3};
    assertThat(client.ask(new Execute(id, values()), Unprepared.class).id).isEqualTo(id);
  }

  @Test
  void typesThatAVersionLacksAreSentByTheirClass() throws IOException {
    client.run("CREATE TABLE ks.days (k int PRIMARY KEY, d date)");
    Query select = new Query("SELECT d FROM ks.days");
    assertThat(client.ask(select, Rows.class).getMetadata().columnSpecs.get(0).type.id)
        .isEqualTo(DataType.DATE);
    try (FrameClient old = new FrameClient(server.nativeAddress(), 3).start()) {
      assertThat(old.ask(select, Rows.class).getMetadata().columnSpecs.get(0).type)
          .isEqualTo(new RawType.RawCustom("org.apache.cassandra.db.marshal.SimpleDateType"));
    }
  }

  @Test
  void eachKindOfMistakeHasCassandrasCode() throws IOException {
    assertThat(client.refusal("SELEKT").code).isEqualTo(ErrorCode.SYNTAX_ERROR);
    assertThat(client.refusal("SELECT * FROM nothing").code).isEqualTo(ErrorCode.INVALID);
    assertThat(client.refusal("SELECT * FROM system.peers_v2").code).isEqualTo(ErrorCode.INVALID);
    assertThat(client.refusal("CREATE KEYSPACE k WITH replication = {'class': 'Nothing'}").code)
        .isEqualTo(ErrorCode.CONFIG_ERROR);
    AlreadyExists exists = (AlreadyExists) client.refusal("CREATE TABLE t (k int PRIMARY KEY)");
    assertThat(exists.keyspace + "." + exists.table).isEqualTo("ks.t");
    Query shortValue = new Query("SELECT * FROM t WHERE k = ?", values(ByteBuffer.allocate(3)));
    assertThat(client.ask(shortValue, Error.class).code).isEqualTo(ErrorCode.INVALID);
  }

  @Test
  void aSchemaChangeSaysWhatChanged() throws IOException {
    SchemaChange change = client.ask(new Query("CREATE TYPE u (a int)"), SchemaChange.class);
    assertThat(List.of(change.changeType, change.target, change.keyspace, change.object))
        .containsExactly("CREATED", "TYPE", "ks", "u");
  }

  @Test
  void aRegisteredClientHearsOfChangesFromBothPorts() throws Exception {
    try (FrameClient listener = FrameClient.started(server.nativeAddress());
        ThriftClient thrift = ThriftClient.connect(server.host(), server.port())) {
      listener.ask(new Register(List.of("STATUS_CHANGE", "SCHEMA_CHANGE")), Ready.class);
      thrift.set_keyspace("ks");
      thrift.system_add_column_family(new CfDef("ks", "Family"));
      assertThat(nextEvent(listener)).isEqualTo("CREATED TABLE ks Family");
      client.run("ALTER TABLE t ADD z int");
      assertThat(nextEvent(listener)).isEqualTo("UPDATED TABLE ks t");
      client.run("CREATE TYPE u (a int)");
      assertThat(nextEvent(listener)).isEqualTo("CREATED TYPE ks u");
      thrift.system_drop_column_family("Family");
      assertThat(nextEvent(listener)).isEqualTo("DROPPED TABLE ks Family");
      client.run("ALTER KEYSPACE ks WITH durable_writes = false");
      assertThat(nextEvent(listener)).isEqualTo("UPDATED KEYSPACE ks null");
      client.run("DROP KEYSPACE ks");
      assertThat(nextEvent(listener)).isEqualTo("DROPPED KEYSPACE ks null");
    }
  }

  @Test
  void eachPortAnnouncesItsOwnRelease() throws Exception {
    String query = "SELECT release_version FROM system.local";
    assertThat(client.rows(query)).containsExactly(List.of(Bytes.ofUtf8("3.11.19").toBuffer()));
    try (ThriftClient thrift = ThriftClient.connect(server.host(), server.port())) {
      CqlResult result =
          thrift.execute_cql3_query(
              Bytes.ofUtf8(query).toBuffer(), Compression.NONE, ConsistencyLevel.ONE);
      assertThat(result.rows.get(0).columns.get(0).getValue()).asString().isEqualTo("2.2.19");
    }
  }

  static String nextEvent(FrameClient listener) throws IOException {
    var frame = listener.receive();
    assertThat(frame.streamId).isEqualTo(-1);
    SchemaChangeEvent event = (SchemaChangeEvent) frame.message;
    return String.join(" ", event.changeType, event.target, event.keyspace, event.object);
  }
}
