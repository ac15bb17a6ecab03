package dev.heirloom.cql.system;

import com.google.gson.Gson;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.type.DataType;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The rows of the three schema views. */
final class SchemaRows {
  private static final Gson JSON = new Gson();

  private SchemaRows() {}

  static Map<String, Object> ofKeyspace(Keyspace keyspace) {
    return Map.of(
        "keyspace_name", keyspace.name(),
        "durable_writes", keyspace.durableWrites(),
        "strategy_class", keyspace.replication().strategy(),
        "strategy_options", JSON.toJson(new TreeMap<>(keyspace.replication().options())));
  }

  static Map<String, Object> ofTable(Table table) {
    TableOptions options = table.options();
    Map<String, Object> row = startRow(table);
    Tuning.ALL.forEach(setting -> row.put(setting.key(), Tuning.format(options.get(setting))));
    row.put("dropped_columns", options.droppedColumns());
    boolean isSuper = table.layout() == Layout.SUPER;
    row.put("type", isSuper ? "Super" : "Standard");
    row.put("comparator", table.cells().outerNameType());
    if (isSuper) {
      row.put("subcomparator", table.cells().innerNameType());
    }
    row.put("cf_id", table.id());
    row.put("comment", options.comment());
    row.put("default_time_to_live", options.defaultTtl());
    row.put("default_validator", table.valueType());
    row.put("gc_grace_seconds", options.gcGraceSeconds());
    row.put("is_dense", new CqlTable(table).cellNames().isDense());
    row.put("key_validator", table.keyType());
    return row;
  }

  static Stream<Map<String, Object>> ofColumns(Table stored) {
    CqlTable table = new CqlTable(stored);
    return table.columns().stream().map(column -> ofColumn(column, table));
  }

  private static Map<String, Object> ofColumn(Column column, CqlTable table) {
    Table stored = table.stored();
    Map<String, Object> row = startRow(stored);
    row.put("column_name", column.name());
    row.put("validator", column.type());
    row.put(
        "type",
        column.isClustering() ? "clustering_key" : column.role().name().toLowerCase(Locale.ROOT));
    componentIndex(column, table).ifPresent(index -> row.put("component_index", index));
    row.put("index_options", "null");
    for (Index index : stored.indexes()) {
      if (index.column().equals(column.id())) {
        boolean isCql = stored.layout() == Layout.CQL;
        row.put("index_name", index.name());
        row.put("index_type", isCql ? "COMPOSITES" : "KEYS");
        row.put(
            "index_options",
            JSON.toJson(
                isCql || !index.options().isEmpty() ? new TreeMap<>(index.options()) : null));
      }
    }
    return row;
  }

  /** Where the column lies in its composite, if it lies in one. */
  private static Optional<Integer> componentIndex(Column column, CqlTable table) {
    Table stored = table.stored();
    if (column.isPrimaryKey()) {
      DataType whole = column.isPartitionKey() ? stored.keyType() : stored.comparator();
      return whole.equals(column.type()) ? Optional.empty() : Optional.of(column.position());
    }
    boolean named = !table.cellNames().isDense() && stored.layout() != Layout.STATIC;
    return named ? Optional.of(table.clustering().size()) : Optional.empty();
  }

  private static Map<String, Object> startRow(Table table) {
    return new HashMap<>(
        Map.of("keyspace_name", table.keyspace(), "columnfamily_name", table.name()));
  }
}
