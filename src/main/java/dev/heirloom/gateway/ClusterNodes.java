package dev.heirloom.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.NodeState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Questions that each node must answer for itself. */
record ClusterNodes(ClusterSession cluster) {
  private static final SimpleStatement SCHEMA_VERSION =
      SimpleStatement.newInstance("SELECT schema_version FROM system.local WHERE key = 'local'")
          .setIdempotent(true)
          .setTimeout(DriverSetup.PROBE_LIMIT);

  /** The first two numbers of a release, such as 3.11. */
  static String lineOf(String release) {
    return release.replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }

  /** Asks all nodes at once, since one that hangs may still be connected. */
  boolean anyAnswers() {
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    CompletableFuture<?>[] pings =
        cluster.connectedNodes().stream()
            .map(
                node ->
                    cluster
                        .send(SCHEMA_VERSION.setNode(node))
                        .thenRun(() -> answered.complete(true)))
            .map(CompletionStage::toCompletableFuture)
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture<Boolean> allEnded =
        CompletableFuture.allOf(pings).handle((none, failure) -> answered.isDone());
    return answered.applyToEither(allEnded, outcome -> outcome).join();
  }

  /** Whether Cassandra 4.0 or later runs on any node, as far as the driver has heard. */
  boolean anyIsUpgraded() {
    return cluster.metadata().getNodes().values().stream()
        .map(Node::getCassandraVersion)
        .anyMatch(version -> version != null && version.getMajor() >= 4);
  }

  /** Each node's release by its address, in every datacenter and whether or not it is up. */
  Map<String, String> releases() {
    Map<String, String> releases = new TreeMap<>();
    for (Row node : localAndPeers("release_version")) {
      releases.put(addressIn(node), requireNonNullElse(node.getString(1), "unknown"));
    }
    return releases;
  }

  /** The lines of all nodes' releases. There are two during a rolling upgrade. */
  SortedSet<String> releaseLines() {
    return releases().values().stream()
        .filter(release -> !release.equals("unknown"))
        .map(ClusterNodes::lineOf)
        .collect(toCollection(TreeSet::new));
  }

  /** The nodes that the driver takes to be down. */
  List<String> down() {
    return cluster.metadata().getNodes().values().stream()
        .filter(
            node -> node.getState() == NodeState.DOWN || node.getState() == NodeState.FORCED_DOWN)
        .map(ClusterNodes::addressOf)
        .sorted()
        .toList();
  }

  /**
   * The addresses of the live nodes, by their version of the schema. Connected nodes are asked, and
   * those of other datacenters are known by hearsay, as are any that do not answer.
   */
  Map<UUID, List<String>> bySchemaVersion() {
    Map<String, CompletionStage<AsyncResultSet>> asked = new HashMap<>();
    cluster
        .connectedNodes()
        .forEach(node -> asked.put(addressOf(node), cluster.send(SCHEMA_VERSION.setNode(node))));
    Map<String, UUID> versions = new TreeMap<>();
    for (Row node : localAndPeers("schema_version")) {
      versions.compute(addressIn(node), (address, none) -> node.getUuid(1));
    }
    versions.keySet().removeAll(down());
    asked.forEach(
        (address, answer) ->
            versions.compute(
                address,
                (same, heard) ->
                    answer
                        .thenApply(ClusterNodes::versionIn)
                        .exceptionally(silent -> heard)
                        .toCompletableFuture()
                        .join()));
    return versions.keySet().stream()
        .collect(groupingBy(address -> requireNonNull(versions.get(address))));
  }

  /** Whether every connected node has built an index. */
  boolean haveBuilt(String keyspace, String index) {
    // The column called table_name holds the keyspace's.
    SimpleStatement select =
        SimpleStatement.newInstance(
            "SELECT index_name FROM system.\"IndexInfo\" WHERE table_name = ? AND index_name = ?",
            keyspace,
            index);
    return cluster.connectedNodes().stream()
        .allMatch(node -> cluster.execute(select.setNode(node)).one() != null);
  }

  /**
   * One node's value of a setting. Releases before 4.0 do not tell, and a role may lack the right.
   */
  Optional<String> setting(String name) {
    return cluster
        .send(
            SimpleStatement.newInstance(
                "SELECT value FROM system_views.settings WHERE name = ?", name))
        .thenApply(rows -> Optional.ofNullable(rows.one()).map(row -> row.getString(0)))
        .exceptionally(untold -> Optional.empty())
        .toCompletableFuture()
        .join();
  }

  static UUID versionIn(AsyncResultSet answer) {
    return requireNonNull(requireNonNull(answer.one()).getUuid(0));
  }

  /** Asks one node, or any if null, for its version of the schema. */
  AsyncResultSet askSchemaVersion(@Nullable Node node, Duration limit) {
    return cluster.execute(SCHEMA_VERSION.setNode(node).setTimeout(limit));
  }

  /** Each node's address and one more column, as one node knows them. */
  private List<Row> localAndPeers(String column) {
    AsyncResultSet local =
        cluster.execute(
            SimpleStatement.newInstance(
                    "SELECT broadcast_address, " + column + " FROM system.local")
                .setIdempotent(true));
    List<Row> nodes =
        new ArrayList<>(
            cluster
                .query(
                    SimpleStatement.newInstance("SELECT peer, " + column + " FROM system.peers")
                        .setNode(local.getExecutionInfo().getCoordinator()))
                .toList());
    nodes.add(requireNonNull(local.one()));
    return nodes;
  }

  private static String addressIn(Row node) {
    return requireNonNull(node.getInetAddress(0)).getHostAddress();
  }

  private static String addressOf(Node node) {
    return node.getBroadcastAddress()
        .map(address -> address.getAddress().getHostAddress())
        .orElse(node.getEndPoint().toString());
  }
}
