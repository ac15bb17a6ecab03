package dev.heirloom.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.netflix.astyanax.AstyanaxContext;
import com.netflix.astyanax.Keyspace;
import com.netflix.astyanax.MutationBatch;
import com.netflix.astyanax.connectionpool.Host;
import com.netflix.astyanax.connectionpool.NodeDiscoveryType;
import com.netflix.astyanax.connectionpool.exceptions.BadRequestException;
import com.netflix.astyanax.connectionpool.exceptions.ConnectionException;
import com.netflix.astyanax.connectionpool.impl.ConnectionPoolConfigurationImpl;
import com.netflix.astyanax.connectionpool.impl.ConnectionPoolType;
import com.netflix.astyanax.connectionpool.impl.CountingConnectionPoolMonitor;
import com.netflix.astyanax.impl.AstyanaxConfigurationImpl;
import com.netflix.astyanax.model.ColumnFamily;
import com.netflix.astyanax.model.ColumnList;
import com.netflix.astyanax.model.CqlResult;
import com.netflix.astyanax.partitioner.Murmur3Partitioner;
import com.netflix.astyanax.query.CqlQuery;
import com.netflix.astyanax.query.RowQuery;
import com.netflix.astyanax.recipes.locks.BusyLockException;
import com.netflix.astyanax.recipes.locks.ColumnPrefixDistributedRowLock;
import com.netflix.astyanax.recipes.reader.AllRowsReader;
import com.netflix.astyanax.serializers.StringSerializer;
import com.netflix.astyanax.thrift.ThriftFamilyFactory;
import com.netflix.astyanax.util.RangeBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AstyanaxTest {
  @RegisterExtension static final ServerUnderTest HEIRLOOM = new ServerUnderTest("shop.cli");

  private static final ColumnFamily<String, String> ITEMS =
      ColumnFamily.newColumnFamily("Items", StringSerializer.get(), StringSerializer.get());
  private static final List<String> NAMES =
      IntStream.range(100, 600).mapToObj(i -> "name" + i).toList();

  private static AstyanaxContext<Keyspace> context;
  private static Keyspace keyspace;

  @BeforeAll
  static void connect() {
    context =
        new AstyanaxContext.Builder()
            .forKeyspace("Shop")
            .withAstyanaxConfiguration(
                new AstyanaxConfigurationImpl()
                    .setDiscoveryType(NodeDiscoveryType.RING_DESCRIBE)
                    .setConnectionPoolType(ConnectionPoolType.TOKEN_AWARE)
                    .setCqlVersion("3.0.0")
                    .setTargetCassandraVersion("1.2"))
            .withConnectionPoolConfiguration(
                new ConnectionPoolConfigurationImpl("pool")
                    .setSeeds(HEIRLOOM.hostAndPort())
                    .setPort(HEIRLOOM.port())
                    .setPartitioner(Murmur3Partitioner.get())
                    .setMaxConnsPerHost(4))
            .withConnectionPoolMonitor(new CountingConnectionPoolMonitor())
            .buildKeyspace(ThriftFamilyFactory.getInstance());
    context.start();
    keyspace = context.getClient();
  }

  @AfterAll
  static void disconnect() {
    context.shutdown();
  }

  @Test
  void theTokenAwarePoolLearnsTheRing() throws ConnectionException {
    Host host = context.getConnectionPool().getActivePools().get(0).getHost();
    assertThat(context.getConnectionPool().getActivePools()).hasSize(1);
    assertThat(host.getIpAddress()).isEqualTo(HEIRLOOM.host());
    assertThat(host.getTokenRanges()).hasSize(1);
    assertThat(context.getConnectionPool().getTopology().getPartitionCount()).isEqualTo(1);
    assertThat(keyspace.describeRing("datacenter1", "rack1").get(0).getEndpoints())
        .containsExactly(HEIRLOOM.host());
  }

  @Test
  void aRowQueryPagesByItself() throws ConnectionException {
    MutationBatch batch = keyspace.prepareMutationBatch();
    NAMES.forEach(name -> batch.withRow(ITEMS, "wide").putColumn(name, "value"));
    batch.execute();

    RowQuery<String, String> query = keyspace.prepareQuery(ITEMS).getKey("wide").autoPaginate(true);
    query.withColumnRange(new RangeBuilder().setLimit(64).build());
    List<String> read = new ArrayList<>();
    for (ColumnList<String> page = query.execute().getResult();
        !page.isEmpty();
        page = query.execute().getResult()) {
      page.forEach(column -> read.add(column.getName()));
    }
    assertThat(read).isEqualTo(NAMES);
  }

  @Test
  void bothScansOfAllRowsMeetEachOnce() throws Exception {
    MutationBatch batch = keyspace.prepareMutationBatch();
    NAMES.forEach(name -> batch.withRow(ITEMS, name).putColumn("a", "b"));
    batch.execute();

    List<String> iterated = new ArrayList<>();
    var allRows = keyspace.prepareQuery(ITEMS).getAllRows().setRowLimit(37);
    allRows.execute().getResult().forEach(row -> iterated.add(row.getKey()));
    assertThat(iterated).containsExactlyInAnyOrderElementsOf(NAMES);

    Queue<String> inParallel = new ConcurrentLinkedQueue<>();
    new AllRowsReader.Builder<>(keyspace, ITEMS)
        .withPartitioner(Murmur3Partitioner.get())
        .withConcurrencyLevel(4)
        .withPageSize(37)
        .forEachRow(row -> inParallel.add(row.getKey()))
        .build()
        .call();
    assertThat(inParallel).containsExactlyInAnyOrderElementsOf(NAMES);
  }

  @Test
  void aRowLockHasOneHolderUntilItIsReleasedOrExpires() throws Exception {
    ColumnPrefixDistributedRowLock<String> first = lock();
    first.acquire();
    assertThatThrownBy(lock()::acquire).isInstanceOf(BusyLockException.class);

    first.release();
    lock().acquire();
    assertThatThrownBy(lock()::acquire).isInstanceOf(BusyLockException.class);

    // Cassandra has a clock of its own, which cannot be advanced.
    if (!ServerUnderTest.isGateway()) {
      HEIRLOOM.advanceClock(Duration.ofHours(3));
      lock().acquire();
    }
  }

  @Test
  void cql3QueriesRunPlainAndPrepared() throws ConnectionException {
    cql("CREATE TABLE orders (customer text, id int, item text, PRIMARY KEY (customer, id))")
        .execute();
    cql("INSERT INTO orders (customer, id, item) VALUES ('c1', 1, 'tea')").execute();
    cql("INSERT INTO orders (customer, id, item) VALUES (?, ?, ?)")
        .asPreparedStatement()
        .withStringValue("c1")
        .withIntegerValue(2)
        .withStringValue("jam")
        .execute();

    CqlResult<String, String> result =
        cql("SELECT id, item FROM orders WHERE customer = 'c1' ORDER BY id DESC")
            .execute()
            .getResult();
    assertThat(result.getRows())
        .extracting(row -> row.getColumns())
        .extracting(row -> row.getIntegerValue("id", null) + row.getStringValue("item", null))
        .containsExactly("2jam", "1tea");
    assertThatThrownBy(cql("SELECT * FROM orders WHERE item = 'tea'")::execute)
        .isInstanceOf(BadRequestException.class);
  }

  private static ColumnPrefixDistributedRowLock<String> lock() {
    return new ColumnPrefixDistributedRowLock<>(keyspace, ITEMS, "locked").withTtl(7200);
  }

  private static CqlQuery<String, String> cql(String statement) {
    return keyspace.prepareQuery(ITEMS).withCql(statement);
  }
}
