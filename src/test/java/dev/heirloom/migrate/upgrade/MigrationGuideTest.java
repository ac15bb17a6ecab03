package dev.heirloom.migrate.upgrade;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.SSL_ENGINE_FACTORY_CLASS;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.SSL_KEYSTORE_PASSWORD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.SSL_KEYSTORE_PATH;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.SSL_TRUSTSTORE_PASSWORD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.SSL_TRUSTSTORE_PATH;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.store.Gap;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.SelfSigned;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.IndexType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Follows the guide from Cassandra 3.11 to a 5.0 that asks for a login and mutual TLS. */
class MigrationGuideTest {
  private static final String HOST = ServerProcess.HOST;

  @TempDir Path scratch;
  private Guide guide;

  @BeforeEach
  void openGuide() throws IOException {
    guide = new Guide();
    guide.replace("ca.p12", keystore() + " --cql-keystore " + keystore());
  }

  @Test
  void everyKindOfFamilyReadsAndWritesAsBefore() throws Exception {
    Map<String, Object> before = fillAndPrepareOldCluster();
    assertThat(before.get("by state")).asString().contains("KeySlice");

    try (RealCassandra upgraded = upgradedNode()) {
      guide.replace("db1:9042", HOST + ":" + upgraded.nativePort());
      administer(upgraded);
      try (ServerProcess gateway = startSecureGateway();
          HeirloomClient client = gateway.connect(Shop.KEYSPACE)) {
        assertThat(dump(client)).containsExactlyEntriesOf(before);
        assertGoesOnWorking(client);
        assertTakesAnIndex(client);
        assertARemovedCounterStartsAgain(client);
        client.run(thrift -> thrift.truncate("Events"));
        client.run(thrift -> thrift.system_drop_column_family("Tags"));
        assertThat(gateway.log())
            .contains(
                "Shop.Events was truncated by a client at " + HOST,
                "Shop.Tags was dropped by a client at " + HOST);
      }
    }
    assertThat(guide.remaining())
        .allMatch(line -> line.contains("mvn ") || line.startsWith("cli/benchmark"));
  }

  @ParameterizedTest
  @EnumSource
  void eachGapInTheStoreContractIsAmongTheDifferences(Gap gap) throws IOException {
    String topic =
        switch (gap) {
          case TTLS_COUNT_DOWN -> "TTLs";
          case OTHER_TIES, NO_SMALLEST_TIMESTAMP -> "Equal timestamps";
          case NO_EMPTY_REVERSED_COMPONENTS -> "Odd names and keys";
          case NO_ATOMIC_COUNTERS -> "Counters";
          case ONLY_THRIFT_CONDITIONS -> "`cas` that expects no row";
          case FIXED_COMPARATORS -> "Changing types";
          case FEWER_STRATEGIES -> "Settings";
          case NO_CQL_CELLS -> "CQL tables";
        };
    assertThat(Guide.page()).contains("\n| " + topic + " |");
  }

  /** Returns what the cluster held before the guide's first step. */
  private Map<String, Object> fillAndPrepareOldCluster() throws Exception {
    try (RealCassandra old = node(Release.V3_11).set("enable_drop_compact_storage", true).start();
        HeirloomClient client = HeirloomClient.connect(HOST, old.thriftPort())) {
      guide.replace("db1 --port 9160", HOST + " --port " + old.thriftPort());
      guide.replace("db1:9042", HOST + ":" + old.nativePort());
      client.run(thrift -> Shop.create(thrift, Shop.KEYSPACE, 1));
      client.use(Shop.KEYSPACE);
      client.run(thrift -> Shop.write(thrift, "ann"));
      client.run(thrift -> Shop.write(thrift, "bob"));
      Map<String, Object> contents = dump(client);
      assertThat(guide.run("upgrade-check", 1)).contains("DO NOT UPGRADE", "Shop.Orders");
      prepare(contents);
      return contents;
    }
  }

  private void prepare(Map<String, Object> contents) throws Exception {
    try (ServerProcess gateway = ServerProcess.with(guide.optionsOf("serve")).launch();
        HeirloomClient client = gateway.connect(Shop.KEYSPACE)) {
      assertThat(gateway.log()).contains("batch_size_fail_threshold_in_kb: 16384");
      assertThat(dump(client)).containsExactlyEntriesOf(contents);
      assertThat(guide.run("upgrade-prepare", 0))
          .contains("Shop.Votes", "PAUSED", "Nothing was changed");
      assertThat(guide.run("upgrade-prepare", 0))
          .contains("Shop.Orders: verified 2 rows", "Shop is ready");
      assertThat(dump(client)).containsExactlyEntriesOf(contents);
    }
    assertThat(guide.run("upgrade-check", 0))
        .contains(
            "[done] Prepare",
            "[safe now] Upgrade one node at a time to 4.1",
            "[NOT YET] Upgrade one node at a time to 5.0");
  }

