package dev.heirloom.rocks;

import static java.util.stream.Collectors.toSet;

import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema, and where each of its tables is stored, by id.
 *
 * @param kept the tables that clients no longer see, by the ids that they got then
 */
record StoredSchema(Schema schema, Map<UUID, TableSpace> tables, Map<UUID, KeptTable> kept) {
  TableSpace stored(Table table) {
    TableSpace stored = find(table.id());
    if (stored == null) {
      throw RequestException.invalid("unconfigured table " + table.name());
    }
    return stored;
  }

  @Nullable TableSpace find(UUID id) {
    TableSpace live = tables.get(id);
    KeptTable hidden = live == null ? kept.get(id) : null;
    return hidden == null ? live : hidden.table();
  }

  StoredSchema with(TableSpace table) {
    Map<UUID, TableSpace> changed = new HashMap<>(tables);
    changed.put(table.definition().id(), table);
    return new StoredSchema(schema, changed, kept);
  }

  /** The live tables and the kept. */
  Stream<TableSpace> all() {
    return Stream.concat(tables.values().stream(), kept.values().stream().map(KeptTable::table));
  }

  Set<Integer> spaces() {
    return all().flatMap(TableSpace::spaces).collect(toSet());
  }
}
