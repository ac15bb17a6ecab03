package dev.heirloom.cql.system;

import static java.util.stream.Collectors.joining;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.IndexKind;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.CqlOptions;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The keyspace {@code system_schema}, in Cassandra 3.11's shape. */
final class SchemaViews {
  private static final String OPTIONS =
      """
      bloom_filter_fp_chance double, caching frozen<map<text, text>>, cdc boolean, comment text,
      compaction frozen<map<text, text>>, compression frozen<map<text, text>>,
      crc_check_chance double, dclocal_read_repair_chance double, default_time_to_live int,
      extensions frozen<map<text, blob>>, gc_grace_seconds int, id uuid, max_index_interval int,
      memtable_flush_period_in_ms int, min_index_interval int, read_repair_chance double,
      speculative_retry text""";

  static final List<View> ALL =
      List.of(
          View.byKeyspace(
              "keyspaces",
              """
              (keyspace_name text PRIMARY KEY, durable_writes boolean,
              replication frozen<map<text, text>>)""",
              keyspace -> Stream.of(ofKeyspace(keyspace))),
          View.byTable(
              "tables",
              "(keyspace_name text, table_name text, flags frozen<set<text>>, "
                  + OPTIONS
                  + ", PRIMARY KEY (keyspace_name, table_name))",
              (table, facts) -> Stream.of(ofTable(new CqlTable(table)))),
          View.byTable(
              "columns",
              """
              (keyspace_name text, table_name text, column_name text, clustering_order text,
              column_name_bytes blob, kind text, position int, type text,
              PRIMARY KEY (keyspace_name, table_name, column_name))""",
              (table, facts) -> ofColumns(new CqlTable(table))),
          View.byTable(
              "indexes",
              """
              (keyspace_name text, table_name text, index_name text, kind text,
              options frozen<map<text, text>>,
              PRIMARY KEY (keyspace_name, table_name, index_name))""",
              (table, facts) -> ofIndexes(new CqlTable(table))),
          View.byTable(
              "dropped_columns",
              """
              (keyspace_name text, table_name text, column_name text, dropped_time timestamp,
              kind text, type text, PRIMARY KEY (keyspace_name, table_name, column_name))""",
              (table, facts) ->
                  table.options().droppedColumns().entrySet().stream().map(SchemaViews::ofDropped)),
          View.byKeyspace(
              "types",
              """
              (keyspace_name text, type_name text, field_names frozen<list<text>>,
              field_types frozen<list<text>>, PRIMARY KEY (keyspace_name, type_name))""",
              keyspace -> keyspace.types().values().stream().map(SchemaViews::ofType)),
          View.empty(
              "views",
              "(keyspace_name text, view_name text, base_table_id uuid, base_table_name text,"
                  + " include_all_columns boolean, where_clause text, "
                  + OPTIONS
                  + ", PRIMARY KEY (keyspace_name, view_name))"),
          View.empty(
              "triggers",
              """
              (keyspace_name text, table_name text, trigger_name text,
              options frozen<map<text, text>>,
              PRIMARY KEY (keyspace_name, table_name, trigger_name))"""),
          View.empty(
              "functions",
              """
              (keyspace_name text, function_name text, argument_types frozen<list<text>>,
              argument_names frozen<list<text>>, body text, called_on_null_input boolean,
              language text, return_type text,
              PRIMARY KEY (keyspace_name, function_name, argument_types))"""),
          View.empty(
              "aggregates",
              """
              (keyspace_name text, aggregate_name text, argument_types frozen<list<text>>,
              final_func text, initcond text, return_type text, state_func text, state_type text,
              PRIMARY KEY (keyspace_name, aggregate_name, argument_types))"""));

  private SchemaViews() {}

  private static Map<String, Object> ofKeyspace(Keyspace keyspace) {
    Map<String, String> replication = new HashMap<>(keyspace.replication().options());
    replication.put("class", keyspace.replication().strategy());
    return Map.of("durable_writes", keyspace.durableWrites(), "replication", replication);
  }

  /** The column's type is not kept. Cassandra says blob for one dropped before version 3, too. */
  private static Map<String, Object> ofDropped(Map.Entry<String, Long> dropped) {
    long millisecond = dropped.getValue() / 1_000;
    return Map.of(
        "column_name",
        dropped.getKey(),
        "dropped_time",
        millisecond,
        "kind",
        "regular",
        "type",
        "blob");
  }

  private static Map<String, Object> ofType(UserType type) {
    return Map.of(
        "type_name", type.name(),
        "field_names", type.fieldNames(),
        "field_types", type.fieldTypes().stream().map(SchemaViews::nameOf).toList());
  }

  private static Map<String, Object> ofTable(CqlTable table) {
    TableOptions options = table.stored().options();
    Map<String, String> compression = new HashMap<>(CqlOptions.compression(options));
    if (compression.containsKey("class")) {
      compression.putIfAbsent("chunk_length_in_kb", "64");
    }
    Map<String, Object> row = new HashMap<>();
    Stream.of(
            Tuning.BLOOM_FILTER_FP_CHANCE,
            Tuning.MAX_INDEX_INTERVAL,
            Tuning.MEMTABLE_FLUSH_PERIOD_IN_MS,
            Tuning.MIN_INDEX_INTERVAL,
            Tuning.READ_REPAIR_CHANCE)
        .forEach(setting -> row.put(setting.key(), options.get(setting)));
    row.put("caching", options.get(Tuning.CACHING).asMap());
    row.put("comment", options.comment());
    row.put("compaction", CqlOptions.compaction(options));
    row.put("compression", compression);
    row.put("crc_check_chance", 1.0);
    row.put("dclocal_read_repair_chance", options.get(Tuning.LOCAL_READ_REPAIR_CHANCE));
    row.put("default_time_to_live", options.defaultTtl());
    row.put("extensions", Map.of());
    row.put("flags", flags(table));
    row.put("gc_grace_seconds", options.gcGraceSeconds());
    row.put("id", table.stored().id());
    row.put(
        "speculative_retry", options.get(Tuning.SPECULATIVE_RETRY).replaceAll("\\.0(?=\\D)", ""));
    return row;
  }

