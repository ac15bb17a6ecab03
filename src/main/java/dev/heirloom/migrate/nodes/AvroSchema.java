package dev.heirloom.migrate.nodes;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.heirloom.model.Cell;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns the schema of Cassandra 1.0 into the rows that 1.1 would keep it in. system.Schema has a
 * row for each version of the schema, with an Avro record for each keyspace.
 */
final class AvroSchema {
  private static final String LATEST = "Last Migration";
  private static final String RECORD_LAYOUT = "Avro/Schema";

  /** The fields that 1.1 gave other names. */
  private static final Map<String, String> NEW_NAMES =
      Map.of(
          "column_type", "type",
          "comparator_type", "comparator",
          "subcomparator_type", "subcomparator",
          "default_validation_class", "default_validator",
          "key_validation_class", "key_validator",
          "validation_class", "validator",
          "compaction_strategy", "compaction_strategy_class",
          "compression_options", "compression_parameters");

  final List<SystemRow> keyspaces = new ArrayList<>();
  final List<SystemRow> tables = new ArrayList<>();
  final List<SystemRow> columns = new ArrayList<>();

  AvroSchema(List<NodeFolder> nodes, Findings findings) {
    Map<String, SystemRow> versions = new HashMap<>();
    new SystemTable("system", "Schema", SystemTable.COMPACT)
        .read(nodes, findings)
        .forEach(row -> versions.put(row.key().toUtf8(), row));
    try {
      Optional.ofNullable(versions.get(LATEST))
          .flatMap(row -> row.text(LATEST, ScalarType.UUID))
          .map(versions::get)
          .ifPresent(this::addVersion);
    } catch (InvalidValueException e) {
      findings.problem("The schema in system/Schema is damaged: " + e.getMessage());
    }
  }

  private void addVersion(SystemRow version) {
    for (Bytes name : version.cells().keySet()) {
      if (!name.toUtf8().equals(RECORD_LAYOUT)) {
        Bytes record = version.value(name.toUtf8()).orElse(Bytes.EMPTY);
        addKeyspace(name, AvroReader.decode(version.required(RECORD_LAYOUT), record));
      }
    }
  }

  private void addKeyspace(Bytes name, JsonObject keyspace) {
    keyspaces.add(row(keyspace, name));
    for (JsonObject family : records(keyspace, "cf_defs")) {
      Bytes familyName = row(family, name).value("name").orElse(Bytes.EMPTY);
      tables.add(row(family, name, familyName));
      for (JsonObject column : records(family, "column_metadata")) {
        // Only here is a column's name hex, and not the text of its comparator.
        column.add(LegacySchemaTables.NAME_BYTES, column.get("name"));
        columns.add(row(column, name, familyName, Bytes.EMPTY));
      }
    }
  }

  private static List<JsonObject> records(JsonObject owner, String field) {
    return owner.get(field) instanceof JsonArray array
        ? array.asList().stream()
            .filter(JsonElement::isJsonObject)
            .map(JsonElement::getAsJsonObject)
            .toList()
        : List.of();
  }

  private static SystemRow row(JsonObject record, Bytes key, Bytes... clustering) {
    Map<Bytes, Map<Bytes, Cell>> cells = new HashMap<>();
    for (Map.Entry<String, JsonElement> field : record.entrySet()) {
      Bytes name = Bytes.ofUtf8(NEW_NAMES.getOrDefault(field.getKey(), field.getKey()));
      if (!field.getValue().isJsonNull() && !field.getValue().isJsonArray()) {
        cells.put(
            name, Map.of(Bytes.EMPTY, new Cell(name, value(field.getKey(), field.getValue()), 0)));
      }
    }
    return new SystemRow(key, List.of(clustering), cells);
  }

  private static Bytes value(String field, JsonElement value) {
    if (value.isJsonObject()) {
      return Bytes.ofUtf8(value.toString());
    }
    DataType type =
        switch (field) {
          case "key_alias", LegacySchemaTables.NAME_BYTES -> ScalarType.BYTES;
          case "durable_writes" -> ScalarType.BOOLEAN;
          case "read_repair_chance", "bloom_filter_fp_chance" -> ScalarType.DOUBLE;
          case "gc_grace_seconds", "min_compaction_threshold", "max_compaction_threshold" ->
              ScalarType.INT32;
          default -> ScalarType.UTF8;
        };
    return type.parse(value.getAsString());
  }
}
