package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.CqlSession;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Rows;
import dev.heirloom.store.Topology;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import java.io.IOException;
import java.time.InstantSource;

/**
 * A keyspace on the shared Cassandra 5 node, a gateway to it, and a way round the gateway.
 *
 * @param direct as an administrator would use cqlsh
 */
record SharedCluster(String keyspace, CqlSession direct, GatewayStore store)
    implements AutoCloseable {

  static ClusterSettings settings() {
    return TestGateway.settingsFor(RealCassandra.shared(Release.V5_0));
  }

  /** Creates the keyspace and then the tables, which go by {@code %s.name}. */
  static SharedCluster with(String keyspace, String... definitions) throws IOException {
    CqlSession direct = DriverSetup.open(settings());
    direct.execute(
        "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
            .formatted(keyspace));
    for (String definition : definitions) {
      direct.execute(definition.formatted(keyspace));
    }
    return new SharedCluster(keyspace, direct, GatewayStore.connect(settings()));
  }

  static QueryEngine engineOf(GatewayStore store) {

    return store.queryEngine(
        new Timestamps(InstantSource.system()),
        new Topology(store.ring(), Topology.Settings.DEFAULTS));
  }

  Rows rows(String table) {
    return new Rows(store, store.catalog().schema().table(keyspace, table));
  }

  @Override
  public void close() {
    store.close();
    direct.close();
  }
}
