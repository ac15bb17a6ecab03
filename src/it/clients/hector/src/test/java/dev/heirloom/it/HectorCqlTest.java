package dev.heirloom.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import me.prettyprint.cassandra.model.CqlQuery;
import me.prettyprint.cassandra.model.CqlRows;
import me.prettyprint.cassandra.serializers.StringSerializer;
import me.prettyprint.hector.api.Cluster;
import me.prettyprint.hector.api.Keyspace;
import me.prettyprint.hector.api.beans.HColumn;
import me.prettyprint.hector.api.factory.HFactory;
import org.junit.jupiter.api.Test;

class HectorCqlTest {
  private static final StringSerializer TEXT = StringSerializer.get();

  private Keyspace shop;

  @Test
  void aCqlQuerySendsCql2() {
    try (Heirloom server = Heirloom.builder().start()) {
      Cluster cluster =
          HFactory.getOrCreateCluster("cql", server.host() + ":" + ServerUnderTest.portOf(server));
      cluster.addKeyspace(HFactory.createKeyspaceDefinition("Shop"));
      shop = HFactory.createKeyspace("Shop", cluster);
      try {
        run("CREATE COLUMNFAMILY Users (KEY text PRIMARY KEY, state text)");
        run("CREATE INDEX ON Users (state)");
        run("UPDATE Users SET state = TX, name = 'Ada' WHERE KEY IN (a, b)");
        run("UPDATE Users SET state = UT WHERE KEY = b");

        assertThat(run("SELECT * FROM Users WHERE state = 'TX'").getList())
            .singleElement()
            .satisfies(
                row ->
                    assertThat(row.getColumnSlice().getColumns())
                        .extracting(HColumn::getValue)
                        .containsExactly("a", "Ada", "TX"));
        assertThat(run("SELECT COUNT(*) FROM Users").getAsCount()).isEqualTo(2);
      } finally {
        HFactory.shutdownCluster(cluster);
      }
    }
  }

  private CqlRows<String, String, String> run(String statement) {
    return new CqlQuery<>(shop, TEXT, TEXT, TEXT).setQuery(statement).execute().get();
  }
}
