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
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlResult;
import java.io.IOException;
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
    guide.replace("spare-data --port 9170", spareData());
    guide.replace("drop.cli", scratch.resolve("drop.cli"));
    guide.replace("ca.p12", keystore() + " --cql-keystore " + keystore());
  }

  @Test
  void everyKindOfFamilyReadsAndWritesAsBefore() throws Exception {
    Map<String, Object> before = fillAndPrepareOldCluster();
    assertThat(before.get("by state")).asString().contains("KeySlice");
    try (RealCassandra upgraded = upgradedNode();
        ServerProcess spare = ServerProcess.launch(spareData())) {
      guide.replace("db1:9042", HOST + ":" + upgraded.nativePort());
      administer(upgraded);
      try (ServerProcess gateway = startGateway();
          HeirloomClient client = gateway.connect(Shop.KEYSPACE)) {
        guide.replace("127.0.0.1:9170", HOST + ":" + spare.port());
        guide.replace("127.0.0.1:9160", HOST + ":" + gateway.port());
        guide.run("copy", 0);
        guide.run("copy", 0);
        Map<String, Object> after = client.call(Shop::dump);
        assertThat(after).containsExactlyEntriesOf(before);
        assertGoesOnWorking(client);
      }
    }
    assertThat(guide.remaining()).containsExactly("cli/benchmark gateway");
  }

  @ParameterizedTest
  @EnumSource
  void eachGapInTheStoreContractIsAmongTheDifferences(Gap gap) throws IOException {
    assertThat(Guide.page()).contains("\n| " + gap.topic() + " |");
  }

  /** Returns what the cluster held before the guide's first step. */
  private Map<String, Object> fillAndPrepareOldCluster() throws Exception {
    try (RealCassandra old = node(Release.V3_11).start();
        HeirloomClient client = HeirloomClient.connect(HOST, old.thriftPort())) {
      guide.replace("db1 --port 9160", HOST + " --port " + old.thriftPort());
      guide.replace("db1:9160", HOST + ":" + old.thriftPort());
      client.run(Shop::create);
      client.use(Shop.KEYSPACE);
      client.run(thrift -> Shop.write(thrift, "ann"));
      client.run(thrift -> Shop.write(thrift, "bob"));
      Map<String, Object> contents = client.call(Shop::dump);
      assertThat(guide.run("upgrade-check", 1)).contains("DO NOT UPGRADE", "Shop.Orders");
      rescueOrders();
      return contents;
    }
  }

  private void rescueOrders() throws Exception {
    try (ServerProcess spare = ServerProcess.with(guide.optionsOf("serve")).launch()) {
      guide.replace("127.0.0.1:9170", HOST + ":" + spare.port());
      guide.run("copy", 0);
      guide.run("copy", 0);
    }
    assertThat(new ProcessBuilder("sh", "-c", guide.next("echo")).start().waitFor()).isZero();
    guide.run("shell", 0);
    assertThat(guide.run("upgrade-check", 0))
        .contains("ALTER TABLE \"Shop\".\"Users\" DROP COMPACT STORAGE;");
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
      for (String verb : List.of("ALTER", "CREATE", "GRANT", "GRANT")) {
        cqlsh.execute(guide.next(verb));
      }
    }
  }

  /** A new customer's rows are like an old one's, and CQL sees what Thrift wrote. */
  private static void assertGoesOnWorking(HeirloomClient client) {
    client.run(thrift -> Shop.write(thrift, "cat"));
    for (String family : List.of("Orders", "Events", "Places", "Tags", "Visits")) {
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

  private ServerProcess startGateway() throws IOException {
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
        .set("drop_compact_storage_enabled", true)
        .set("authenticator", "PasswordAuthenticator")
        .set("authorizer", "CassandraAuthorizer")
        .set(
            "client_encryption_options",
            ("{enabled: true, require_client_auth: true, keystore: '%1$s', truststore: '%1$s',"
                    + " keystore_password: %2$s, truststore_password: %2$s}")
                .formatted(keystore(), SelfSigned.PASSWORD))
        .start();
  }

  private Path spareData() {
    return scratch.resolve("spare-data");
  }

  private Path keystore() {
    return scratch.resolve("node.p12");
  }
}
