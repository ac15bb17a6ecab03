package dev.heirloom.rocks;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Table;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * What a truncate or a drop took from a table. It stays in its spaces, under an id that no client
 * knows.
 *
 * @param home its keyspace as it then was, without tables
 * @param since the second of the truncate or drop
 * @param until the second from which it may be freed
 */
record KeptTable(TableSpace table, Keyspace home, boolean wasDropped, long since, long until) {
  static KeptTable of(TableSpace old, Keyspace home, boolean wasDropped, long since, long until) {
    Table hidden =
        old.definition().withIdentity(UUID.randomUUID(), home.name(), old.definition().name());
    List<StoredIndex> indexes =
        old.indexes().stream()
            .map(index -> new StoredIndex(hidden, index.definition(), index.space()))
            .toList();
    return new KeptTable(
        new TableSpace(hidden, old.space(), indexes, 1),
        home.withTables(Map.of()),
        wasDropped,
        since,
        until);
  }

  /** What operators call it. No other table of the store has had this number, or will. */
  int number() {
    return table.space();
  }

  Table definition() {
    return table.definition();
  }

  /** Its indexes are left behind, because their names may be in use. */
  Table renamed(String name) {
    return definition().withIdentity(definition().id(), home.name(), name).withIndexes(List.of());
  }
}
