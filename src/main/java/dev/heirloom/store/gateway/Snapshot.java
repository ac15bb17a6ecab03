package dev.heirloom.store.gateway;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** One version of the cluster's schema, both as clients see it and as it is stored. */
final class Snapshot {
  private final Schema schema;
  private final Map<UUID, StoredTable> stored = new HashMap<>();
  private final Map<UUID, Family> families = new HashMap<>();
  private final Map<UUID, RowWeight> weights = new HashMap<>();

  Snapshot(UUID version, SchemaReader reader) {
    Map<String, Keyspace> keyspaces = new HashMap<>();
    reader.keyspaces().forEach(keyspace -> keyspaces.put(keyspace.name(), keyspace));
    for (StoredTable each : reader.tables()) {
      Table table = Definitions.of(each);
      keyspaces.computeIfPresent(each.keyspace(), (name, keyspace) -> keyspace.withTable(table));
      stored.put(each.id(), each);
      RowWeight weight = new RowWeight();
      weights.put(each.id(), weight);
      if (Definitions.obstacle(each).isEmpty()) {
        families.put(each.id(), new Family(table, each, weight));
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
  Family family(Table table) {
    Family family = families.get(table.id());
    if (family == null) {
      throw Failures.unsupported(table, Definitions.obstacle(stored(table)).orElseThrow());
    }
    return family;
  }
}
