package dev.heirloom.gateway;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Node;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.store.Catalog;
import java.time.Duration;
import java.util.List;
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
  private static final Logger LOG = LoggerFactory.getLogger(GatewayCatalog.class);
  private static final Duration LEASE = Duration.ofMillis(200);

  /** Every request waits for this query, so a node that hangs must not hold it for long. */
  private static final SimpleStatement VERSION =
      SimpleStatement.newInstance("SELECT schema_version FROM system.local WHERE key = 'local'")
          .setIdempotent(true)
          .setTimeout(DriverSetup.PROBE_LIMIT);

  private static final SimpleStatement PATIENT_VERSION =
      VERSION.setTimeout(DriverSetup.REQUEST_LIMIT);

  private final ClusterSession cluster;
  private final Object changing = new Object();
  private volatile ClusterSchema snapshot;
  private volatile long leaseStart;
  private boolean failing;

  /** The node that last answered. Asking it again avoids any node that hangs. */
  private @Nullable Node source;

  GatewayCatalog(ClusterSession cluster) {
    this.cluster = cluster;
    leaseStart = System.nanoTime();
    snapshot = load(cluster, cluster.execute(PATIENT_VERSION), null);
  }

  @Override
  public Schema schema() {
    return current().schema();
  }

  @Override
  public Schema change(UnaryOperator<Schema> change) {
    synchronized (changing) {
      ClusterSchema before = reload();
      Schema wanted = change.apply(before.schema());
      List<String> statements = SchemaStatements.between(before, wanted);
      ClusterSchema after = alter(statements.stream().map(SimpleStatement::newInstance).toList());
      return after.schema();
    }
  }

  /** Runs schema statements in order, and returns when all gateways may rely on them. */
  ClusterSchema alter(List<? extends Statement<?>> statements) {
    synchronized (changing) {
      ClusterSchema before = snapshot;
      for (int i = 0; i < statements.size(); i++) {
        try {
          // The driver returns once the nodes agree.
          cluster.execute(statements.get(i).setTimeout(DriverSetup.SCHEMA_LIMIT));
        } catch (RequestException e) {
          throw i == 0 ? e : DriverErrors.partly(e, "the earlier steps of this change were made");
        }
      }
      ClusterSession.pause(LEASE);
      ClusterSchema after = reload();
      new IndexBuilds(cluster).awaitNew(before, after);
      return after;
    }
  }

  ClusterSchema current() {
    long now = System.nanoTime();
    if (hasLapsedBy(now)) {
      renew(now);
    }
    return snapshot;
  }

  FamilyMapping family(Table table) {
    return snapshot.family(table);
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
    long asked = System.nanoTime();
    try {
      AsyncResultSet version = cluster.execute(VERSION.setNode(source));
      snapshot = load(cluster, version, snapshot);
      source = version.getExecutionInfo().getCoordinator();
      leaseStart = asked;
      failing = false;
    } catch (RequestException e) {
      if (!failing) {
        LOG.warn("Cannot read Cassandra's schema: {}", e.getMessage());
      }
      failing = true;
      source = null;
      leaseStart = System.nanoTime();
    }
  }

  private synchronized ClusterSchema reload() {
    snapshot = load(cluster, cluster.execute(PATIENT_VERSION), snapshot);
    return snapshot;
  }

  /** Reads the schema from the node that told its version, unless that version is known. */
  private static ClusterSchema load(
      ClusterSession cluster, AsyncResultSet answer, @Nullable ClusterSchema known) {
    UUID version = requireNonNull(requireNonNull(answer.one()).getUuid(0));
    if (known != null && known.schema().version().equals(version)) {
      return known;
    }
    Node node = answer.getExecutionInfo().getCoordinator();
    return new ClusterSchema(version, new SchemaReader(cluster, node));
  }
}
