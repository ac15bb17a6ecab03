package dev.heirloom.gateway;

import static dev.heirloom.model.Filter.Operator.EQ;
import static dev.heirloom.store.Subject.assertRefused;
import static dev.heirloom.store.Subject.column;
import static dev.heirloom.store.Subject.index;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Change;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Table;
import dev.heirloom.store.Rows;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** An index on a family that a gateway made is on a copy of its own column alone. */
class IndexCopiesTest {
  private static final String LARGE = "x".repeat(1 << 16);
  @AutoClose private static SharedCluster cluster;

  @BeforeAll
  static void connect() throws IOException {
    cluster = SharedCluster.with("copies");
  }

  @Test
  void anIndexConstrainsOnlyItsOwnColumnAndLeavesNothingBehind() {
    Rows plain = create("papers");
    plain.write(
        "01",
        plain.put("state", "TX", 5),
        plain.put("body", LARGE, 5),
        plain.put("other", "CA", 5));
    Rows rows = withIndexes(plain, index("by_state", "state"));

    rows.write("02", rows.put("state", "CA", 5), rows.put("body", LARGE, 5));
    assertRefused("Cannot index value", () -> rows.write("03", rows.put("state", LARGE, 5)));
    assertThat(foundByCassandra(rows, "TX")).containsExactly("01");
    assertThat(foundByCassandra(rows, "CA")).containsExactly("02");
    rows.write("02", new Change.DeleteSlice(rows.slice("s", "t"), 6));
    assertThat(foundByCassandra(rows, "CA")).isEmpty();

    StoredTable unindexed = stored(withIndexes(rows));
    assertThat(unindexed.copyColumns()).isEmpty();
    assertThat(unindexed.indexes()).isEmpty();
    assertThat(foundByCassandra(withIndexes(plain, index("again", "state")), "TX"))
        .containsExactly("01");
  }

  @Test
  void rowsThatAnotherGatewayWritesWhileAnIndexIsAddedAreFound() throws Exception {
    Rows rows = create("busy");
    try (GatewayStore other = GatewayStore.connect(SharedCluster.settings())) {
      CompletableFuture<Rows> indexed =
          CompletableFuture.supplyAsync(() -> withIndexes(rows, index("busy_state", "state")));
      List<String> keys = new ArrayList<>();
      while (!indexed.isDone()) {
        keys.add("%06x".formatted(keys.size()));
        new Rows(other, rows.table()).write(keys.get(keys.size() - 1), rows.put("state", "TX", 1));
        ClusterSession.pause(Duration.ofMillis(5));
      }

      assertThat(indexed.get().keys(KeyRange.ALL, rows.filter("state", EQ, "TX")))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(keys);
    }
  }

  @Test
  void aFamilyWithTheFirstReleasesIndexOnAllValuesKeepsUsingIt() {
    Table first = definition("first").withIndexes(List.of(index("first_state", "state")));
    cluster
        .direct()
        .execute(
            "CREATE TABLE copies.first (key blob, column1 text, value blob, PRIMARY KEY (key, column1)) WITH "
                + new DefinitionComment(first).assignment());
    cluster.direct().execute("CREATE INDEX ON copies.first (value)");
    cluster.store().editor().publish();
    Rows rows = cluster.rows("first");
    rows.write("01", rows.put("state", "TX", 1), rows.put("city", "Austin", 1));
    rows.write("02", rows.put("state", "CA", 1), rows.put("city", "TX", 1));

    Rows both = withIndexes(rows, index("first_state", "state"), index("first_city", "city"));

    assertThat(stored(both).copyColumns()).isEmpty();
    assertThat(stored(both).indexes()).hasSize(1);
    assertThat(both.keys(KeyRange.ALL, both.filter("state", EQ, "TX"))).containsExactly("01");
    assertThat(both.keys(KeyRange.ALL, both.filter("city", EQ, "TX"))).containsExactly("02");
  }

  private static Table definition(String name) {
    return Table.dense("copies", name, ScalarType.UTF8, ScalarType.UTF8)
        .withColumns(List.of(column("state", ScalarType.UTF8), column("city", ScalarType.UTF8)));
  }

  private static Rows create(String name) {
    cluster.store().catalog().change(schema -> schema.createTable(definition(name)));
    return cluster.rows(name);
  }

  private static Rows withIndexes(Rows rows, Index... indexes) {
    cluster
        .store()
        .catalog()
        .change(schema -> schema.alterTable(rows.table().withIndexes(List.of(indexes))));
    return cluster.rows(rows.table().name());
  }

  private static StoredTable stored(Rows rows) {
    return cluster.store().editor().catalog().current().stored(rows.table());
  }

  /** Goes round the gateway, which would scan the family if the index did not answer. */
  private static List<String> foundByCassandra(Rows rows, String value) {
    StoredTable table = stored(rows);
    String select =
        "SELECT DISTINCT key FROM %s WHERE %s = textAsBlob('%s')"
            .formatted(table.cql(), table.copyColumns().get(0).cql(), value);
    return cluster
        .direct()
        .execute(select)
        .map(row -> Bytes.wrap(row.getByteBuffer(0)).toHex())
        .all();
  }
}
