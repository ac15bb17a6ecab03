package dev.heirloom.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.cassandra.thrift.ConsistencyLevel.ONE;
import static org.apache.cassandra.thrift.ConsistencyLevel.SERIAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.cassandra.thrift.AuthenticationRequest;
import org.apache.cassandra.thrift.CASResult;
import org.apache.cassandra.thrift.Cassandra;
import org.apache.cassandra.thrift.CfDef;
import org.apache.cassandra.thrift.CfSplit;
import org.apache.cassandra.thrift.Column;
import org.apache.cassandra.thrift.ColumnOrSuperColumn;
import org.apache.cassandra.thrift.ColumnParent;
import org.apache.cassandra.thrift.ColumnPath;
import org.apache.cassandra.thrift.ColumnSlice;
import org.apache.cassandra.thrift.Compression;
import org.apache.cassandra.thrift.CounterColumn;
import org.apache.cassandra.thrift.CqlResult;
import org.apache.cassandra.thrift.IndexClause;
import org.apache.cassandra.thrift.IndexExpression;
import org.apache.cassandra.thrift.IndexOperator;
import org.apache.cassandra.thrift.KeyRange;
import org.apache.cassandra.thrift.KeySlice;
import org.apache.cassandra.thrift.KsDef;
import org.apache.cassandra.thrift.MultiSliceRequest;
import org.apache.cassandra.thrift.Mutation;
import org.apache.cassandra.thrift.NotFoundException;
import org.apache.cassandra.thrift.SlicePredicate;
import org.apache.cassandra.thrift.SliceRange;
import org.apache.cassandra.thrift.TokenRange;
import org.apache.cassandra.thrift.cassandraConstants;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TFramedTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Calls all 45 methods through the client that Cassandra 2.2 shipped. */
class GeneratedClientTest {
  @RegisterExtension static final ServerUnderTest HEIRLOOM = new ServerUnderTest("app.cli");

  private static final ColumnParent USERS = new ColumnParent("Users");
  private static final SlicePredicate ALL =
      new SlicePredicate().setSlice_range(new SliceRange(bytes(""), bytes(""), false, 100));

  private TTransport transport;
  private Cassandra.Client client;

  @BeforeEach
  void connect() throws TException {
    transport = new TFramedTransport(new TSocket(HEIRLOOM.host(), HEIRLOOM.port()));
    transport.open();
    client = new Cassandra.Client(new TBinaryProtocol(transport));
    client.login(new AuthenticationRequest(Map.of()));
    client.set_keyspace("App");
  }

  @AfterEach
  void disconnect() {
    transport.close();
  }

  @Test
  void describesTheCluster() throws TException {
    assertThat(client.describe_version()).isEqualTo(cassandraConstants.VERSION);
    assertThat(client.describe_cluster_name()).isEqualTo("Test Cluster");
    assertThat(client.describe_partitioner()).endsWith(".dht.Murmur3Partitioner");
    assertThat(client.describe_snitch()).endsWith("Snitch");
    assertThat(client.describe_schema_versions().values())
        .containsExactly(List.of(HEIRLOOM.host()));
    assertThat(client.trace_next_query().remaining()).isEqualTo(16);

    TokenRange ring = client.describe_ring("App").get(0);
    assertThat(client.describe_local_ring("App")).containsExactly(ring);
    assertThat(client.describe_token_map()).isEqualTo(Map.of(ring.end_token, HEIRLOOM.host()));
    assertThat(client.describe_splits("Users", ring.start_token, ring.end_token, 1000))
        .containsExactly(ring.start_token, ring.end_token);
    assertThat(client.describe_splits_ex("Users", ring.start_token, ring.end_token, 1000))
        .extracting(CfSplit::getEnd_token)
        .containsExactly(ring.end_token);
  }

  @Test
  void changesTheSchema() throws TException {
    KsDef other = new KsDef("Other", "SimpleStrategy", List.of());
    client.system_add_keyspace(other.setStrategy_options(Map.of("replication_factor", "1")));
    client.system_update_keyspace(other.setDurable_writes(false));
    client.set_keyspace("Other");
    client.system_add_column_family(new CfDef("Other", "Notes"));
    CfDef notes = client.describe_keyspace("Other").cf_defs.get(0);
    client.system_update_column_family(notes.setComment("changed"));
    assertThat(client.describe_keyspace("Other").cf_defs).containsExactly(notes);
    assertThat(client.describe_keyspace("Other").durable_writes).isFalse();

    client.system_drop_column_family("Notes");
    assertThat(client.describe_keyspace("Other").cf_defs).isEmpty();
    client.system_drop_keyspace("Other");
    assertThat(client.describe_keyspaces()).extracting(KsDef::getName).doesNotContain("Other");
  }

  @Test
  void readsRows() throws TException {
    assertThat(value("k1", "state")).isEqualTo("TX");
    assertThat(names(client.get_slice(bytes("k1"), USERS, ALL, ONE))).isEqualTo("age state");
    assertThat(client.get_count(bytes("k1"), USERS, ALL, ONE)).isEqualTo(2);

    List<ByteBuffer> keys = List.of(bytes("k2"), bytes("none"));
    assertThat(names(client.multiget_slice(keys, USERS, ALL, ONE).get(bytes("k2"))))
        .isEqualTo("state");
    assertThat(client.multiget_count(keys, USERS, ALL, ONE))
        .isEqualTo(Map.of(bytes("k2"), 1, bytes("none"), 0));

    MultiSliceRequest request = new MultiSliceRequest().setKey(bytes("k1")).setColumn_parent(USERS);
    request.addToColumn_slices(new ColumnSlice().setStart(bytes("a")).setFinish(bytes("b")));
    assertThat(names(client.get_multi_slice(request))).isEqualTo("age");
  }

