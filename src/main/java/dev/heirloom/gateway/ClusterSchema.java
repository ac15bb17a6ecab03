package dev.heirloom.gateway;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** One version of the cluster's schema, both as clients see it and as it is stored. */
final class ClusterSchema {
  private final Schema schema;
  private final Map<UUID, StoredTable> stored = new HashMap<>();
  private final Map<UUID, FamilyMapping> families = new HashMap<>();
  private final Map<UUID, RowWeight> weights = new HashMap<>();

  ClusterSchema(UUID version, SchemaReader reader) {
    Map<String, Keyspace> keyspaces = new HashMap<>();
    reader.keyspaces().forEach(keyspace -> keyspaces.put(keyspace.name(), keyspace));
    for (StoredTable each : reader.tables()) {
      Table table = FamilyInference.of(each);
      keyspaces.computeIfPresent(each.keyspace(), (name, keyspace) -> keyspace.withTable(table));
      stored.put(each.id(), each);
      RowWeight weight = new RowWeight();
      weights.put(each.id(), weight);
      if (FamilyInference.obstacle(each).isEmpty()) {
        families.put(each.id(), new FamilyMapping(table, each, weight));
      }
    }
    schema = new Schema(version, keyspaces);
  }

  Schema schema() {
    return schema;
  }

  StoredTable stored(Table table) {
    StoredTable found = stored.get(table.id());
    if (found == null) {
      throw RequestException.invalid("unconfigured table " + table.name());
    }
    return found;
  }

  RowWeight weight(Table table) {
    return requireNonNull(weights.get(stored(table).id()));
  }

  /** Refuses a table whose cells CQL does not show exactly. */
  FamilyMapping family(Table table) {
    FamilyMapping family = families.get(table.id());
    if (family == null) {
      throw DriverErrors.unsupported(table, FamilyInference.obstacle(stored(table)).orElseThrow());
    }
    return family;
  }
}
