package dev.heirloom.cql2;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.heirloom.Heirloom;
import dev.heirloom.OpenCursors;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.CqlPreparedResult;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.NotFoundException;
import dev.heirloom.thrift.UnavailableException;
import dev.heirloom.thriftapi.ThriftClient;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What the comparison with Cassandra 2.0 leaves out: the schema, prepared statements and limits.
 */
class Cql2StatementsTest {
  private Heirloom server;
  private ThriftClient client;

  @BeforeEach
  void start() throws TException {
    server = Heirloom.builder().start();
    client = ThriftClient.connect(server);
    run(
        "CREATE KEYSPACE oldshop WITH strategy_class = 'SimpleStrategy' AND strategy_options:replication_factor = 1;");
    run("USE oldshop;");
    run(
        "CREATE COLUMNFAMILY items (KEY text PRIMARY KEY, label text) WITH comparator = text AND default_validation = text;");
  }

  @AfterEach
  void stop() {
    client.close();
    OpenCursors.assertNone(server);
    server.close();
  }

  @Test
  void schemaStatementsShowInTheThriftDefinition() throws TException {
    run("ALTER TABLE items ADD born timestamp");
    run("ALTER COLUMNFAMILY items ALTER label TYPE blob");
    run("ALTER TABLE items ALTER KEY TYPE ascii");
    run(
        "ALTER TABLE items WITH comment = 'it''s' AND gc_grace_seconds = 7 AND row_cache_size = 5 AND read_repair_chance = 0.5 AND compression_parameters:sstable_compression = SnappyCompressor");
    run("CREATE INDEX by_birth ON items (born)");
    run("CREATE INDEX ON items (label)");
    run("DROP INDEX items_label_idx");

    CfDef items = client.describe_keyspace("oldshop").cf_defs.get(0);
    assertThat(items.column_metadata)
        .extracting(
            column -> column.validation_class.replace(DataType.PACKAGE, ""),
            ColumnDef::getIndex_name)
        .containsExactly(tuple("BytesType", null), tuple("DateType", "by_birth"));
    assertThat(items.key_validation_class).endsWith("AsciiType");
    assertThat(List.of(items.comment, items.gc_grace_seconds, items.read_repair_chance))
        .containsExactly("it's", 7, 0.5);
    assertThat(items.compression_options.get("sstable_compression")).endsWith(".SnappyCompressor");

    run("ALTER TABLE items DROP born");
    assertThat(client.describe_keyspace("oldshop").cf_defs.get(0).column_metadata).hasSize(1);
    run("DROP COLUMNFAMILY items");
    assertThat(client.describe_keyspace("oldshop").cf_defs).isEmpty();
    run("DROP KEYSPACE oldshop");
    assertThatThrownBy(() -> client.describe_keyspace("oldshop"))
        .isInstanceOf(NotFoundException.class);
  }

  @Test
  void markersStandForKeysNamesAndValues() throws TException {
    CqlPreparedResult insert =
        client.prepare_cql_query(
            text("INSERT INTO items (KEY, ?) VALUES (?, ?)"), Compression.NONE);
    client.execute_prepared_cql_query(
        insert.itemId, List.of(text("colour"), text("tea"), text("'; DROP")));

    assertThat(insert.count).isEqualTo(3);
    assertThat(values("SELECT colour FROM items WHERE KEY = tea")).containsExactly("'; DROP");
    assertThatThrownBy(() -> client.execute_prepared_cql_query(insert.itemId, List.of()))
        .asString()
        .contains("there were 3 markers(?) in CQL but 0 bound variables");
  }

  @Test
  void aLaterStatementOfABatchWins() throws TException {
    run(
        "BEGIN BATCH DELETE FROM items WHERE KEY = k INSERT INTO items (KEY, a) VALUES (k, z) UPDATE items SET a = b WHERE KEY = k APPLY BATCH");

    assertThat(values("SELECT a FROM items WHERE KEY = k")).containsExactly("b");
  }

