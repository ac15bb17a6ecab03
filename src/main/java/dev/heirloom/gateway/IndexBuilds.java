package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Table;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Waits for Cassandra to build new indexes. A large one outlasts the wait; until it is built,
 * Cassandra fails the queries that need it rather than answer them in part.
 */
record IndexBuilds(ClusterSession cluster) {
  private static final Logger LOG = LoggerFactory.getLogger(IndexBuilds.class);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  private record IndexName(String keyspace, String name) {}

  void awaitNew(ClusterSchema before, ClusterSchema after) {
    Set<IndexName> added = indexesIn(after);
    added.removeAll(indexesIn(before));
    long deadline = System.nanoTime() + DriverSetup.REQUEST_LIMIT.toNanos();
    try {
      while (!added.stream().allMatch(this::isBuilt) && System.nanoTime() - deadline < 0) {
        ClusterSession.pause(POLL_INTERVAL);
      }
    } catch (RequestException e) {
      // The change itself has succeeded.
      LOG.warn("Cannot tell whether a new index is built: {}", e.getMessage());
    }
  }

  private boolean isBuilt(IndexName index) {
    // The column called table_name holds the keyspace's.
    SimpleStatement select =
        SimpleStatement.newInstance(
            "SELECT index_name FROM system.\"IndexInfo\" WHERE table_name = ? AND index_name = ?",
            index.keyspace,
            index.name);
    List<Node> nodes = cluster.connectedNodes();
    return nodes.stream().allMatch(node -> cluster.execute(select.setNode(node)).one() != null);
  }

  private static Set<IndexName> indexesIn(ClusterSchema snapshot) {
    Set<IndexName> indexes = new HashSet<>();
    for (Table table : snapshot.schema().tables()) {
      for (String name : snapshot.stored(table).indexes().values()) {
        indexes.add(new IndexName(table.keyspace(), name));
      }
    }
    return indexes;
  }
}
