package dev.heirloom.rocks;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.store.SchemaCodec;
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

  private SchemaRecords() {}

  static StoredSchema load(Database database) {
    Bytes keyspaces = database.get(KEYSPACES);
    Schema bare = keyspaces == null ? Schema.EMPTY : SchemaCodec.decodeKeyspaces(parse(keyspaces));
    Map<String, Map<String, Table>> tablesByKeyspace = new HashMap<>();
    Map<UUID, TableSpace> stored = new HashMap<>();
    try (KeyScanner records = database.scan()) {
      for (records.seek(TABLES); records.isUnder(TABLES); records.next()) {
        JsonObject record = parse(records.value());
        Table table = SchemaCodec.decodeTable(record.getAsJsonObject("table"));
        tablesByKeyspace
            .computeIfAbsent(table.keyspace(), name -> new HashMap<>())
            .put(table.name(), table);
        List<StoredIndex> indexes = new ArrayList<>();
        for (JsonElement space : record.getAsJsonArray("indexSpaces")) {
          indexes.add(
              new StoredIndex(table, table.indexes().get(indexes.size()), space.getAsInt()));
        }
        long copies = bare.keyspace(table.keyspace()).replication().copies();
        stored.put(
            table.id(), new TableSpace(table, record.get("space").getAsInt(), indexes, copies));
      }
    }
    return new StoredSchema(withTables(bare, tablesByKeyspace), stored);
  }

  /** Puts into {@code batch} what differs between two schemas. */
  static void save(StoredSchema before, StoredSchema after, KeyBatch batch) {
    batch.put(KEYSPACES, Bytes.ofUtf8(SchemaCodec.encodeKeyspaces(after.schema()).toString()));
    before.tables().keySet().stream()
        .filter(id -> !after.tables().containsKey(id))
        .forEach(id -> batch.delete(keyOf(id)));
    after
        .tables()
        .forEach(
            (id, table) -> {
              if (!Objects.equals(before.tables().get(id), table)) {
                batch.put(keyOf(id), encode(table));
              }
            });
  }

  /** A table, with its space and those of its indexes in their order. */
  private static Bytes encode(TableSpace table) {
    JsonArray indexSpaces = new JsonArray();
    table.indexes().forEach(index -> indexSpaces.add(index.space()));
    JsonObject record = new JsonObject();
    record.add("table", SchemaCodec.encodeTable(table.definition()));
    record.addProperty("space", table.space());
    record.add("indexSpaces", indexSpaces);
    return Bytes.ofUtf8(record.toString());
  }

  private static JsonObject parse(Bytes record) {
    return JsonParser.parseString(record.toUtf8()).getAsJsonObject();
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
