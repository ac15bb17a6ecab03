package dev.heirloom.migrate.upgrade;

import dev.heirloom.gateway.ClusterSurvey.Compaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A strategy that the schema names and Cassandra 5.0 lacks. A node that meets one does not start,
 * and by then has written files that 3.11 refuses.
 *
 * @param user the keyspace, table or view that names it
 * @param remedy the CQL that replaces it
 */
record MissingClass(String user, String name, String remedy) {
  private static final Set<String> REPLICATION =
      Set.of(
          "org.apache.cassandra.locator.LocalStrategy",
          "org.apache.cassandra.locator.NetworkTopologyStrategy",
          "org.apache.cassandra.locator.SimpleStrategy");

  private static final Set<String> COMPACTION =
      Set.of(
          "org.apache.cassandra.db.compaction.LeveledCompactionStrategy",
          "org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy",
          "org.apache.cassandra.db.compaction.TimeWindowCompactionStrategy",
          "org.apache.cassandra.db.compaction.UnifiedCompactionStrategy");

  /** Those among each keyspace's replication strategy, and the compaction strategies. */
  static List<MissingClass> in(Map<String, String> replication, List<Compaction> compactions) {
    List<MissingClass> missing = new ArrayList<>();
    replication.forEach(
        (keyspace, strategy) -> {
          if (!REPLICATION.contains(strategy)) {
            missing.add(of(keyspace, strategy));
          }
        });
    for (Compaction compaction : compactions) {
      if (!COMPACTION.contains(compaction.strategy())) {
        missing.add(of(compaction));
      }
    }
    return missing;
  }

  private static MissingClass of(String keyspace, String strategy) {
    String replication = "{'class': 'NetworkTopologyStrategy', 'DATACENTER': REPLICAS}";
    return new MissingClass(
        keyspace,
        strategy,
        "ALTER KEYSPACE \"%s\" WITH replication = %s; -- fill in, and then repair"
            .formatted(keyspace, replication));
  }

  private static MissingClass of(Compaction of) {
    return new MissingClass(
        of.keyspace() + "." + of.name(),
        of.strategy(),
        "ALTER %s \"%s\".\"%s\" WITH compaction = {'class': 'SizeTieredCompactionStrategy'};"
            .formatted(of.kind(), of.keyspace(), of.name()));
  }
}
