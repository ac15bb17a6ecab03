package dev.heirloom.rocks;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.store.SchemaCodec;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * The schema as it is stored: one record of the keyspaces, and one for each table, live or kept, so
 * that a change costs the same however many tables there are.
 */
final class SchemaRecords {
  static final Span KEYS = Span.under(Section.SCHEMA.in(Keys.SCHEMA_SPACE));

  private static final Bytes KEYSPACES = key("keyspaces");
  private static final Bytes TABLES = key("table ");
  private static final Bytes KEPT = key("kept ");
  private static final Bytes LAST_SPACE = key("last space");

  private SchemaRecords() {}

  static StoredSchema load(Database database) {
    return load(database, Schema.EMPTY::keyspace);
  }

  /** Takes the keyspace of a table from {@code missing} if the records lack it. */
  static StoredSchema load(Database database, Function<String, Keyspace> missing) {
    Bytes names = database.get(KEYSPACES);
    Schema bare = names == null ? Schema.EMPTY : SchemaCodec.decodeKeyspaces(parse(names));
    Map<String, Keyspace> keyspaces = new HashMap<>(bare.userKeyspaces());
    Map<String, Map<String, Table>> tablesByKeyspace = new HashMap<>();
    Map<UUID, TableSpace> stored = new HashMap<>();
    for (JsonObject record : recordsUnder(TABLES, database)) {
      Table table = SchemaCodec.decodeTable(record.getAsJsonObject("table"));
      tablesByKeyspace
          .computeIfAbsent(table.keyspace(), name -> new HashMap<>())
          .put(table.name(), table);
      long copies = keyspaces.computeIfAbsent(table.keyspace(), missing).replication().copies();
      stored.put(table.id(), decode(table, record, copies));
    }
    keyspaces.replaceAll(
        (name, keyspace) -> keyspace.withTables(tablesByKeyspace.getOrDefault(name, Map.of())));
    Map<UUID, KeptTable> kept = new HashMap<>();
    for (JsonObject record : recordsUnder(KEPT, database)) {
      KeptTable table = decodeKept(record);
      kept.put(table.definition().id(), table);
    }
    return new StoredSchema(new Schema(bare.version(), keyspaces), stored, kept);
  }

  /** The highest space that was given out. Format 1 did not record it. */
  static int lastSpace(Database database) {
    Bytes last = database.get(LAST_SPACE);
    return last == null ? Keys.SCHEMA_SPACE : last.getInt(0);
  }

  /** The spaces that hold any key, other than the schema's own. */
  static Set<Integer> spacesIn(Database database) {
    Set<Integer> spaces = new HashSet<>();
    Span data = new Span(Span.ofSpace(Keys.SCHEMA_SPACE).to(), Bytes.ofInt(-1));
    try (KeyScanner scanner = database.scan(data)) {
      scanner.seek(data.from());
      while (scanner.isValid()) {
        int space = Keys.spaceOf(scanner.key());
        spaces.add(space);
        scanner.seek(Span.ofSpace(space).to());
      }
    }
    return spaces;
  }

  /** Puts into {@code batch} what differs between two schemas. */
  static void save(StoredSchema before, StoredSchema after, int lastSpace, KeyBatch batch) {
    batch.put(KEYSPACES, Bytes.ofUtf8(SchemaCodec.encodeKeyspaces(after.schema()).toString()));
    batch.put(LAST_SPACE, Bytes.ofInt(lastSpace));
    saveChanged(TABLES, before.tables(), after.tables(), SchemaRecords::encode, batch);
    saveChanged(KEPT, before.kept(), after.kept(), SchemaRecords::encodeKept, batch);
  }

  private static <T> void saveChanged(
      Bytes prefix,
      Map<UUID, T> before,
      Map<UUID, T> after,
      Function<T, JsonObject> encoder,
      KeyBatch batch) {
    for (UUID id : before.keySet()) {
      if (!after.containsKey(id)) {
        batch.delete(keyOf(prefix, id));
      }
    }
    after.forEach(
        (id, table) -> {
          if (!table.equals(before.get(id))) {
            batch.put(keyOf(prefix, id), Bytes.ofUtf8(encoder.apply(table).toString()));
          }
        });
  }

  /** A table, with its space and those of its indexes in their order. */
  private static JsonObject encode(TableSpace table) {
    JsonArray indexSpaces = new JsonArray();
    table.indexes().forEach(index -> indexSpaces.add(index.space()));
    JsonObject record = new JsonObject();
    record.add("table", SchemaCodec.encodeTable(table.definition()));
    record.addProperty("space", table.space());
    record.add("indexSpaces", indexSpaces);
    return record;
  }

  private static TableSpace decode(Table table, JsonObject record, long copies) {
    List<StoredIndex> indexes = new ArrayList<>();
    for (JsonElement space : record.getAsJsonArray("indexSpaces")) {
      indexes.add(new StoredIndex(table, table.indexes().get(indexes.size()), space.getAsInt()));
    }
    return new TableSpace(table, record.get("space").getAsInt(), indexes, copies);
  }

  private static JsonObject encodeKept(KeptTable kept) {
    JsonObject record = encode(kept.table());
    Schema home = new Schema(Schema.EMPTY.version(), Map.of(kept.home().name(), kept.home()));
    record.add("keyspace", SchemaCodec.encodeKeyspaces(home));
    record.addProperty("dropped", kept.wasDropped());
    record.addProperty("since", kept.since());
    record.addProperty("until", kept.until());
    return record;
  }

  private static KeptTable decodeKept(JsonObject record) {
    Table table = SchemaCodec.decodeTable(record.getAsJsonObject("table"));
    return new KeptTable(
        decode(table, record, 1),
        SchemaCodec.decodeKeyspaces(record.getAsJsonObject("keyspace")).keyspace(table.keyspace()),
        record.get("dropped").getAsBoolean(),
        record.get("since").getAsLong(),
        record.get("until").getAsLong());
  }

  private static List<JsonObject> recordsUnder(Bytes prefix, Database database) {
    return database
        .scan(Span.under(prefix))
        .entriesFrom(prefix)
        .map(at -> parse(at.value()))
        .toList();
  }

  private static JsonObject parse(Bytes record) {
    return JsonParser.parseString(record.toUtf8()).getAsJsonObject();
  }

  private static Bytes keyOf(Bytes prefix, UUID table) {
    return Keys.join(prefix, Bytes.ofUtf8(table.toString()));
  }

  private static Bytes key(String name) {
    return Keys.join(Section.SCHEMA.in(Keys.SCHEMA_SPACE), Bytes.ofUtf8(name));
  }
}