  @Test
  void scansRows() throws TException {
    KeyRange everything = new KeyRange(10).setStart_key(bytes("")).setEnd_key(bytes(""));
    assertThat(keys(client.get_range_slices(USERS, ALL, everything, ONE)))
        .containsExactlyInAnyOrder("k1", "k2");
    assertThat(keys(client.get_paged_slice("Users", everything, bytes(""), ONE)))
        .containsExactlyInAnyOrder("k1", "k2");

    IndexExpression state = new IndexExpression(bytes("state"), IndexOperator.EQ, bytes("CA"));
    IndexClause clause = new IndexClause(List.of(state), bytes(""), 10);
    assertThat(keys(client.get_indexed_slices(USERS, clause, ALL, ONE))).containsExactly("k2");
  }

  @Test
  void writesAndDeletes() throws TException {
    client.insert(bytes("k3"), USERS, column("a", "1"), ONE);
    client.batch_mutate(mutation("k3", column("b", "2")), ONE);
    client.atomic_batch_mutate(mutation("k3", column("c", "3")), ONE);
    client.remove(bytes("k3"), new ColumnPath("Users").setColumn(bytes("b")), 2, ONE);
    assertThat(names(client.get_slice(bytes("k3"), USERS, ALL, ONE))).isEqualTo("a c");

    client.truncate("Users");
    assertThatThrownBy(() -> value("k3", "a")).isInstanceOf(NotFoundException.class);
  }

  @Test
  void comparesAndSets() throws TException {
    List<Column> texas = List.of(column("state", "TX"));
    List<Column> ohio = List.of(column("state", "OH"));
    assertThat(client.cas(bytes("k1"), "Users", texas, ohio, SERIAL, ONE).success).isTrue();
    CASResult again = client.cas(bytes("k1"), "Users", texas, ohio, SERIAL, ONE);
    assertThat(again.success).isFalse();
    assertThat(again.current_values)
        .extracting(Column::bufferForValue)
        .containsExactly(bytes("OH"));
  }

  @Test
  void counts() throws TException {
    ColumnParent hits = new ColumnParent("Hits");
    ColumnPath home = new ColumnPath("Hits").setColumn(bytes("home"));
    client.add(bytes("k"), hits, new CounterColumn(bytes("home"), 2), ONE);
    client.add(bytes("k"), hits, new CounterColumn(bytes("home"), 3), ONE);
    assertThat(client.get(bytes("k"), home, ONE).counter_column.value).isEqualTo(5);
    client.remove_counter(bytes("k"), home, ONE);
    assertThat(client.get_count(bytes("k"), hits, ALL, ONE)).isZero();
  }

  @Test
  void answersCql3() throws TException {
    client.set_cql_version("3.0.0");
    ByteBuffer update = bytes("UPDATE \"Users\" SET state = 'NV' WHERE key = 'k2'");
    client.execute_cql3_query(update, Compression.NONE, ONE);
    ByteBuffer select = bytes("SELECT state FROM \"Users\" WHERE key = ?");
    int prepared = client.prepare_cql3_query(select, Compression.NONE).itemId;
    CqlResult result = client.execute_prepared_cql3_query(prepared, List.of(bytes("k2")), ONE);
    assertThat(result.rows.get(0).columns.get(0).bufferForValue()).isEqualTo(bytes("NV"));
  }

  @Test
  void answersCql2() throws TException {
    ByteBuffer query = bytes("SELECT state FROM Users WHERE KEY = 'k1'");
    int prepared = client.prepare_cql_query(query, Compression.NONE).itemId;

    assertThat(
            List.of(
                client.execute_cql_query(query, Compression.NONE),
                client.execute_prepared_cql_query(prepared, List.of())))
        .extracting(result -> result.rows.get(0).columns.get(0).value)
        .containsOnly(bytes("TX"));
  }

  private String value(String key, String name) throws TException {
    ColumnPath path = new ColumnPath("Users").setColumn(bytes(name));
    return new String(client.get(bytes(key), path, ONE).column.getValue(), UTF_8);
  }

  private static Column column(String name, String value) {
    return new Column(bytes(name)).setValue(bytes(value)).setTimestamp(1);
  }

  private static Map<ByteBuffer, Map<String, List<Mutation>>> mutation(String key, Column column) {
    Mutation mutation =
        new Mutation().setColumn_or_supercolumn(new ColumnOrSuperColumn().setColumn(column));
    return Map.of(bytes(key), Map.of("Users", List.of(mutation)));
  }

  private static String names(List<ColumnOrSuperColumn> columns) {
    return String.join(
        " ", columns.stream().map(each -> new String(each.column.getName(), UTF_8)).toList());
  }

  private static List<String> keys(List<KeySlice> rows) {
    return rows.stream().map(row -> new String(row.getKey(), UTF_8)).toList();
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }
}
