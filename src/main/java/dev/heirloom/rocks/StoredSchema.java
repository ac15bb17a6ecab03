package dev.heirloom.rocks;

import static java.util.stream.Collectors.toSet;

import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A schema, and where each of its tables is stored, by id. */
record StoredSchema(Schema schema, Map<UUID, TableSpace> tables) {
  TableSpace stored(Table table) {
    TableSpace stored = tables.get(table.id());
    if (stored == null) {
      throw RequestException.invalid("unconfigured table " + table.name());
    }
    return stored;
  }

  StoredSchema with(TableSpace table) {
    Map<UUID, TableSpace> changed = new HashMap<>(tables);
    changed.put(table.definition().id(), table);
    return new StoredSchema(schema, changed);
  }

  Set<Integer> spaces() {
    return tables.values().stream().flatMap(TableSpace::spaces).collect(toSet());
  }
}
