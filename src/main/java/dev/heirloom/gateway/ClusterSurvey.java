package dev.heirloom.gateway;

import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster of 3.11 or later is like, as far as its upgrade is concerned.
 *
 * @param releases each node's, by its address
 * @param down the addresses of the nodes that are not up
 */
public record ClusterSurvey(
    String name,
    Map<String, String> releases,
    List<String> down,
    Schema schema,
    List<Entry> tables,
    List<Compaction> compactions) {
  /**
   * One table, as clients know it.
   *
   * @param isThrifts false for a CQL table
   * @param isCompact whether it still has compact storage
   * @param holdsLocks whether it can take a cas that expects no row
   * @param obstacle why a gateway cannot serve its cells, or null if it can
   */
  public record Entry(
      Table table,
      boolean isThrifts,
      boolean isCompact,
      boolean needsPreparing,
      boolean holdsLocks,
      @Nullable String obstacle) {}

  /**
   * The class of a table's or a view's compaction strategy.
   *
   * @param kind which of the two it is, as ALTER calls it
   */
  public record Compaction(String kind, String keyspace, String name, String strategy) {}

  public static ClusterSurvey of(GatewayStore store) {
    ClusterSession cluster = store.editor().cluster();
    ClusterSchema schema = store.editor().catalog().reload();
    List<Entry> tables = new ArrayList<>();
    for (Table table : schema.schema().tables()) {
      StoredTable stored = schema.stored(table);
      tables.add(
          new Entry(
              table,
              FamilyInference.isThrifts(stored),
              stored.isDense() || stored.isStaticCompact() || stored.isSuper(),
              KeyspacePreparation.isNeededBy(table, schema),
              schema.isFamily(table) && PaxosWrite.holdsLocks(schema.family(table)),
              FamilyInference.obstacle(stored).orElse(null)));
    }
    return new ClusterSurvey(
        cluster.metadata().getClusterName().orElse("The cluster"),
        store.nodes().releases(),
        store.nodes().down(),
        schema.schema(),
        tables,
        new SchemaReader(cluster, null).compactions());
  }

  /** Whether a table's comment shows that a gateway has defined or prepared it. */
  public static boolean isGateways(String comment) {
    return comment.startsWith(DefinitionComment.MARK);
  }
}