  private static List<String> flags(CqlTable table) {
    Table stored = table.stored();
    List<String> flags = new ArrayList<>();
    if (table.layout() == Layout.SUPER) {
      flags.add("super");
    } else if (stored.comparator() instanceof CompositeType) {
      flags.add("compound");
    }
    if (table.cellNames().isDense()) {
      flags.add("dense");
    }
    if (stored.isCounter()) {
      flags.add("counter");
    }
    return flags;
  }

  private static Stream<Map<String, Object>> ofColumns(CqlTable table) {
    Table stored = table.stored();
    List<Column> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      boolean isStatic = table.layout() == Layout.STATIC && !column.isPrimaryKey();
      columns.add(
          isStatic
              ? new Column(column.name(), column.id(), Role.STATIC, column.type(), 0)
              : column);
    }
    // Cassandra 3 lists more columns for a compact table than CQL shows, and drivers remove them.
    if (table.layout() == Layout.STATIC) {
      List<DataType> names = stored.nameTypes();
      for (int i = 0; i < names.size(); i++) {
        columns.add(hidden(table, "column" + (i + 1), Role.CLUSTERING, names.get(i), i));
      }
      columns.add(hidden(table, "value", Role.REGULAR, stored.valueType(), 0));
    } else if (table.layout() == Layout.SUPER) {
      List<DataType> entry = List.of(stored.cells().innerNameType(), stored.valueType());
      DataType subcolumns = new CollectionType(CollectionType.Kind.MAP, entry, false);
      columns.add(new Column("", Bytes.EMPTY, Role.REGULAR, subcolumns, 0));
    }
    Stream<Map<String, Object>> rows =
        columns.stream().map(column -> ofColumn(column, nameOf(column.type())));
    if (table.layout() == Layout.DENSE && columns.stream().allMatch(Column::isPrimaryKey)) {
      Column value = hidden(table, "value", Role.REGULAR, stored.valueType(), 0);
      return Stream.concat(rows, Stream.of(ofColumn(value, "empty")));
    }
    return rows;
  }

  private static Column hidden(CqlTable table, String wanted, Role role, DataType type, int at) {
    String name = wanted;
    for (int suffix = 1; table.findColumn(name).isPresent(); suffix++) {
      name = wanted + suffix;
    }
    return new Column(name, Bytes.ofUtf8(name), role, type, at);
  }

  private static Map<String, Object> ofColumn(Column column, String type) {
    String order = column.isDescending() ? "desc" : "asc";
    Role role = column.role() == Role.COMPACT_VALUE ? Role.REGULAR : column.role();
    return Map.of(
        "column_name",
        column.name(),
        "clustering_order",
        column.isClustering() ? order : "none",
        "column_name_bytes",
        column.id(),
        "kind",
        role.name().toLowerCase(Locale.ROOT),
        "position",
        column.isPrimaryKey() ? column.position() : -1,
        "type",
        type);
  }

  private static Stream<Map<String, Object>> ofIndexes(CqlTable table) {
    List<Map<String, Object>> rows = new ArrayList<>();
    String kind = table.layout() == Layout.CQL ? "COMPOSITES" : "KEYS";
    for (Index index : table.stored().indexes()) {
      for (Column column : table.columns()) {
        if (column.id().equals(index.column())) {
          Map<String, String> options = Map.of("target", target(index, column, table));
          rows.add(Map.of("index_name", index.name(), "kind", kind, "options", options));
        }
      }
    }
    return rows.stream();
  }

  private static String target(Index index, Column column, CqlTable table) {
    String name = CqlText.quoteName(column.name());
    if (column.collection().isEmpty()) {
      return name;
    }
    String part = column.isMultiCell() ? "values" : "full";
    if (column.isMultiCell()
        && IndexKind.MAP_KEYS.find(table, column).filter(index::equals).isPresent()) {
      part = "keys";
    } else if (column.isMultiCell()
        && IndexKind.MAP_ENTRIES.find(table, column).filter(index::equals).isPresent()) {
      part = "entries";
    }
    return part + "(" + name + ")";
  }

  /** Unlike a statement, these tables call every tuple frozen, and the old DateType a timestamp. */
  private static String nameOf(DataType type) {
    DataType base = type.unreversed();
    if (base instanceof CollectionType collection) {
      String name =
          collection.kind().name().toLowerCase(Locale.ROOT) + list(collection.parameters());
      return collection.frozen() ? "frozen<" + name + ">" : name;
    }
    if (base instanceof TupleType tuple) {
      return "frozen<tuple" + list(tuple.types()) + ">";
    }
    return CqlTypes.nameOf(base == ScalarType.DATE ? ScalarType.TIMESTAMP : base);
  }

  private static String list(List<DataType> types) {
    return types.stream().map(SchemaViews::nameOf).collect(joining(", ", "<", ">"));
  }
}
