package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.metadata.Node;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Catalog;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cluster's schema. A gateway trusts its copy for a short lease before it checks Cassandra's
 * schema version again, and a change waits out that lease. So once a change has returned, every
 * gateway sees it.
 */
final class GatewayCatalog implements Catalog {
  static final Duration LEASE = Duration.ofMillis(200);

  private static final Logger LOG = LoggerFactory.getLogger(GatewayCatalog.class);

  private final ClusterSession cluster;
  private final ClusterNodes nodes;
  private final SchemaEditor editor;
  private final Object changing = new Object();
  private volatile ClusterSchema snapshot;
  private volatile long leaseStart;
  private volatile boolean failing;

  /** The node that last answered. Asking it again avoids any node that hangs. */
  private @Nullable Node source;

  GatewayCatalog(ClusterSession cluster, Partitioner partitioner) {
    this.cluster = cluster;
    nodes = new ClusterNodes(cluster);
    leaseStart = System.nanoTime();
    snapshot = load(cluster, nodes.askSchemaVersion(null, DriverSetup.REQUEST_LIMIT), null);
    editor = new SchemaEditor(cluster, this, partitioner);
  }

  @Override
  public Schema schema() {
    return current().schema();
  }

  @Override
  public Schema change(UnaryOperator<Schema> change) {
    Schema changed;
    synchronized (changing) {
      ClusterSchema before = reload();
      Schema wanted = change.apply(before.schema());
      changed = alter(new SchemaStatements(editor).between(before, wanted)).schema();
      logDrops(before.schema(), changed);
    }
    return changed;
  }

  @Override
  public Map<UUID, List<String>> otherVersions() {
    Map<UUID, List<String>> versions = new HashMap<>(nodes.bySchemaVersion());
    versions.remove(schema().version());
    return versions;
  }

  /** Runs a client's schema statement, and returns when all gateways may rely on it. */
  ClusterSchema run(String statement) {
    synchronized (changing) {
      ClusterSchema before = reload();
      ClusterSchema after = alter(List.of(() -> editor.run(statement)));
      logDrops(before.schema(), after.schema());
      return after;
    }
  }

  SchemaEditor editor() {
    return editor;
  }

  /** The schema, or while Cassandra does not answer the last one that is known. */
  ClusterSchema current() {
    long now = System.nanoTime();
    if (hasLapsedBy(now)) {
      renew(now);
    }
    return snapshot;
  }

  /** The schema, or a failure. An old super family may have moved while Cassandra was silent. */
  ClusterSchema confirmed() {
    ClusterSchema known = current();
    return failing ? reload() : known;
  }

  /** Where a family is read. */
  FamilyMapping family(Table table) {
    return route(table).first();
  }

  ClusterSchema.Route route(Table table) {
    ClusterSchema.Route route = snapshot.route(table);
    if (route.first().stored().isSuper()) {
      route = confirmed().route(table);
    }
    StoredTable stored = route.first().stored();
    if (stored.view() != CqlBuilder.View.EITHER && nodes.anyIsUpgraded()) {
      throw DriverErrors.unsupported(
          table,
          stored.isSuper()
              ? "only Cassandra 3.11 can read a super family that heirloom upgrade-prepare has not moved"
              : "from 4.0 on, Cassandra hides its undeclared columns until heirloom upgrade-prepare has run DROP COMPACT STORAGE");
    }
    return route;
  }

  synchronized ClusterSchema reload() {
    read(null, DriverSetup.REQUEST_LIMIT);
    return snapshot;
  }

  private ClusterSchema alter(List<Runnable> steps) {
    ClusterSchema before = snapshot;
    if (steps.isEmpty()) {
      return before;
    }
    editor.checkOneRelease();
    for (int i = 0; i < steps.size(); i++) {
      try {
        steps.get(i).run();
      } catch (RequestException e) {
        throw i == 0 ? e : DriverErrors.partly(e, "the earlier steps of this change were made");
      }
    }
    ClusterSchema after = editor.publish();
    editor.awaitNewIndexes(before, after);
    return after;
  }

  private static void logDrops(Schema before, Schema after) {
    before.tables().stream()
        .filter(table -> after.findTable(table.keyspace(), table.name()).isEmpty())
        .forEach(table -> LOG.info("{} was dropped by {}", table, CallContext.current().caller()));
  }

  private boolean hasLapsedBy(long time) {
    return time - leaseStart > LEASE.toNanos();
  }

  /** While Cassandra does not answer, the last schema stands and each request fails by itself. */
  private synchronized void renew(long arrival) {
    // By arrival and not by now, or on a slow cluster each waiting request would ask in turn.
    if (!hasLapsedBy(arrival)) {
      return;
    }
    try {
      // Every request waits for this query, so a node that hangs must not hold it for long.
      read(source, DriverSetup.PROBE_LIMIT);
    } catch (RequestException e) {
      if (!failing) {
        LOG.warn("Cannot read Cassandra's schema: {}", e.getMessage());
      }
      failing = true;
      source = null;
      leaseStart = System.nanoTime();
    }
  }

  private void read(@Nullable Node node, Duration limit) {
    long asked = System.nanoTime();
    AsyncResultSet version = nodes.askSchemaVersion(node, limit);
    snapshot = load(cluster, version, snapshot);
    source = version.getExecutionInfo().getCoordinator();
    leaseStart = asked;
    failing = false;
  }

  /** Reads the schema from the node that told its version, unless that version is known. */
  private static ClusterSchema load(
      ClusterSession cluster, AsyncResultSet answer, @Nullable ClusterSchema known) {
    UUID version = ClusterNodes.versionIn(answer);
    if (known != null && known.schema().version().equals(version)) {
      return known;
    }
    return new ClusterSchema(
        version, new SchemaReader(cluster, answer.getExecutionInfo().getCoordinator()));
  }
}
