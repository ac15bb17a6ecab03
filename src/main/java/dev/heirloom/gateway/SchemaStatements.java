package dev.heirloom.gateway;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The CQL that turns one schema into another. */
final class SchemaStatements {
  private SchemaStatements() {}

  /** Throws before anything is changed if a step has no form in CQL. */
  static List<String> between(ClusterSchema before, Schema after) {
    Map<String, Keyspace> old = before.schema().userKeyspaces();
    List<String> statements = new ArrayList<>();
    for (String name : old.keySet()) {
      if (!after.userKeyspaces().containsKey(name)) {
        statements.add("DROP KEYSPACE " + CqlBuilder.identifier(name));
      }
    }
    for (Keyspace keyspace : after.userKeyspaces().values()) {
      Keyspace was = old.get(keyspace.name());
      if (was == null) {
        statements.add("CREATE " + definition(keyspace));
      } else if (!definition(was).equals(definition(keyspace))) {
        statements.add("ALTER " + definition(keyspace));
      }
      addTables(before, was == null ? Map.of() : was.tables(), keyspace.tables(), statements);
    }
    return statements;
  }

  private static void addTables(
      ClusterSchema before,
      Map<String, Table> old,
      Map<String, Table> wanted,
      List<String> statements) {
    for (Table was : old.values()) {
      Table table = wanted.get(was.name());
      if (table == null || !table.id().equals(was.id())) {
        statements.add("DROP TABLE " + before.stored(was).cql());
      }
    }
    for (Table table : wanted.values()) {
      Table was = old.get(table.name());
      if (was == null || !was.id().equals(table.id())) {
        statements.addAll(FamilyStatements.create(table));
      } else if (!was.equals(table)) {
        statements.addAll(FamilyStatements.alter(before.family(was), table));
      }
    }
  }

  private static String definition(Keyspace keyspace) {
    Map<String, String> replication = new TreeMap<>(keyspace.replication().options());
    replication.put("class", keyspace.replication().strategy());
    return "KEYSPACE %s WITH replication = %s AND durable_writes = %s"
        .formatted(
            CqlBuilder.identifier(keyspace.name()),
            CqlBuilder.literal(replication),
            keyspace.durableWrites());
  }
}
