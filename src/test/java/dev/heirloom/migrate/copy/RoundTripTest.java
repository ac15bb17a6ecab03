package dev.heirloom.migrate.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.TestServer;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.ConsistencyLevel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Four Cassandra nodes are too heavy for every build, so this must be asked for. */
@EnabledIfEnvironmentVariable(named = "HEIRLOOM_CLUSTER_TEST", matches = "1")
class RoundTripTest {
  private static final String KEYSPACE = "Trip";
  private static final int TTL = 500_000;
  private static final String FAMILIES =
      """
      create keyspace Trip with placement_strategy = SimpleStrategy
        and strategy_options = {replication_factor: 2};
      use Trip;
      create column family Users with key_validation_class = UTF8Type and comparator = UTF8Type
        and default_validation_class = UTF8Type and column_metadata = [
          {column_name: c1, validation_class: UTF8Type, index_type: KEYS},
          {column_name: c3, validation_class: UTF8Type}];
      create column family Hits with key_validation_class = UTF8Type and comparator = UTF8Type
        and default_validation_class = CounterColumnType
        and column_metadata = [{column_name: c1, validation_class: CounterColumnType}];
      create column family Events with key_validation_class = UTF8Type
        and comparator = 'CompositeType(UTF8Type,LongType(reversed=true))'
        and default_validation_class = UTF8Type;
      create column family Carts with key_validation_class = UTF8Type and column_type = Super
        and comparator = UTF8Type and subcomparator = UTF8Type and default_validation_class = UTF8Type;
      """;
  private static final String TABLES =
      """
      CREATE TYPE place (street text, floors list<int>);
      CREATE TABLE rich (k int, c int, s text static, v text, l list<int>, m map<text, int>,
        f frozen<set<int>>, p frozen<place>, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
      CREATE TABLE sums (k int, c int, n counter, PRIMARY KEY (k, c));
      """;

  @Test
  void fromCassandra22ThroughTheStoreAndAGatewayAndBack() throws Exception {
    try (RealCassandra oldSeed = node(Release.V2_2, 1).start();
        RealCassandra oldPeer = node(Release.V2_2, 2).join(oldSeed).start();
        HeirloomClient old = HeirloomClient.connect(oldPeer.host(), oldPeer.thriftPort());
        TestServer store = new TestServer()) {
      ServerProcess.awaitThat(() -> nodesKnownTo(old) == 2);
      old.setConsistency(ConsistencyLevel.QUORUM);
      fill(old);
      List<String> original = contents(old);
      ConnectionSettings cassandra = old.settings();
      ConnectionSettings embedded = store.settings().withKeyspace(KEYSPACE);
      move(cassandra, embedded);

      try (RealCassandra newSeed = node(Release.V5_0, 3).start();
          RealCassandra newPeer = node(Release.V5_0, 4).join(newSeed).start();
          ServerProcess gateway =
              ServerProcess.with("--cql=" + newPeer.host() + ":" + newPeer.nativePort()).launch()) {
        move(embedded, gateway.settings());
        TestServer.run(old, "drop keyspace Trip;");
        move(gateway.settings().withKeyspace(KEYSPACE), cassandra);
      }

      old.use(KEYSPACE);
      assertThat(contents(old)).isEqualTo(original);
      assertThat(new Copier(embedded, cassandra).differences()).isEmpty();
    }
  }

  /** The second copy must change nothing, not even a counter or a list. */
  private static void move(ConnectionSettings from, ConnectionSettings to) {
    Copier copy = new Copier(from, to);
    System.out.print(copy.run());
    assertThat(copy.run("--prune")).doesNotContain("removed");
    assertThat(copy.differences()).isEmpty();
  }

  private static void fill(HeirloomClient client) {
    TestServer.run(client, FAMILIES);
    TestServer.cql(client, TABLES);
    // A replica that has not heard of a table yet lets a write to it time out.
    ServerProcess.awaitThat(
        () -> client.call(Cassandra.Iface::describe_schema_versions).size() == 1);
    StringBuilder cells = new StringBuilder();
    StringBuilder rows = new StringBuilder();
    for (int i = 0; i < 100; i++) {
      int ttl = i % 3 == 0 ? TTL : 0;
      cells.append(
          """
          set Users['k%1$d']['c%2$d'] = 'v'%3$s;
          incr Hits['k%1$d']['c%2$d'] by 70;
          set Events['k%1$d']['day:%2$d'] = 'v'%3$s;
          set Carts['k%1$d']['s%1$d']['c%2$d'] = 'v'%3$s;
          """
              .formatted(i / 20, i % 20, ttl == 0 ? "" : " with ttl = " + ttl));
      rows.append(
          """
          INSERT INTO rich (k, c, s, v, l, m, f, p) VALUES (%1$d, %2$d, 's', 'v', [3, 1, 3], {'a': 1},
            {%2$d}, {street: 'High', floors: [1]}) USING TTL %3$d;
          UPDATE rich USING TTL 400000 SET m['b'] = 2, l = l + [9] WHERE k = %1$d AND c = %2$d;
          UPDATE sums SET n = n + 70 WHERE k = %1$d AND c = %2$d;
          """
              .formatted(i / 20, i % 20, ttl));
    }
    TestServer.run(client, cells.toString());
    TestServer.cql(client, rows.toString());
  }

  /** What an application sees, read without the code that copies. */
  private static List<String> contents(HeirloomClient client) {
    List<String> lines = new ArrayList<>();
    for (String family : List.of("Users", "Hits", "Events", "Carts")) {
      lines.addAll(TestServer.dump(client.family(family)));
    }
    lines.add(TestServer.cql(client, "SELECT * FROM rich; SELECT * FROM sums;"));
    assertThat(lines).contains("k4/c1 = 70");
    return lines;
  }

  private static long nodesKnownTo(HeirloomClient client) {
    return client.call(Cassandra.Iface::describe_token_map).size();
  }

  private static RealCassandra.Builder node(Release release, int number) {
    return RealCassandra.builder(release).host("127.0.7.3" + number).set("auto_bootstrap", false);
  }
}
