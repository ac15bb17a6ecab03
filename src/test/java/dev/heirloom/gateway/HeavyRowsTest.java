package dev.heirloom.gateway;

import static dev.heirloom.model.Consistency.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.QueryEngine.Caller;
import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Selection;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Rows;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A row of 24 MiB, on a node that refuses to send more than 16 at once. */
class HeavyRowsTest {
  private static final List<String> NAMES =
      IntStream.range(100, 124).mapToObj(Integer::toString).toList();

  private static SharedCluster cluster;

  @BeforeAll
  static void writeHeavyRow() throws IOException {
    cluster =
        SharedCluster.with(
            "heavy",
            "CREATE TABLE %s.files (key text, column1 text, value text, PRIMARY KEY (key, column1))");
    Rows rows = cluster.rows("files");
    NAMES.forEach(name -> rows.write("film", rows.put(name, "x".repeat(1 << 20), 1)));
  }

  @AfterAll
  static void disconnect() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void theNodeRefusesItInOnePage() {
    assertThatThrownBy(
            () -> cluster.direct().execute("SELECT * FROM heavy.files WHERE key = 'film'"))
        .hasMessageContaining("Cassandra failure during read");
  }

  @Test
  void aGatewayThatHasNeverSeenTheFamilyReadsIt() throws IOException {
    try (GatewayStore stranger = GatewayStore.connect(SharedCluster.settings())) {
      assertReadsTheFilm(new Rows(stranger, cluster.rows("files").table()));
    }
  }

  @Test
  void lightRowsDoNotMakeAGatewayForgetIt() {
    Rows rows = cluster.rows("files");
    rows.write("note", rows.put("a", "b", 1));
    assertThat(rows.read("note")).hasSize(1);

    assertReadsTheFilm(rows);
  }

  @Test
  void cqlReadsIt() throws IOException {
    try (GatewayStore stranger = GatewayStore.connect(SharedCluster.settings())) {
      Result result =
          SharedCluster.engineOf(stranger)
              .execute(
                  "SELECT * FROM files WHERE key = 'film'",
                  new Caller("heavy", Permissions.ALL),
                  Arguments.NONE,
                  QueryOptions.at(ONE, false));

      assertThat(((Result.Rows) result).rows().toList()).hasSameSizeAs(NAMES);
    }
  }

  @Test
  void aLightRowBesideItIsStillReadAsOneSnapshot() {
    Rows rows = cluster.rows("files");
    rows.write("list", stamped(rows, 1));

    try (Cursor<Cell> cells =
        rows.store().read(rows.table(), rows.key("list"), Selection.ALL, ONE)) {
      assertThat(cells.next().timestamp()).isEqualTo(1);
      rows.write("list", stamped(rows, 2));

      assertThat(cells.map(Cell::timestamp).toList()).hasSize(NAMES.size() - 1).containsOnly(1L);
    }
  }

  private static Change[] stamped(Rows rows, long timestamp) {
    return NAMES.stream().map(name -> rows.put(name, "", timestamp)).toArray(Change[]::new);
  }

  private static void assertReadsTheFilm(Rows rows) {
    assertThat(rows.cells("film", Selection.ALL))
        .extracting(Cell::name)
        .isEqualTo(NAMES.stream().map(rows::name).toList());
  }
}
