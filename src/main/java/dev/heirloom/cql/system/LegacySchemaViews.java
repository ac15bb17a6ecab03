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
import dev.heirloom.type.UserType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The schema in Cassandra 2.2's tables, which Thrift clients and old drivers read. */
final class LegacySchemaViews {
  static final List<View> ALL =
      List.of(
          View.byKeyspace(
              "schema_keyspaces",
              """
              (keyspace_name text PRIMARY KEY, durable_writes boolean, strategy_class text,
              strategy_options text) WITH COMPACT STORAGE""",
              keyspace -> Stream.of(ofKeyspace(keyspace))),
          View.byTable(
              "schema_columnfamilies",
              """
              (keyspace_name text, columnfamily_name text, bloom_filter_fp_chance double,
              caching text, cf_id uuid, comment text, compaction_strategy_class text,
              compaction_strategy_options text, comparator text, compression_parameters text,
              default_time_to_live int, default_validator text, dropped_columns map<text, bigint>,
              gc_grace_seconds int, is_dense boolean, key_validator text,
              local_read_repair_chance double, max_compaction_threshold int, max_index_interval int,
              memtable_flush_period_in_ms int, min_compaction_threshold int, min_index_interval int,
              read_repair_chance double, speculative_retry text, subcomparator text, type text,
              PRIMARY KEY (keyspace_name, columnfamily_name))""",
              (table, facts) -> Stream.of(ofTable(table))),
          View.byTable(
              "schema_columns",
              """
              (keyspace_name text, columnfamily_name text, column_name text, component_index int,
              index_name text, index_options text, index_type text, type text, validator text,
              PRIMARY KEY (keyspace_name, columnfamily_name, column_name))""",
              (table, facts) -> ofColumns(new CqlTable(table))),
          View.byKeyspace(
              "schema_usertypes",
              """
              (keyspace_name text, type_name text, field_names list<text>, field_types list<text>,
              PRIMARY KEY (keyspace_name, type_name))""",
              keyspace -> keyspace.types().values().stream().map(LegacySchemaViews::ofType)),
          View.byKeyspace(
              "IndexInfo",
              "(table_name text, index_name text, PRIMARY KEY (table_name, index_name)) WITH COMPACT STORAGE",
              keyspace ->
                  keyspace.tables().values().stream().flatMap(LegacySchemaViews::ofIndexes)),
          View.empty(
              "schema_triggers",
              """
              (keyspace_name text, columnfamily_name text, trigger_name text,
              trigger_options map<text, text>,
              PRIMARY KEY (keyspace_name, columnfamily_name, trigger_name))"""),
          View.empty(
              "schema_functions",
              """
              (keyspace_name text, function_name text, signature frozen<list<text>>,
              argument_names list<text>, argument_types list<text>, body text,
              called_on_null_input boolean, language text, return_type text,
              PRIMARY KEY (keyspace_name, function_name, signature))"""),
          View.empty(
              "schema_aggregates",
              """
              (keyspace_name text, aggregate_name text, signature frozen<list<text>>,
              argument_types list<text>, final_func text, initcond blob, return_type text,
              state_func text, state_type text,
              PRIMARY KEY (keyspace_name, aggregate_name, signature))"""));

  private static final Gson JSON = new Gson();

  private LegacySchemaViews() {}

  private static Map<String, Object> ofKeyspace(Keyspace keyspace) {
    return Map.of(
        "durable_writes", keyspace.durableWrites(),
        "strategy_class", keyspace.replication().strategy(),
        "strategy_options", JSON.toJson(new TreeMap<>(keyspace.replication().options())));
  }

  private static Map<String, Object> ofType(UserType type) {
    return Map.of(
        "type_name", type.name(),
        "field_names", type.fieldNames(),
        "field_types", type.fieldTypes().stream().map(DataType::toString).toList());
  }

  private static Map<String, Object> ofTable(Table table) {
    TableOptions options = table.options();
    Map<String, Object> row = new HashMap<>();
    for (Tuning<?> setting : Tuning.ALL) {
      Object value = options.get(setting);
      row.put(setting.key(), value instanceof Number ? value : Tuning.format(value));
    }
    row.put("dropped_columns", options.droppedColumns());
    boolean isSuper = table.layout() == Layout.SUPER;
    row.put("type", isSuper ? "Super" : "Standard");
    row.put("comparator", table.cells().outerNameType().toString());
    if (isSuper) {
      row.put("subcomparator", table.cells().innerNameType().toString());
    }
    row.put("cf_id", table.id());
    row.put("comment", options.comment());
    row.put("default_time_to_live", options.defaultTtl());
    row.put("default_validator", table.valueType().toString());
    row.put("gc_grace_seconds", options.gcGraceSeconds());
    row.put("is_dense", new CqlTable(table).cellNames().isDense());
    row.put("key_validator", table.keyType().toString());
    return row;
  }

  /** Clients wait for an index to appear here. Its "table_name" is that of the keyspace. */
  private static Stream<Map<String, Object>> ofIndexes(Table table) {
    return table.indexes().stream()
        .map(index -> Map.of("index_name", table.name() + "." + index.name()));
  }

  private static Stream<Map<String, Object>> ofColumns(CqlTable table) {
    return table.columns().stream().map(column -> ofColumn(column, table));
  }

  private static Map<String, Object> ofColumn(Column column, CqlTable table) {
    Table stored = table.stored();
    Map<String, Object> row = new HashMap<>();
    row.put("column_name", column.name());
    row.put("validator", column.type().toString());
    row.put(
        "type",
        column.isClustering() ? "clustering_key" : column.role().name().toLowerCase(Locale.ROOT));
    componentIndex(column, table).ifPresent(index -> row.put("component_index", index));
    row.put("index_options", "null");
    for (Index index : stored.indexes()) {
      if (index.column().equals(column.id())) {
        boolean isCql = table.layout() == Layout.CQL;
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
    boolean named = !table.cellNames().isDense() && table.layout() != Layout.STATIC;
    return named ? Optional.of(table.clustering().size()) : Optional.empty();
  }
}
