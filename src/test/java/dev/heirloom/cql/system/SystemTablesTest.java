package dev.heirloom.cql.system;

import static dev.heirloom.testing.Drivers.connect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.heirloom.Heirloom;
import dev.heirloom.OpenCursors;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thriftapi.ThriftClient;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SystemTablesTest {
  private static final String KEYSPACE = "system_tables_test";
  private static final String STATEMENTS =
      """
      CREATE TYPE "Address" (a int, "B" frozen<list<text>>, t tuple<int, set<int>>)
      CREATE TABLE static_compact (k int PRIMARY KEY, a text, value int) WITH COMPACT STORAGE
      CREATE TABLE dense (k int, c int, v text, PRIMARY KEY (k, c)) WITH COMPACT STORAGE \
        AND CLUSTERING ORDER BY (c DESC) AND compression = {'enabled': false}
      CREATE TABLE only_keys (k int, c int, d int, PRIMARY KEY (k, c, d)) WITH COMPACT STORAGE
      CREATE TABLE counters (k int PRIMARY KEY, c counter) WITH comment = 'it''s' \
        AND compaction = {'class': 'SizeTieredCompactionStrategy', 'min_threshold': 6} \
        AND speculative_retry = '99.5PERCENTILE' AND gc_grace_seconds = 5
      CREATE TABLE rich (k int, j text, c int, s int static, "M" map<int, text>, e set<int>, \
        f frozen<set<int>>, u frozen<"Address">, z list<frozen<"Address">>, PRIMARY KEY ((k, j), c))
      CREATE INDEX ON rich (keys("M"))
      CREATE INDEX ON rich (entries("M"))
      CREATE INDEX ON rich (e)
      CREATE INDEX ON rich (full(f))
      CREATE INDEX ON rich (c)
      """;

  private static Heirloom server;
  private static CqlSession ours;

  @BeforeAll
  static void start() throws Exception {
    server = Heirloom.builder().nativePort(0).start();
    ours = connect(server.nativeAddress());
  }

  @AfterEach
  void noCursorIsOpen() {
    OpenCursors.assertNone(server);
  }

  @AfterAll
  static void stop() {
    ours.close();
    server.close();
  }

  @Test
  void systemSchemaHasTheRowsAndColumnsOfCassandra311() throws Exception {
    RealCassandra real = RealCassandra.shared(Release.V3_11);
    try (CqlSession theirs = connect(real.nativeAddress())) {
      define(theirs, real.host(), real.thriftPort());
      define(ours, server.host(), server.port());
      for (String table : List.of("keyspaces", "tables", "columns", "indexes", "types")) {
        assertThat(rows(ours, table, KEYSPACE))
            .isNotEmpty()
            .isEqualTo(rows(theirs, table, KEYSPACE));
      }
      assertThat(rows(ours, "columns", "system_schema"))
          .containsExactlyElementsOf(rows(theirs, "columns", "system_schema"));
    }
  }

  @Test
  void theOldTableOfTypesListsFieldsInOrder() {
    createKeyspace(ours, "typed");
    ours.execute("CREATE TYPE pair (z int, a int)");
    Row pair =
        ours.execute("SELECT * FROM system.schema_usertypes WHERE keyspace_name = 'typed'").one();
    assertThat(pair.getList("field_names", String.class)).containsExactly("z", "a");
    assertThat(pair.getList("field_types", String.class))
        .containsExactly(ScalarType.INT32.toString(), ScalarType.INT32.toString());
  }

  @Test
  void sizeEstimatesCountSmallTablesAndSampleLargeOnes() {
    createKeyspace(ours, "sized");
    ours.execute("CREATE TABLE t (k int PRIMARY KEY, v blob) WITH COMPACT STORAGE");
    insert(0, 1_000);
    Row small = estimate();
    assertThat(small.getLong("partitions_count")).isEqualTo(1_000);
    assertThat(small.getLong("mean_partition_size")).isEqualTo("v".length() + 4);
    assertThat(small.getString("range_start"))
        .isEqualTo(small.getString("range_end"))
        .isIn(ours.execute("SELECT tokens FROM system.local").one().getSet(0, String.class));
    IntStream.range(1, 40).forEach(i -> insert(i * 1_000, (i + 1) * 1_000));
    assertThat(estimate().getLong("partitions_count")).isCloseTo(40_000, withPercentage(10));
  }

  private static void insert(int from, int to) {
    ours.execute(
        IntStream.range(from, to)
            .mapToObj("INSERT INTO t (k, v) VALUES (%d, 0x01020304);"::formatted)
            .collect(Collectors.joining("", "BEGIN UNLOGGED BATCH ", "APPLY BATCH")));
  }

  private static Row estimate() {
    return ours.execute(
            "SELECT * FROM system.size_estimates WHERE keyspace_name = 'sized' AND table_name = 't'")
        .one();
  }

  private static void define(CqlSession session, String host, int thriftPort) throws Exception {
    createKeyspace(session, KEYSPACE);
    STATEMENTS.lines().forEach(session::execute);
    ColumnDef declared = new ColumnDef(Bytes.ofLong(5).toBuffer(), "LongType");
    try (ThriftClient thrift = ThriftClient.connect(host, thriftPort)) {
      thrift.set_keyspace(KEYSPACE);
      for (CfDef family :
          List.of(
              family("Super").setColumn_type("Super").setSubcomparator_type("UTF8Type"),
              family("DeclaredSuper")
                  .setColumn_type("Super")
                  .setSubcomparator_type("LongType")
                  .setColumn_metadata(List.of(declared)),
              family("Dynamic")
                  .setComparator_type("CompositeType(DateType,LongType(reversed=true))")
                  .setKey_validation_class("CompositeType(UTF8Type,LexicalUUIDType)"),
              family("Indexed")
                  .setColumn_metadata(
                      List.of(
                          declared.deepCopy().setIndex_type(IndexType.KEYS).setIndex_name("i"))))) {
        thrift.system_add_column_family(family);
      }
    }
  }

  private static CfDef family(String name) {
    return new CfDef(KEYSPACE, name).setComparator_type("LongType");
  }

  private static void createKeyspace(CqlSession session, String name) {
    session.execute(
        "CREATE KEYSPACE %s WITH replication = {'class':'SimpleStrategy','replication_factor':1}"
            .formatted(name));
    session.execute("USE " + name);
  }

  private static List<String> rows(CqlSession session, String table, String keyspace) {
    String query = "SELECT * FROM system_schema." + table + " WHERE keyspace_name = ?";
    return session.execute(query, keyspace).all().stream()
        .map(row -> row.getFormattedContents().replaceAll(" id:[-0-9a-f]{36},", ""))
        .toList();
  }
}
