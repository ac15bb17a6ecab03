package dev.heirloom.gateway;

import static dev.heirloom.model.Filter.Operator.EQ;
import static dev.heirloom.store.Subject.assertRefused;
import static dev.heirloom.store.Subject.column;
import static dev.heirloom.store.Subject.index;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.model.Change;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.model.Tuning;
import dev.heirloom.store.RandomHistory;
import dev.heirloom.store.Rows;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that no gateway created, in the shapes that an upgrade leaves. */
class ExistingTablesTest {
  private static SharedCluster cluster;

  @BeforeAll
  static void createTables() throws IOException {
    cluster =
        SharedCluster.with(
            "existing",
            """
            CREATE TABLE %s.dynamic (key text, column1 bigint, value text,
              PRIMARY KEY (key, column1)) WITH COMPACT STORAGE
              AND CLUSTERING ORDER BY (column1 DESC) AND speculative_retry = 'NEVER'
              AND compaction = {'class': 'LeveledCompactionStrategy', 'sstable_size_in_mb': 10}""",
            """
            CREATE TABLE %s.composite (key text, column1 text, column2 int, column3 bigint,
              value text, PRIMARY KEY (key, column1, column2, column3)) WITH COMPACT STORAGE
              AND CLUSTERING ORDER BY (column1 ASC, column2 DESC, column3 ASC)""",
            """
            CREATE TABLE %s.declared (key text, column1 text, value text, ab text static,
              "é" text static, PRIMARY KEY (key, column1))""",
            "CREATE INDEX by_ab ON %s.declared (ab)",
            """
            CREATE TABLE %s.totals (site text, day int, page text, hour int, hits counter,
              PRIMARY KEY ((site, day), page, hour)) WITH COMPACT STORAGE""",
            """
            CREATE TABLE %s.lists (id text, day int, items frozen<list<int>>,
              PRIMARY KEY (id, day)) WITH COMPACT STORAGE""",
            "CREATE TABLE %s.undropped (key text PRIMARY KEY, name text) WITH COMPACT STORAGE",
            "CREATE TABLE %s.modern (id int PRIMARY KEY, tags set<text>, wait duration)",
            """
            CREATE TABLE %s.lookalike (key text, column1 bigint, value text, a int static,
              b int static, PRIMARY KEY (key, column1))""",
            """
            CREATE TABLE %s.damaged (key blob, column1 text, value blob,
              PRIMARY KEY (key, column1)) WITH comment = 'heirloom:{"layout": "SUPER"'""");
  }

