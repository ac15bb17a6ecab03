package dev.heirloom.gateway;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.syntax.CqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The steps that turn one schema into another. */
record SchemaStatements(SchemaEditor editor) {
  /** Throws before anything is changed if a step has no form in CQL. */
  List<Runnable> between(ClusterSchema before, Schema after) {
    Map<String, Keyspace> old = before.schema().userKeyspaces();
    List<Runnable> steps = new ArrayList<>();
    for (String name : old.keySet()) {
      if (!after.userKeyspaces().containsKey(name)) {
        steps.add(running("DROP KEYSPACE " + CqlBuilder.identifier(name)));
      }
    }
    for (Keyspace keyspace : after.userKeyspaces().values()) {
      Keyspace was = old.get(keyspace.name());
      if (was == null) {
        steps.add(running("CREATE " + definition(keyspace)));
      } else if (!definition(was).equals(definition(keyspace))) {
        steps.add(running("ALTER " + definition(keyspace)));
      }
      addTables(before, was == null ? Map.of() : was.tables(), keyspace.tables(), steps);
    }
    return steps;
  }

  private void addTables(
      ClusterSchema before,
      Map<String, Table> old,
      Map<String, Table> wanted,
      List<Runnable> steps) {
    for (Table was : old.values()) {
      Table table = wanted.get(was.name());
      if (table == null || !table.id().equals(was.id())) {
        before.allStored(was).forEach(stored -> steps.add(running("DROP TABLE " + stored.cql())));
      }
    }
    for (Table table : wanted.values()) {
      Table was = old.get(table.name());
      if (was == null || !was.id().equals(table.id())) {
        steps.addAll(new FamilyStatements(editor).create(table));
      } else if (!was.equals(table)) {
        if (before.allStored(was).size() > 1) {
          throw DriverErrors.unsupported(
              table, "it is being moved; let heirloom upgrade-prepare finish first");
        }
        steps.addAll(new FamilyStatements(editor).alter(before.family(was), table));
      }
    }
  }

  private Runnable running(String statement) {
    return () -> editor.run(statement);
  }

  private static String definition(Keyspace keyspace) {
    Map<String, String> replication = new TreeMap<>(keyspace.replication().options());
    replication.put("class", keyspace.replication().strategy());
    return "KEYSPACE %s WITH replication = %s AND durable_writes = %s"
        .formatted(
            CqlBuilder.identifier(keyspace.name()),
            CqlText.quote(replication),
            keyspace.durableWrites());
  }
}
