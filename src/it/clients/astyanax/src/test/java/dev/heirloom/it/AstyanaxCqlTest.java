package dev.heirloom.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.netflix.astyanax.AstyanaxContext;
import com.netflix.astyanax.Keyspace;
import com.netflix.astyanax.connectionpool.NodeDiscoveryType;
import com.netflix.astyanax.connectionpool.exceptions.ConnectionException;
import com.netflix.astyanax.connectionpool.impl.ConnectionPoolConfigurationImpl;
import com.netflix.astyanax.connectionpool.impl.CountingConnectionPoolMonitor;
import com.netflix.astyanax.impl.AstyanaxConfigurationImpl;
import com.netflix.astyanax.model.ColumnFamily;
import com.netflix.astyanax.model.ColumnList;
import com.netflix.astyanax.model.CqlResult;
import com.netflix.astyanax.query.CqlQuery;
import com.netflix.astyanax.serializers.ListSerializer;
import com.netflix.astyanax.serializers.MapSerializer;
import com.netflix.astyanax.serializers.SetSerializer;
import com.netflix.astyanax.serializers.StringSerializer;
import com.netflix.astyanax.shaded.org.apache.cassandra.db.marshal.Int32Type;
import com.netflix.astyanax.shaded.org.apache.cassandra.db.marshal.UTF8Type;
import com.netflix.astyanax.thrift.ThriftFamilyFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Both of CQL's versions, from a pool that takes only hosts of its own datacenter. */
class AstyanaxCqlTest {
  @RegisterExtension static final ServerUnderTest HEIRLOOM = new ServerUnderTest("east.cql");

  private static final ColumnFamily<String, String> ANY =
      ColumnFamily.newColumnFamily("any", StringSerializer.get(), StringSerializer.get());
  private static final ListSerializer<Integer> LIST = new ListSerializer<>(Int32Type.instance);
  private static final SetSerializer<String> SET = new SetSerializer<>(UTF8Type.instance);
  private static final MapSerializer<String, Integer> MAP =
      new MapSerializer<>(UTF8Type.instance, Int32Type.instance);

  private AstyanaxContext<Keyspace> context;

  @AfterEach
  void disconnect() {
    context.shutdown();
  }

  @Test
  void itsSerializersBindAndReadCollections() throws ConnectionException {
    connect(
        new AstyanaxConfigurationImpl().setCqlVersion("3.0.0").setTargetCassandraVersion("1.2"));

    cql("INSERT INTO things (k, l, s, m) VALUES (1, ?, ?, ?)")
        .asPreparedStatement()
        .withByteBufferValue(List.of(7, 7, -1), LIST)
        .withByteBufferValue(Set.of("tea", "é"), SET)
        .withByteBufferValue(Map.of("a", 1, "b", 2), MAP)
        .execute();
    ColumnList<String> row =
        cql("SELECT l, s, m FROM things WHERE k IN ?")
            .asPreparedStatement()
            .withByteBufferValue(List.of(1, 2), LIST)
            .execute()
            .getResult()
            .getRows()
            .getRowByIndex(0)
            .getColumns();

    assertThat(row.getValue("l", LIST, null)).containsExactly(7, 7, -1);
    assertThat(row.getValue("s", SET, null)).containsExactlyInAnyOrder("tea", "é");
    assertThat(row.getValue("m", MAP, null)).isEqualTo(Map.of("a", 1, "b", 2));
  }

  @Test
  void byDefaultItSendsCql2() throws ConnectionException {
    connect(new AstyanaxConfigurationImpl());

    cql("CREATE COLUMNFAMILY Users (KEY text PRIMARY KEY)").execute();
    cql("INSERT INTO Users (KEY, a, b, c) VALUES ('ada', 1, 2, 3) USING CONSISTENCY QUORUM")
        .execute();
    CqlResult<String, String> result =
        cql("SELECT FIRST 2 REVERSED 'z'..'a' FROM Users WHERE KEY = 'ada'").execute().getResult();

    assertThat(result.getRows().getRow("ada").getColumns())
        .extracting(column -> column.getName() + "=" + column.getStringValue())
        .containsExactly("c=3", "b=2");
  }

  private void connect(AstyanaxConfigurationImpl configuration) {
    context =
        new AstyanaxContext.Builder()
            .forKeyspace("east")
            .withAstyanaxConfiguration(
                configuration.setDiscoveryType(NodeDiscoveryType.RING_DESCRIBE))
            .withConnectionPoolConfiguration(
                new ConnectionPoolConfigurationImpl("pool")
                    .setSeeds(HEIRLOOM.hostAndPort())
                    .setPort(HEIRLOOM.port())
                    .setLocalDatacenter(ServerUnderTest.isGateway() ? "datacenter1" : "us-east"))
            .withConnectionPoolMonitor(new CountingConnectionPoolMonitor())
            .buildKeyspace(ThriftFamilyFactory.getInstance());
    context.start();
  }

  private CqlQuery<String, String> cql(String statement) {
    return context.getClient().prepareQuery(ANY).withCql(statement);
  }
}
