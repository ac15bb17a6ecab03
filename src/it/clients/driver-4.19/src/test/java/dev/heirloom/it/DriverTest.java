package dev.heirloom.it;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.METADATA_SCHEMA_WINDOW;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.PROTOCOL_COMPRESSION;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.data.UdtValue;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import dev.heirloom.Heirloom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import me.prettyprint.cassandra.serializers.StringSerializer;
import me.prettyprint.hector.api.Cluster;
import me.prettyprint.hector.api.Keyspace;
import me.prettyprint.hector.api.beans.HColumn;
import me.prettyprint.hector.api.ddl.ColumnFamilyDefinition;
import me.prettyprint.hector.api.ddl.ComparatorType;
import me.prettyprint.hector.api.factory.HFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Java driver 4.19, alone and on the same data as Hector. */
class DriverTest {
  private static final StringSerializer TEXT = StringSerializer.get();
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static Heirloom server;
  private static CqlSession session;

  @BeforeAll
  static void connect() {
    server = Heirloom.builder().nativePort(0).start();
    session =
        CqlSession.builder()
            .addContactPoint(server.nativeAddress())
            .withLocalDatacenter("datacenter1")
            .withConfigLoader(
                DriverConfigLoader.programmaticBuilder()
                    .withString(PROTOCOL_COMPRESSION, "lz4")
                    .withDuration(METADATA_SCHEMA_WINDOW, Duration.ofMillis(10))
                    .withDuration(CONNECTION_INIT_QUERY_TIMEOUT, PATIENCE)
                    .withDuration(METADATA_SCHEMA_REQUEST_TIMEOUT, PATIENCE)
                    .withDuration(REQUEST_TIMEOUT, PATIENCE)
                    .build())
            .build();
    session.execute(
        "CREATE KEYSPACE shop WITH replication = {'class':'SimpleStrategy','replication_factor':1}");
    session.execute("CREATE TYPE shop.address (street text, codes list<int>)");
    session.execute(
        "CREATE TABLE shop.orders (customer text, number int, note text, ship frozen<address>,"
            + " PRIMARY KEY (customer, number))");
  }

  @AfterAll
  static void close() {
    session.closeAsync();
    server.close();
  }

  @Test
  void readsTheSchemaAndTheRing() {
    TableMetadata orders = shop().getTable("orders").orElseThrow();
    assertThat(orders.getPrimaryKey())
        .extracting(column -> column.getName().asInternal())
        .containsExactly("customer", "number");
    assertThat(orders.getColumn("ship").orElseThrow().getType()).isEqualTo(address());
    assertThat(address().getFieldTypes())
        .containsExactly(DataTypes.TEXT, DataTypes.listOf(DataTypes.INT));
    assertThat(
            session
                .getMetadata()
                .getTokenMap()
                .orElseThrow()
                .getReplicas("shop", TEXT.toByteBuffer("k")))
        .hasSize(1);
    assertThat(session.checkSchemaAgreement()).isTrue();
  }

  @Test
  void pagesThroughWhatABatchWrote() {
    PreparedStatement insert =
        session.prepare("INSERT INTO shop.orders (customer, number) VALUES ('ann', ?)");
    BatchStatementBuilder batch = BatchStatement.builder(BatchType.LOGGED);
    IntStream.range(0, 25).forEach(number -> batch.addStatement(insert.bind(number)));
    session.execute(batch.build());

    ResultSet rows =
        session.execute(
            SimpleStatement.newInstance("SELECT number FROM shop.orders WHERE customer = 'ann'")
                .setPageSize(10));
    assertThat(rows.getAvailableWithoutFetching()).isEqualTo(10);
    assertThat(rows.map(row -> row.getInt(0)).all())
        .isEqualTo(IntStream.range(0, 25).boxed().toList());
  }

  @Test
  void ofManyConditionalWritesAtOnceOneApplies() {
    PreparedStatement insert =
        session.prepare(
            "INSERT INTO shop.orders (customer, number, note) VALUES ('bo', 1, ?) IF NOT EXISTS");
    var attempts =
        IntStream.range(0, 200)
            .mapToObj(i -> session.executeAsync(insert.bind("try " + i)).toCompletableFuture())
            .toList();
    assertThat(attempts).map(CompletableFuture::join).filteredOn(r -> r.wasApplied()).hasSize(1);
  }

  @Test
  void aUserTypeTravelsBothWaysAndAnUnsetValueChangesNothing() {
    PreparedStatement update =
        session.prepare(
            "UPDATE shop.orders SET ship = ?, note = ? WHERE customer = 'cy' AND number = 1");
    UdtValue home = address().newValue("High Street", List.of(1, 2));
    session.execute(update.bind(home, "first"));
    session.execute(update.bind().setString("note", "second"));
    Row row = session.execute("SELECT * FROM shop.orders WHERE customer = 'cy'").one();
    assertThat(row.getUdtValue("ship")).isEqualTo(home);
    assertThat(row.getString("note")).isEqualTo("second");
  }

  @Test
  void hectorAndTheDriverReadEachOthersWrites() throws InterruptedException {
    Cluster hector = HFactory.getOrCreateCluster("shop", server.host() + ":" + server.port());
    try {
      ColumnFamilyDefinition family =
          HFactory.createColumnFamilyDefinition("shop", "notes", ComparatorType.UTF8TYPE);
      family.setKeyValidationClass("UTF8Type");
      family.setDefaultValidationClass("UTF8Type");
      hector.addColumnFamily(family);
      Keyspace keyspace = HFactory.createKeyspace("shop", hector);
      HFactory.createMutator(keyspace, TEXT)
          .insert("row", "notes", HFactory.createStringColumn("a", "from Hector"));

      assertThat(session.execute("SELECT * FROM shop.notes").one().getFormattedContents())
          .isEqualTo("[key:'row', column1:'a', value:'from Hector']");
      session.execute(
          "INSERT INTO shop.notes (key, column1, value) VALUES ('row', 'b', 'from CQL')");
      assertThat(
              HFactory.createSliceQuery(keyspace, TEXT, TEXT, TEXT)
                  .setColumnFamily("notes")
                  .setKey("row")
                  .setRange("", "", false, 10)
                  .execute()
                  .get()
                  .getColumns())
          .extracting(HColumn::getValue)
          .containsExactly("from Hector", "from CQL");

      // Only an event can have told the driver of the new family.
      for (int i = 0; i < 600 && shop().getTable("notes").isEmpty(); i++) {
        Thread.sleep(100);
      }
      assertThat(shop().getTable("notes").orElseThrow().isCompactStorage()).isTrue();
    } finally {
      HFactory.shutdownCluster(hector);
    }
  }

  private static KeyspaceMetadata shop() {
    return session.getMetadata().getKeyspace("shop").orElseThrow();
  }

  private static UserDefinedType address() {
    return shop().getUserDefinedType("address").orElseThrow();
  }
}
