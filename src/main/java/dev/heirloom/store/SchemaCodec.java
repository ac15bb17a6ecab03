package dev.heirloom.store;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The stored form of a schema: JSON with types by name and bytes in hex. It lies in data
 * directories and in the comments of a gateway's tables, so every name in this file is frozen.
 *
 * <p>A document without a {@code codec} field is version 1. Write a higher version only into those
 * documents that an older release would misread. Version 2 adds user-defined types and durations.
 */
public final class SchemaCodec {
  private static final int NEWEST_VERSION = 2;
  private static final String DROPPED_COLUMNS = "dropped_columns";

  private static final Gson GSON = new Gson();

  private SchemaCodec() {}

  /** A stored definition that this release cannot read, because a newer one wrote it. */
  public static final class NewerVersionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private NewerVersionException(int version) {
      super(
          "its schema is in version %d, from a newer Heirloom; this one reads up to version %d"
              .formatted(version, NEWEST_VERSION));
    }
  }

  /** The keyspaces without their tables, each of which is stored apart. */
  public static JsonObject encodeKeyspaces(Schema schema) {
    JsonObject keyspaces = new JsonObject();
    for (Keyspace keyspace : schema.userKeyspaces().values()) {
      Replication replication = keyspace.replication();
      JsonObject copies =
          object(
              entry("strategy", replication.strategy()), entry("options", replication.options()));
      JsonObject json =
          object(
              entry("name", keyspace.name()),
              entry("replication", copies),
              entry("durableWrites", keyspace.durableWrites()),
              entry("tables", object()));
      if (!keyspace.types().isEmpty()) {
        json.add(
            "types",
            GSON.toJsonTree(keyspace.types().values().stream().map(UserType::toString).toList()));
      }
      keyspaces.add(keyspace.name(), json);
    }
    return versioned(
        object(entry("version", schema.version().toString()), entry("userKeyspaces", keyspaces)),
        schema.userKeyspaces().values().stream().flatMap(each -> each.types().values().stream()));
  }

  public static Schema decodeKeyspaces(JsonObject json) {
    checkVersion(json);
    Map<String, Keyspace> keyspaces = new HashMap<>();
    for (JsonElement element : json.getAsJsonObject("userKeyspaces").asMap().values()) {
      JsonObject keyspace = element.getAsJsonObject();
      JsonObject copies = keyspace.getAsJsonObject("replication");
      Replication replication =
          new Replication(text(copies, "strategy"), texts(copies.get("options")));
      String name = text(keyspace, "name");
      Keyspace decoded =
          new Keyspace(name, replication, keyspace.get("durableWrites").getAsBoolean(), Map.of());
      for (JsonElement type :
          requireNonNullElse(keyspace.getAsJsonArray("types"), new JsonArray())) {
        decoded = decoded.withType((UserType) DataType.named(type.getAsString()));
      }
      keyspaces.put(name, decoded);
    }
    return new Schema(UUID.fromString(text(json, "version")), keyspaces);
  }

  public static JsonObject encodeTable(Table table) {
    JsonObject columns = new JsonObject();
    for (ColumnSpec column : table.columns().values()) {
      String name = column.name().toHex();
      String type = column.type().toString();
      columns.add(
          name,
          object(entry("name", name), entry("role", column.role().name()), entry("type", type)));
    }
    JsonArray indexes = new JsonArray();
    for (Index index : table.indexes()) {
      indexes.add(
          object(
              entry("name", index.name()),
              entry("column", index.column().toHex()),
              entry("target", index.target().name()),
              entry("options", index.options())));
    }
    JsonObject json =
        object(
            entry("id", table.id().toString()),
            entry("keyspace", table.keyspace()),
            entry("name", table.name()),
            entry("layout", table.layout().name()),
            entry("keyType", table.keyType().toString()),
            entry("comparator", table.comparator().toString()),
            entry("valueType", table.valueType().toString()),
            entry("columns", columns),
            entry("indexes", indexes),
            entry("options", encodeOptions(table.options())));
    return versioned(json, table.allTypes().stream());
  }

  public static Table decodeTable(JsonObject json) {
    checkVersion(json);
    Map<Bytes, ColumnSpec> columns = new LinkedHashMap<>();
    for (JsonElement element : json.getAsJsonObject("columns").asMap().values()) {
      JsonObject column = element.getAsJsonObject();
      Bytes name = Bytes.ofHex(text(column, "name"));
      ColumnSpec.Role role = ColumnSpec.Role.valueOf(text(column, "role"));
      columns.put(name, new ColumnSpec(name, role, type(column, "type")));
    }
    List<Index> indexes = new ArrayList<>();
    for (JsonElement element : json.getAsJsonArray("indexes")) {
      JsonObject index = element.getAsJsonObject();
      indexes.add(
          new Index(
              text(index, "name"),
              Bytes.ofHex(text(index, "column")),
              Index.Target.valueOf(text(index, "target")),
              texts(index.get("options"))));
    }
    return new Table(
        UUID.fromString(text(json, "id")),
        text(json, "keyspace"),
        text(json, "name"),
        Layout.valueOf(text(json, "layout")),
        type(json, "keyType"),
        type(json, "comparator"),
        type(json, "valueType"),
        columns,
        indexes,
        decodeOptions(json.getAsJsonObject("options")));
  }

  private static JsonObject encodeOptions(TableOptions options) {
    Map<String, String> tuning = new TreeMap<>();
    options.tuning().forEach((setting, value) -> tuning.put(setting.key(), Tuning.format(value)));
    Map<String, String> dropped = new TreeMap<>();
    options.droppedColumns().forEach((name, time) -> dropped.put(name, time.toString()));
    if (!dropped.isEmpty()) {
      tuning.put(DROPPED_COLUMNS, Tuning.format(dropped));
    }
    return object(
        entry("comment", options.comment()),
        entry("gcGraceSeconds", options.gcGraceSeconds()),
        entry("defaultTtl", options.defaultTtl()),
        entry("tuning", tuning));
  }

  private static TableOptions decodeOptions(JsonObject json) {
    TableOptions options =
        TableOptions.DEFAULTS.with(
            text(json, "comment"),
            json.get("gcGraceSeconds").getAsInt(),
            json.get("defaultTtl").getAsInt());
    Map<String, String> tuning = texts(json.get("tuning"));
    for (Tuning<?> setting : Tuning.ALL) {
      String value = tuning.get(setting.key());
      options = value == null ? options : options.with(setting, value);
    }
    JsonElement dropped = JsonParser.parseString(tuning.getOrDefault(DROPPED_COLUMNS, "{}"));
    for (var column : texts(dropped).entrySet()) {
      options = options.withDroppedColumn(column.getKey(), Long.parseLong(column.getValue()));
    }
    return options;
  }

  /** Marks a document as version 2 if it holds a type that version 1 lacks. */
  private static JsonObject versioned(JsonObject json, Stream<? extends DataType> types) {
    Predicate<DataType> isNew = type -> type instanceof UserType || type == ScalarType.DURATION;
    if (types.anyMatch(type -> type.contains(isNew))) {
      json.addProperty("codec", 2);
    }
    return json;
  }

  private static void checkVersion(JsonObject json) {
    int version = json.has("codec") ? json.get("codec").getAsInt() : 1;
    if (version > NEWEST_VERSION) {
      throw new NewerVersionException(version);
    }
  }

  private static JsonObject object(Map.Entry<?, ?>... fields) {
    JsonObject json = new JsonObject();
    for (Map.Entry<?, ?> field : fields) {
      json.add(field.getKey().toString(), GSON.toJsonTree(field.getValue()));
    }
    return json;
  }

  private static String text(JsonObject json, String name) {
    return json.get(name).getAsString();
  }

  private static DataType type(JsonObject json, String name) {
    return DataType.named(text(json, name));
  }

  private static Map<String, String> texts(JsonElement json) {
    Map<String, String> texts = new HashMap<>();
    json.getAsJsonObject().asMap().forEach((name, value) -> texts.put(name, value.getAsString()));
    return Map.copyOf(texts);
  }
}