  @AfterAll
  static void disconnect() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"dynamic", "composite", "declared"})
  void agreesWithAModelOverARandomHistory(String table) {
    new RandomHistory(cluster.rows(table)).check();
  }

  @Test
  void definitionsAreInferred() {
    assertThat(cluster.rows("composite").table().comparator())
        .isEqualTo(DataType.named("CompositeType(UTF8Type,ReversedType(Int32Type),LongType)"));
    assertThat(cluster.rows("totals").table().keyType())
        .isEqualTo(DataType.named("CompositeType(UTF8Type,Int32Type)"));
    Table declared = cluster.rows("declared").table();
    assertThat(declared.layout()).isEqualTo(Layout.STATIC);
    assertThat(declared.columns().values()).contains(column("ab", ScalarType.UTF8));
    assertThat(declared.indexes()).contains(index("by_ab", "ab"));
    assertThat(cluster.rows("modern").table().comparator().toString())
        .contains("ColumnToCollectionType");
  }

  @Test
  void pagesEndAndResumeAtShortNames() {
    Rows rows = cluster.rows("composite");
    List<String> names = IntStream.range(10_000, 12_100).mapToObj(Integer::toString).toList();
    rows.write("short", names.stream().map(name -> rows.put(name, "", 1)).toArray(Change[]::new));

    assertThat(rows.read("short")).isEqualTo(names.stream().map(name -> name + "=").toList());
    assertThat(rows.read("short", Selection.ALL.withReversed(true))).hasSameSizeAs(names);
  }

  @Test
  void conditionsReachShortNamesAndDeclaredColumns() {
    Rows composite = cluster.rows("composite");
    composite.write("cas", composite.put("a", "1", 1), composite.put("a:1:1", "2", 1));
    assertThat(composite.cas("cas", composite.expecting("a=2")).applied()).isFalse();
    composite.cas("cas", composite.expecting("a=1", "a:1:1=2"), composite.put("a:1", "3", 0));
    assertThat(composite.read("cas")).containsExactly("a=1", "a:1=3", "a:1:1=2");

    Rows declared = cluster.rows("declared");
    declared.cas("cas", Rows.NO_ROW, declared.put("ab", "1", 0), declared.put("b", "2", 0));
    declared.cas("cas", declared.expecting("ab=1", "b=2"), declared.put("ab", "3", 0));
    assertThat(declared.read("cas")).containsExactly("ab=3", "b=2");
    assertThat(declared.cas("cas", Rows.NO_ROW, declared.put("c", "", 0)).applied()).isFalse();
  }

  @Test
  void aCompactTableHasNoWayToCreateARowOnCondition() {
    Rows rows = cluster.rows("dynamic");

    assertRefused("is absent", () -> rows.cas("new", Rows.NO_ROW, rows.put("1", "x", 0)));

    rows.write("new", rows.put("2", "y", 1));
    assertThat(rows.show(rows.cas("new", Rows.NO_ROW, rows.put("1", "x", 0)).current()))
        .containsExactly("2=y");
  }

  @Test
  void aLostGatewaysLockIsInvisibleAndExpires() {
    Rows rows = cluster.rows("declared");
    cluster
        .direct()
        .execute(
            "UPDATE existing.declared USING TTL 1 SET value = 'lost'"
                + " WHERE key = 'locked' AND column1 = ''");

    assertThat(rows.read("locked")).isEmpty();
    assertThat(rows.cas("locked", Rows.NO_ROW, rows.put("b", "mine", 0)).applied()).isTrue();
    assertThat(cluster.direct().execute("SELECT * FROM existing.declared WHERE key = 'locked'"))
        .hasSize(1);
  }

  @Test
  void aCellFromBeforeItsNameWasDeclaredCountsUntilItIsReplaced() {
    Rows rows = cluster.rows("declared");
    cluster
        .direct()
        .execute(
            "INSERT INTO existing.declared (key, column1, value) VALUES ('early', 'ab', 'old')"
                + " USING TIMESTAMP 5");

    rows.write("early", rows.put("ab", "older", 4));
    assertThat(rows.read("early")).containsExactly("ab=old");
    rows.write("early", rows.put("ab", "brief", 6, 1));
    await().atMost(Duration.ofMinutes(1)).until(() -> rows.read("early").isEmpty());
  }

  @Test
  void aConditionFindsACellFromBeforeItsNameWasDeclared() {
    Rows rows = cluster.rows("declared");
    cluster
        .direct()
        .execute(
            "INSERT INTO existing.declared (key, column1, value, \"é\")"
                + " VALUES ('tested', 'ab', 'old', 'new') USING TIMESTAMP 5");
    Condition both = rows.expecting("ab=old", "é=new");

    assertThat(rows.cas("tested", both, rows.put("ab", "1", 0)).applied()).isTrue();
    assertThat(rows.cas("tested", both, rows.put("ab", "2", 0)).applied()).isFalse();
    assertThat(rows.read("tested")).containsExactly("ab=1", "é=new");
  }

  @Test
  void aDeletionSparesTheBoundsThatItShould() {
    Rows rows = cluster.rows("declared");
    rows.write(
        "spared",
        rows.put("ab", "1", 1),
        rows.put("b", "2", 1),
        rows.put("c", "3", 1),
        rows.put("é", "4", 1));

    rows.write("spared", new Change.DeleteSlice(rows.slice("ab", "c"), true, true, 2));
    assertThat(rows.read("spared")).containsExactly("ab=1", "c=3", "é=4");
    rows.write("spared", new Change.DeleteSlice(rows.slice("ab", "é"), false, true, 2));
    assertThat(rows.read("spared")).containsExactly("é=4");
  }

  @Test
  void aFrozenCollectionIsOneCell() {
    cluster.direct().execute("INSERT INTO existing.lists (id, day, items) VALUES ('k', 1, [7])");

    assertThat(cluster.rows("lists").cells("k", Selection.ALL))
        .extracting(cell -> cell.value().toHex())
        .containsExactly("00000001" + "00000004" + "00000007");
  }

  @Test
  void indexesOfDeclaredColumnsAreUsedAddedAndDropped() {
    Rows rows = cluster.rows("declared");
    rows.write("i1", rows.put("ab", "hit", 1), rows.put("x", "1", 1), rows.put("y", "2", 1));
    rows.write("i2", rows.put("ab", "miss", 1), rows.put("é", "hit", 1));
    assertThat(rows.keys(KeyRange.ALL, rows.filter("ab", EQ, "hit"))).containsExactly("i1");

    alter(rows.table().withIndexes(List.of(index("by_e", "é"))));

    assertThat(
            cluster
                .direct()
                .execute(
                    "SELECT index_name FROM system_schema.indexes WHERE keyspace_name = 'existing'"))
        .extracting(row -> row.getString(0))
        .containsExactly("by_e");
    assertThat(rows.keys(KeyRange.ALL, rows.filter("é", EQ, "hit"))).containsExactly("i2");
    alter(rows.table());
  }

  @Test
  void settingsAreReadAndOnlyThoseThatChangeAreWritten() {
    Table table = cluster.rows("dynamic").table();
    assertThat(table.options().get(Tuning.COMPACTION_STRATEGY_OPTIONS))
        .isEqualTo(Map.of("sstable_size_in_mb", "10"));
    assertThat(table.options().get(Tuning.SPECULATIVE_RETRY)).isEqualTo("NONE");

    alter(
        table.withOptions(
            table
                .options()
                .with(Tuning.SPECULATIVE_RETRY, "10ms")
                .with(Tuning.BLOOM_FILTER_FP_CHANCE, "0.0001")
                .with(
                    Tuning.COMPRESSION_PARAMETERS,
                    Map.of(Tuning.COMPRESSOR, "DeflateCompressor"))));

    assertThat(
            cluster
                .direct()
                .execute(
                    "SELECT * FROM system_schema.tables"
                        + " WHERE keyspace_name = 'existing' AND table_name = 'dynamic'")
                .one()
                .getFormattedContents())
        .contains("LeveledCompactionStrategy", "DeflateCompressor", "'10ms'", "1.0E-4");
  }

  @Test
  void aCompactTableTakesNoIndex() {
    Table table = cluster.rows("composite").table();
    Index index = new Index("late", table.comparator().parse("a"), Index.Target.VALUES, Map.of());

    assertRefused("COMPACT STORAGE", () -> alter(table.withIndexes(List.of(index))));
    assertThat(cluster.rows("composite").table()).isEqualTo(table);
  }

  @Test
  void aValidatorThatCassandraWouldContradictIsRefused() {
    Table table = cluster.rows("declared").table();

    assertRefused(
        "cannot change column",
        () -> alter(table.withColumns(List.of(column("ab", ScalarType.LONG)))));
    assertRefused(
        "cannot change column",
        () -> alter(table.withTypes(ScalarType.BYTES, table.comparator(), table.valueType())));
  }

  @Test
  void countersUnderCompositeKeysAndNames() {
    Rows rows = cluster.rows("totals");
    rows.write("a:1", rows.add("home:1", 1), rows.add("home:9", 2), rows.add("shop:9", 3));
    rows.write(
        "a:1", rows.add("home:1", 10), new Change.DeleteSlice(Slice.only(rows.name("shop:9")), 0));

    assertThat(rows.read("a:1")).containsExactly("home:1=11", "home:9=2");
    assertThat(rows.keys(KeyRange.ALL)).containsExactly("a:1");
    assertRefused("lacks components", () -> rows.write("a:1", rows.add("home", 1)));
    assertRefused("lacks components", () -> rows.write("a:1", rows.delete("home", 0)));
    assertRefused("all 2 components", () -> rows.read("a"));
  }

  @ParameterizedTest
  @CsvSource({
    "undropped, DROP COMPACT STORAGE",
    "modern, it is a CQL table",
    "lookalike, it is a CQL table",
    "damaged, comment is damaged"
  })
  void aTableWhoseCellsCqlDoesNotShowIsRefused(String name, String reason) {
    Rows rows = cluster.rows(name);

    assertRefused(
        reason,
        () -> cluster.store().read(rows.table(), rows.key("01"), Selection.ALL, Consistency.ONE));
  }

  private static void alter(Table table) {
    cluster.store().catalog().change(schema -> schema.alterTable(table));
  }
}
