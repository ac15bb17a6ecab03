package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.plan.StoreEngine;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Catalog;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.IndexLookup.Hit;
import dev.heirloom.store.Ring;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.store.Store.Atomicity;
import dev.heirloom.store.Store.CasResult;
import dev.heirloom.store.Topology;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The store that is a cluster of Cassandra 3.11 to 5.0. Any number of gateways may share one
 * cluster.
 */
public final class GatewayStore implements Store {
  private static final Logger LOG = LoggerFactory.getLogger(GatewayStore.class);

  private final ClusterSession cluster;
  private final GatewayCatalog catalog;
  private final Ring ring;

  GatewayStore(ClusterSession cluster) {
    this.cluster = cluster;
    ring = GatewayRing.of(cluster);
    catalog = new GatewayCatalog(cluster, ring.partitioner());
  }

  /** Connects and reads the schema, or says in one line why it cannot. */
  public static GatewayStore connect(ClusterSettings settings) throws IOException {
    ClusterSession cluster = ClusterSession.open(settings);
    try {
      for (String line : new ClusterNodes(cluster).releaseLines()) {
        if (line.matches("[12]\\..*|3\\.\\d|3\\.10")) {
          throw RequestException.invalid(
              "a node runs Cassandra " + line + "; upgrade it to 3.11 first");
        }
      }
      return new GatewayStore(cluster);
    } catch (RequestException e) {
      cluster.close();
      throw new IOException("Cannot serve this Cassandra cluster: " + e.getMessage(), e);
    }
  }

  /** An engine that runs CQL on families itself, and forwards that on CQL tables. */
  QueryEngine queryEngine(Timestamps clock, Topology topology) {
    return new ForwardingEngine(cluster, catalog, new StoreEngine(this, clock, topology));
  }

  ClusterNodes nodes() {
    return new ClusterNodes(cluster);
  }

  SchemaEditor editor() {
    return catalog.editor();
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Ring ring() {
    return ring;
  }

  @Override
  public Cursor<Cell> read(Table table, Bytes key, Selection selection, Consistency consistency) {
    return new CellReader(cluster, catalog.family(table), selection, consistency).start(key);
  }

  @Override
  public Cursor<Row> readAll(
      Table table, List<Bytes> keys, Selection selection, Consistency consistency) {
    return rows(catalog.family(table), Cursor.over(keys), selection, consistency);
  }

  @Override
  public Cursor<Row> scan(
      Table table,
      KeyRange range,
      List<Filter> filters,
      Selection selection,
      Consistency consistency) {
    FamilyMapping family = catalog.family(table);
    KeyFinder scans = new KeyFinder(cluster, ring.partitioner(), family, consistency);
    return rows(family, scans.keys(range, filters), selection, consistency);
  }

  @Override
  public Cursor<Hit> lookUp(
      Table table, Index index, Bytes term, KeyRange range, Consistency consistency) {
    List<Filter> matching = List.of(new Filter(index.column(), Filter.Operator.EQ, term));
    return new KeyFinder(cluster, ring.partitioner(), catalog.family(table), consistency)
        .keys(range, matching)
        .map(key -> new Hit(key, index.column()));
  }

  @Override
  public void write(List<RowMutation> mutations, Atomicity atomicity, Consistency consistency) {
    new BatchWriter(cluster, catalog).write(mutations, atomicity, consistency);
  }

  @Override
  public CasResult compareAndSet(
      Condition condition, RowMutation mutation, Consistency serial, Consistency commit) {
    ClusterSchema.Route route = catalog.route(mutation.table());
    if (route.second() != null || route.first().stored().isSuper()) {
      throw DriverErrors.unsupported(
          mutation.table(),
          "a super family takes conditions once heirloom upgrade-prepare has moved it");
    }
    CasResult result =
        new PaxosWrite(cluster, route.first(), mutation.key(), serial, commit)
            .run(condition, mutation.changes());
    ClusterSchema now = catalog.current();
    if (result.applied()
        && now.isFamily(mutation.table())
        && !route.covers(now.route(mutation.table()))) {
      // An index was added meanwhile, and the copy that fills it may have passed this row.
      FamilyMapping family = now.family(mutation.table());
      try {
        editor()
            .fillIndexCopies(
                family,
                Cursor.over(List.of(mutation.key())),
                family.copies().keySet(),
                Consistency.ALL);
      } catch (RequestException e) {
        throw DriverErrors.partly(e, "the write was applied");
      }
    }
    return result;
  }

  @Override
  public void truncate(Table table) {
    for (StoredTable stored : catalog.confirmed().allStored(table)) {
      cluster.execute(
          SimpleStatement.newInstance("TRUNCATE " + stored.cql())
              .setTimeout(DriverSetup.SCHEMA_LIMIT));
    }
    LOG.info("{} was truncated by {}", table, CallContext.current().caller());
  }

  @Override
  public boolean isWritable() {
    return nodes().anyAnswers();
  }

  @Override
  public void close() {
    cluster.close();
  }

  private Cursor<Row> rows(
      FamilyMapping family, Cursor<Bytes> keys, Selection selection, Consistency consistency) {
    return new CellReader(cluster, family, selection, consistency).startAll(keys, Row::new);
  }
}
