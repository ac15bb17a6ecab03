package dev.heirloom.rocks;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.store.SchemaJson;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * The schema as it is stored: one record of the keyspaces, and one for each table, so that a change
 * costs the same however many tables there are.
 */
final class SchemaRecords {
  private static final Bytes KEYSPACES = key("keyspaces");
  private static final Bytes TABLES = key("table ");

  /** A table, with the space of each of its indexes in their order. */
  record TableRecord(Table table, int space, List<Integer> indexSpaces) {}

  private SchemaRecords() {}

  static StoredSchema load(Database database) {
    Bytes keyspaces = database.get(KEYSPACES);
    Schema bare =
        keyspaces == null ? Schema.EMPTY : SchemaJson.read(keyspaces.toUtf8(), Schema.class);
    Map<String, Map<String, Table>> tablesByKeyspace = new HashMap<>();
    Map<UUID, TableSpace> stored = new HashMap<>();
    try (KeyScanner records = database.scan()) {
      for (records.seek(TABLES); records.isUnder(TABLES); records.next()) {
        TableRecord record = SchemaJson.read(records.value().toUtf8(), TableRecord.class);
        Table table = record.table;
        tablesByKeyspace
            .computeIfAbsent(table.keyspace(), name -> new HashMap<>())
            .put(table.name(), table);
        List<StoredIndex> indexes = new ArrayList<>();
        for (int space : record.indexSpaces) {
          indexes.add(new StoredIndex(table, table.indexes().get(indexes.size()), space));
        }
        long copies = bare.keyspace(table.keyspace()).replication().copies();
        stored.put(table.id(), new TableSpace(table, record.space, indexes, copies));
      }
    }
    return new StoredSchema(withTables(bare, tablesByKeyspace), stored);
  }

  /** Puts into {@code batch} what differs between two schemas. */
  static void save(StoredSchema before, StoredSchema after, KeyBatch batch) {
    batch.put(KEYSPACES, Bytes.ofUtf8(SchemaJson.write(withTables(after.schema(), Map.of()))));
    before.tables().keySet().stream()
        .filter(id -> !after.tables().containsKey(id))
        .forEach(id -> batch.delete(keyOf(id)));
    after
        .tables()
        .forEach(
            (id, table) -> {
              if (!Objects.equals(before.tables().get(id), table)) {
                List<Integer> indexSpaces =
                    table.indexes().stream().map(StoredIndex::space).toList();
                TableRecord record =
                    new TableRecord(table.definition(), table.space(), indexSpaces);
                batch.put(keyOf(id), Bytes.ofUtf8(SchemaJson.write(record)));
              }
            });
  }

  private static Schema withTables(
      Schema schema, Map<String, Map<String, Table>> tablesByKeyspace) {
    Map<String, Keyspace> keyspaces = new HashMap<>();
    schema
        .userKeyspaces()
        .forEach(
            (name, keyspace) -> {
              Map<String, Table> tables = tablesByKeyspace.getOrDefault(name, Map.of());
              keyspaces.put(
                  name,
                  new Keyspace(name, keyspace.replication(), keyspace.durableWrites(), tables));
            });
    return new Schema(schema.version(), keyspaces);
  }

  private static Bytes keyOf(UUID table) {
    return Keys.join(TABLES, Bytes.ofUtf8(table.toString()));
  }

  private static Bytes key(String name) {
    return Keys.join(Section.SCHEMA.in(Keys.SCHEMA_SPACE), Bytes.ofUtf8(name));
  }
}