  private static Map<String, Object> dump(HeirloomClient client) {
    return client.call(thrift -> Shop.dump(thrift, Shop.KEYSPACE));
  }

  /** The node is set to make storage-attached indexes, which refuse blobs. */
  private static void assertTakesAnIndex(HeirloomClient client) {
    ColumnDef indexed =
        new ColumnDef(Structs.text("state"), "UTF8Type").setIndex_type(IndexType.KEYS);
    client.run(
        thrift ->
            thrift.system_add_column_family(
                new CfDef(Shop.KEYSPACE, "Stores").setColumn_metadata(List.of(indexed))));
  }

  /** The node has no counter cache, which is the remedy that the guide gives. */
  private static void assertARemovedCounterStartsAgain(HeirloomClient client) {
    ByteBuffer key = Structs.text("again");
    client.run(
        thrift -> {
          thrift.add(
              key, new ColumnParent("Visits"), new CounterColumn(key, 5), ConsistencyLevel.ONE);
          thrift.remove_counter(key, new ColumnPath("Visits"), ConsistencyLevel.ONE);
          thrift.add(
              key, new ColumnParent("Visits"), new CounterColumn(key, 1), ConsistencyLevel.ONE);
        });
    assertThat(Shop.row(client, "Visits", "again").get(0).counter_column.value).isOne();
  }

  private void administer(RealCassandra node) {
    DriverConfigLoader settings =
        DriverConfigLoader.programmaticBuilder()
            .withString(SSL_ENGINE_FACTORY_CLASS, "DefaultSslEngineFactory")
            .withString(SSL_TRUSTSTORE_PATH, keystore().toString())
            .withString(SSL_TRUSTSTORE_PASSWORD, SelfSigned.PASSWORD)
            .withString(SSL_KEYSTORE_PATH, keystore().toString())
            .withString(SSL_KEYSTORE_PASSWORD, SelfSigned.PASSWORD)
            .withDuration(REQUEST_TIMEOUT, Duration.ofMinutes(1))
            .withDuration(CONNECTION_INIT_QUERY_TIMEOUT, Duration.ofMinutes(1))
            .withInt(NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
            .withInt(NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
            .build();
    try (CqlSession cqlsh =
        CqlSession.builder()
            .addContactPoint(node.nativeAddress())
            .withLocalDatacenter(RealCassandra.DATACENTER)
            .withAuthCredentials("cassandra", "cassandra")
            .withConfigLoader(settings)
            .build()) {
      for (String verb : List.of("CREATE", "GRANT", "GRANT")) {
        cqlsh.execute(guide.next(verb));
      }
    }
  }

  /** A new customer's rows are like an old one's, and CQL sees what Thrift wrote. */
  private static void assertGoesOnWorking(HeirloomClient client) {
    client.run(thrift -> Shop.write(thrift, "cat"));
    for (String family : List.of("Orders", "Events", "Places", "Tags", "Visits", "Votes")) {
      assertThat(Shop.row(client, family, "cat"))
          .isNotEmpty()
          .isEqualTo(Shop.row(client, family, "ann"));
    }
    CqlResult result =
        client.call(
            thrift ->
                thrift.execute_cql3_query(
                    Structs.text(
                        "SELECT value FROM \"Events\" WHERE key = textAsBlob('cat') LIMIT 1"),
                    Compression.NONE,
                    ConsistencyLevel.ONE));
    assertThat(result.rows.get(0).columns.get(0).value).isEqualTo(Structs.text("item2"));
  }

  private ServerProcess startSecureGateway() throws IOException {
    return ServerProcess.with(guide.optionsOf("serve"))
        .variable("HEIRLOOM_CQL_PASSWORD", "change me")
        .variable("HEIRLOOM_CQL_TRUSTSTORE_PASSWORD", SelfSigned.PASSWORD)
        .variable("HEIRLOOM_CQL_KEYSTORE_PASSWORD", SelfSigned.PASSWORD)
        .launch();
  }

  /** The partitioner of most clusters that are old enough to speak Thrift. */
  private RealCassandra.Builder node(Release release) {
    return RealCassandra.builder(release)
        .directory(scratch.resolve("node"))
        .set("partitioner", "RandomPartitioner");
  }

  private RealCassandra upgradedNode() throws Exception {
    SelfSigned.keystore(keystore(), "dns:localhost,ip:" + HOST);
    return node(Release.V5_0)
        .set("batch_size_fail_threshold", "16MiB")
        .set("default_secondary_index", "sai")
        .set("counter_cache_size", "0MiB")
        .set("authenticator", "PasswordAuthenticator")
        .set("authorizer", "CassandraAuthorizer")
        .set(
            "client_encryption_options",
            ("{enabled: true, require_client_auth: true, keystore: '%1$s', truststore: '%1$s',"
                    + " keystore_password: %2$s, truststore_password: %2$s}")
                .formatted(keystore(), SelfSigned.PASSWORD))
        .start();
  }

  private Path keystore() {
    return scratch.resolve("node.p12");
  }
}
