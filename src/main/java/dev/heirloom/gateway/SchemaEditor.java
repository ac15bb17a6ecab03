package dev.heirloom.gateway;

import static dev.heirloom.model.RequestException.invalid;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs schema statements, and waits for the nodes and the gateways to follow. */
record SchemaEditor(ClusterSession cluster, GatewayCatalog catalog, Partitioner partitioner) {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaEditor.class);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /** Releases do not reliably pass their schemas to each other. */
  void checkOneRelease() {
    Set<String> lines = nodes().releaseLines();
    if (lines.size() > 1) {
      throw invalid(
          "The schema cannot change while the cluster mixes Cassandra "
              + String.join(" and ", lines)
              + "; finish the upgrade first");
    }
  }

  /** Returns once all live nodes have the change. */
  void run(String statement) {
    cluster.execute(SimpleStatement.newInstance(statement).setTimeout(DriverSetup.SCHEMA_LIMIT));
    awaitAgreement();
  }

  /** The driver waits for this too, but gives up silently after 10 s. */
  void awaitAgreement() {
    if (!await(() -> nodes().bySchemaVersion().size() == 1, DriverSetup.SCHEMA_LIMIT)) {
      throw cluster.logged(
          new RequestException(
              RequestException.Kind.TIMED_OUT,
              "The schema was changed, but the nodes do not agree on it: "
                  + nodes().bySchemaVersion()));
    }
  }

  void write(StoredTable table, DefinitionComment comment) {
    run("ALTER TABLE " + table.cql() + " WITH " + comment.assignment());
  }

  /** Makes an ordinary index, whatever kind 5.0 is set to make. The other kind refuses blobs. */
  void createIndex(String name, String table, String column) {
    boolean hasChoice =
        nodes().releaseLines().stream().noneMatch(line -> line.matches("[34]\\..*"));
    run(
        "CREATE INDEX IF NOT EXISTS %s ON %s (%s)%s"
            .formatted(
                CqlBuilder.identifier(name),
                table,
                column,
                hasChoice ? " USING 'legacy_local_table'" : ""));
  }

  void dropIndex(String keyspace, String name) {
    run("DROP INDEX " + StoredTable.cql(keyspace, name));
  }

  /** Returns the schema once every gateway works by it. */
  ClusterSchema publish() {
    ClusterSession.pause(GatewayCatalog.LEASE);
    return catalog.reload();
  }

  /** Whether the index was built in time. Until it is, queries scan the family instead. */
  boolean awaitIndex(String keyspace, String name, Duration limit) {
    return await(() -> nodes().haveBuilt(keyspace, name), limit);
  }

  /** Waits a while for the indexes that a change made. A large one outlasts the wait. */
  void awaitNewIndexes(ClusterSchema before, ClusterSchema after) {
    Set<List<String>> added = indexesIn(after);
    added.removeAll(indexesIn(before));
    try {
      await(
          () -> added.stream().allMatch(index -> nodes().haveBuilt(index.get(0), index.get(1))),
          DriverSetup.REQUEST_LIMIT);
    } catch (RequestException e) {
      // The change itself has succeeded.
      LOG.warn("Cannot tell whether a new index is built: {}", e.getMessage());
    }
  }

  /**
   * Copies the cells of these names into their index's columns. A copy keeps its cell's timestamp,
   * so it cannot undo a later write or deletion.
   */
  void fillIndexCopies(
      FamilyMapping family, Cursor<Bytes> keys, Collection<Bytes> names, Consistency consistency) {
    Selection indexed = Selection.names(names, family.table().comparator());
    Cursor<CqlBuilder> copies =
        new CellReader(cluster, family, indexed, consistency)
            .startAll(
                keys,
                (key, cells) ->
                    cells.map(
                        cell ->
                            new RowStatements(family, key, true).copy(RowStatements.putOf(cell))))
            .flatMap(row -> row);
    Cursors.ahead(copies.map(copy -> cluster.send(cluster.repeatable(copy, consistency))))
        .forEach(cluster::await);
  }

  /** The keys of all rows that any replica has. */
  Cursor<Bytes> allKeys(FamilyMapping family) {
    return new KeyFinder(cluster, partitioner, family, Consistency.ALL).allKeys();
  }

  private ClusterNodes nodes() {
    return new ClusterNodes(cluster);
  }

  private static boolean await(BooleanSupplier condition, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      ClusterSession.pause(POLL_INTERVAL);
    }
    return true;
  }

  /** Each index's keyspace and name. */
  private static Set<List<String>> indexesIn(ClusterSchema snapshot) {
    Set<List<String>> indexes = new HashSet<>();
    for (Table table : snapshot.schema().tables()) {
      snapshot
          .stored(table)
          .indexes()
          .values()
          .forEach(index -> indexes.add(List.of(table.keyspace(), index.name())));
    }
    return indexes;
  }
}
