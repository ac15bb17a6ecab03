package dev.heirloom.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.driver.core.BatchStatement;
import com.datastax.driver.core.Cluster;
import com.datastax.driver.core.ColumnMetadata;
import com.datastax.driver.core.DataType;
import com.datastax.driver.core.PreparedStatement;
import com.datastax.driver.core.ProtocolOptions;
import com.datastax.driver.core.ResultSet;
import com.datastax.driver.core.Row;
import com.datastax.driver.core.Session;
import com.datastax.driver.core.SimpleStatement;
import com.datastax.driver.core.SocketOptions;
import com.datastax.driver.core.TableMetadata;
import com.datastax.driver.core.exceptions.AlreadyExistsException;
import com.datastax.driver.core.exceptions.InvalidQueryException;
import com.datastax.driver.core.exceptions.SyntaxError;
import dev.heirloom.Heirloom;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs with Java drivers 2.0, 2.1 and 3.11, which speak versions 2, 3 and 4 of the protocol. */
class ClassicDriverTest {
  private static Heirloom server;
  private static Cluster cluster;
  private static Session session;

  @BeforeAll
  static void connect() {
    server = Heirloom.builder().nativePort(0).start();
    cluster =
        Cluster.builder()
            .addContactPoint(server.host())
            .withPort(server.nativePort())
            .withCompression(ProtocolOptions.Compression.LZ4)
            .withSocketOptions(new SocketOptions().setReadTimeoutMillis(60_000))
            .build();
    session = cluster.connect();
    session.execute(
        "CREATE KEYSPACE shop WITH replication = {'class':'SimpleStrategy','replication_factor':1}");
    session.execute("USE shop");
    session.execute(
        "CREATE TABLE orders (customer text, number int, tags set<text>, items map<text, int>,"
            + " PRIMARY KEY (customer, number)) WITH CLUSTERING ORDER BY (number DESC)");
    session.execute("CREATE TABLE users (name text PRIMARY KEY, age int) WITH COMPACT STORAGE");
  }

  @AfterAll
  static void close() {
    cluster.closeAsync();
    server.close();
  }

  @Test
  void readsTheSchema() {
    TableMetadata orders = cluster.getMetadata().getKeyspace("shop").getTable("orders");
    assertThat(orders.getPartitionKey())
        .extracting(ColumnMetadata::getName)
        .containsExactly("customer");
    assertThat(orders.getColumn("items").getType())
        .isEqualTo(DataType.map(DataType.text(), DataType.cint()));
    assertThat(orders.exportAsString()).contains("CLUSTERING ORDER BY (number DESC)");
    TableMetadata users = cluster.getMetadata().getKeyspace("shop").getTable("users");
    assertThat(users.getColumns())
        .extracting(ColumnMetadata::getName)
        .containsExactly("name", "age");
    assertThat(users.getOptions().isCompactStorage()).isTrue();
  }

  @Test
  void pagesThroughWhatABatchWrote() {
    PreparedStatement insert =
        session.prepare("INSERT INTO orders (customer, number) VALUES ('ann', ?)");
    BatchStatement batch = new BatchStatement();
    IntStream.range(0, 24).forEach(number -> batch.add(insert.bind(number)));
    batch.add(
        new SimpleStatement("INSERT INTO orders (customer, number) VALUES (?, ?)", "ann", 24));
    session.execute(batch);

    ResultSet rows =
        session.execute(
            new SimpleStatement("SELECT number FROM orders WHERE customer = 'ann'")
                .setFetchSize(10));
    assertThat(rows.getAvailableWithoutFetching()).isEqualTo(10);
    assertThat(rows.all())
        .extracting(row -> row.getInt(0))
        .isEqualTo(IntStream.range(0, 25).mapToObj(i -> 24 - i).toList());
  }

  @Test
  void collectionsTravelBothWays() {
    String update =
        "UPDATE orders SET tags = tags + ?, items = ? WHERE customer = 'bo' AND number = 1";
    session.execute(session.prepare(update).bind(Set.of("gift"), Map.of("tea", 1)));
    session.execute(update, Set.of("urgent"), Map.of("tea", 2, "jam", 3));
    Row row = session.execute("SELECT * FROM orders WHERE customer = 'bo'").one();
    assertThat(row.getSet("tags", String.class)).containsExactly("gift", "urgent");
    assertThat(row.getMap("items", String.class, Integer.class))
        .isEqualTo(Map.of("tea", 2, "jam", 3));
    PreparedStatement in = session.prepare("SELECT number FROM orders WHERE customer IN ?");
    assertThat(session.execute(in.bind(List.of("bo", "nobody"))).all()).hasSize(1);
  }

  @Test
  void aConditionalWriteAppliesOnce() {
    PreparedStatement insert =
        session.prepare("INSERT INTO users (name, age) VALUES ('cy', ?) IF NOT EXISTS");
    assertThat(session.execute(insert.bind(30)).one().getBool("[applied]")).isTrue();
    Row second = session.execute(insert.bind(31)).one();
    assertThat(second.getBool("[applied]")).isFalse();
    assertThat(second.getInt("age")).isEqualTo(30);
  }

  @Test
  void preparesAgainAfterItsTableHasChanged() {
    session.execute("CREATE TABLE growing (k int PRIMARY KEY, z int)");
    session.execute("INSERT INTO growing (k, z) VALUES (1, 2)");
    PreparedStatement select = session.prepare("SELECT * FROM growing");
    session.execute("ALTER TABLE growing ADD a text");
    Row row = session.execute(select.bind()).one();
    assertThat(row.getInt("z")).isEqualTo(2);
    assertThat(row.isNull("a")).isTrue();
  }

  @Test
  void errorsHaveTheirOwnExceptions() {
    assertThatThrownBy(() -> session.execute("SELEKT")).isInstanceOf(SyntaxError.class);
    assertThatThrownBy(() -> session.execute("SELECT * FROM nothing"))
        .isInstanceOf(InvalidQueryException.class);
    assertThatThrownBy(() -> session.execute("CREATE TABLE users (k int PRIMARY KEY)"))
        .isInstanceOf(AlreadyExistsException.class);
  }
}