  @Test
  void aKeyAndAnIndexedColumnMustBothMatch() throws TException {
    run("CREATE INDEX ON items (label)");
    run("INSERT INTO items (KEY, label) VALUES (k, tea)");

    assertThat(values("SELECT label FROM items WHERE KEY = k AND label = tea"))
        .containsExactly("tea");
    assertThat(values("SELECT label FROM items WHERE KEY = k AND label = coffee")).isEmpty();
  }

  @Test
  void aDateStandsForAUuidOfThatTime() throws TException {
    run("CREATE TABLE log (KEY text PRIMARY KEY) WITH comparator = uuid");
    run("INSERT INTO log (KEY, '2012-01-01', '2012-03-01', now) VALUES (k, old, spring, recent)");

    assertThat(values("SELECT '2012-02-01'..'2012-04-01' FROM log WHERE KEY = k"))
        .containsExactly("spring");
  }

  @Test
  void afterVersion3IsChosenTheSameMethodsTakeCql3WithItsLevel() throws TException {
    client.set_cql_version("3.0.0");
    run("CREATE TABLE t (k int PRIMARY KEY, consistency text)");
    run(
        "UPDATE t USING CONSISTENCY QUORUM AND TTL 60 SET consistency = 'USING CONSISTENCY TWO' WHERE k = 1");
    int id =
        client.prepare_cql_query(
                text(
                    "INSERT INTO t (k, consistency) VALUES (2, ?) USING TTL 60 AND CONSISTENCY TWO"),
                Compression.NONE)
            .itemId;

    assertThatThrownBy(() -> client.execute_prepared_cql_query(id, List.of(text("x"))))
        .isInstanceOf(UnavailableException.class);
    assertThat(values("SELECT consistency FROM t USING CONSISTENCY ALL"))
        .containsExactly("USING CONSISTENCY TWO");
  }

  @Test
  void aShortStatementCannotWriteGigabytes() {
    String keys = IntStream.range(0, 100).mapToObj(Integer::toString).collect(joining(", "));
    assertThatThrownBy(
            () ->
                run(
                    "UPDATE items SET a = '"
                        + "x".repeat(1 << 20)
                        + "' WHERE KEY IN ("
                        + keys
                        + ")"))
        .asString()
        .contains("at most 64 MiB");
  }

  @Test
  void damagedStatementsAreRunOrRefusedButNeverFail() throws TException {
    Random random = new Random(2);
    int refused = 0;
    for (int seed = 0; seed < 15; seed++) {
      RandomCql2 script = new RandomCql2(seed);
      for (String statement : script.schema()) {
        run(statement);
      }
      for (int i = 0; i < 200; i++) {
        String sound =
            List.of(script.write(true), script.select(true), script.schema().get(0))
                .get(random.nextInt(3));
        List<String> words = new ArrayList<>(List.of(sound.split(" ")));
        String odd =
            List.of(
                    "",
                    "?",
                    "''",
                    "-1",
                    "..",
                    "'",
                    "(",
                    "KEY",
                    "99999999999999999999",
                    words.get(random.nextInt(words.size())))
                .get(random.nextInt(10));
        words.set(random.nextInt(words.size()), odd);
        try {
          run(String.join(" ", words));
        } catch (InvalidRequestException expected) {
          refused++;
        }
      }
    }
    assertThat(refused).isBetween(1_000, 2_900);
  }

  private CqlResult run(String statement) throws TException {
    return client.execute_cql_query(text(statement), Compression.NONE);
  }

  private List<String> values(String query) throws TException {
    return run(query).rows.stream()
        .flatMap(row -> row.columns.stream())
        .map(Column::getValue)
        .map(value -> Bytes.wrap(value).toUtf8())
        .toList();
  }

  private static ByteBuffer text(String text) {
    return Bytes.ofUtf8(text).toBuffer();
  }
}
