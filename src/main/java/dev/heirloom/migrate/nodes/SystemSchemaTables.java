package dev.heirloom.migrate.nodes;

import static java.util.Objects.requireNonNullElse;

import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.model.CellLayout;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.CqlOptions;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Tuning;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.ColumnToCollectionType;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ReversedType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The schema of Cassandra 3, in the keyspace system_schema. It describes every table in CQL's
 * terms, from which the comparator of its cells is rebuilt.
 */
final class SystemSchemaTables implements SchemaTables {
  private static final String SYSTEM_SCHEMA = "system_schema";
  private static final Pattern INDEX_TARGET =
      Pattern.compile("(keys|entries|values|full)\\((.+)\\)");

  private final boolean hasUnfrozenTypes;
  private final List<SystemRow> keyspaces;
  private final List<SystemRow> tables;
  private final Map<TableName, List<SystemRow>> columns;
  private final Map<TableName, List<SystemRow>> droppedColumns;
  private final Map<TableName, List<SystemRow>> indexes;
  private final List<SystemRow> types;
  private final List<SystemRow> views;
  private final List<SystemRow> triggers;
  private final List<SystemRow> functions;

  SystemSchemaTables(List<NodeFolder> nodes, boolean hasUnfrozenTypes, Findings findings) {
    BiFunction<String, Integer, List<SystemRow>> read =
        (table, width) -> new SystemTable(SYSTEM_SCHEMA, table, width).read(nodes, findings);
    this.hasUnfrozenTypes = hasUnfrozenTypes;
    keyspaces = read.apply("keyspaces", 0);
    tables = read.apply("tables", 1);
    columns = SchemaTables.byTable(read.apply("columns", 2));
    droppedColumns = SchemaTables.byTable(read.apply("dropped_columns", 2));
    indexes = SchemaTables.byTable(read.apply("indexes", 2));
    types = read.apply("types", 1);
    views = read.apply("views", 1);
    triggers = read.apply("triggers", 2);
    // Read without their signatures, the overloads of a function make one row.
    functions = read.apply("functions", 1);
  }

  @Override
  public List<SystemRow> keyspaces() {
    return keyspaces;
  }

  @Override
  public List<SystemRow> tables() {
    return tables;
  }

  @Override
  public Replication replication(SystemRow keyspace) {
    Map<String, String> options = keyspace.textMap("replication");
    String strategy = requireNonNullElse(options.remove("class"), "");
    return Replication.requested(strategy, options);
  }

  @Override
  public List<SystemRow> types() {
    return types;
  }

  @Override
  public DataType parseType(String spelling, Keyspace keyspace) {
    return CqlParser.parseType(spelling, keyspace);
  }

  @Override
  public UUID idOf(SystemRow table) {
    return table
        .text("id", ScalarType.UUID)
        .map(UUID::fromString)
        .orElseThrow(() -> new InvalidValueException("its definition has no id"));
  }

  @Override
  public TableDraft draft(SystemRow table, Keyspace keyspace) {
    List<String> flags = table.texts("flags");
    Layout layout = layout(flags);
    List<SystemRow> rows = new ArrayList<>(columns.getOrDefault(table.tableName(), List.of()));
    rows.sort(Comparator.comparing(row -> row.integer("position").orElse(0)));
    List<ColumnSpec> declared = new ArrayList<>();
    DataType valueType = ScalarType.BYTES;
    DataType subcolumnType = ScalarType.BYTES;
    for (SystemRow row : rows) {
      if (row.lastName().isEmpty() && layout == Layout.SUPER) {
        CollectionType map = subcolumns(row, keyspace);
        subcolumnType = map.parameters().get(0);
        valueType = map.parameters().get(1);
      } else if (!row.required("type").equals("empty")) {
        declared.add(column(row, layout, flags.contains("dense"), keyspace));
      }
    }
    declared.sort(Comparator.comparing(ColumnSpec::role));
    valueType = typesOf(declared, Role.COMPACT_VALUE).stream().findAny().orElse(valueType);
    List<DataType> clustering = typesOf(declared, Role.CLUSTERING);
    DataType comparator =
        switch (layout) {
          case CQL -> cqlComparator(table.tableName(), declared);
          case SUPER ->
              CompositeType.of(
                  CellLayout.joined(clustering.stream().limit(1).toList()), subcolumnType);
          case DENSE, STATIC ->
              flags.contains("compound")
                  ? new CompositeType(clustering)
                  : CellLayout.joined(clustering);
        };
    TableDraft draft =
        new TableDraft(
            table,
            layout,
            CellLayout.joined(typesOf(declared, Role.PARTITION_KEY)),
            comparator,
            flags.contains("counter") ? ScalarType.COUNTER : valueType,
            declared);
    indexes
        .getOrDefault(table.tableName(), List.of())
        .forEach(row -> draft.addIndex(index(row, rows)));
    addSettings(table, draft);
    return draft;
  }

  @Override
  public List<String> unsupported(String keyspace) {
    return Stream.of(
            SchemaTables.named("view", views, keyspace),
            SchemaTables.named("trigger", triggers, keyspace),
            SchemaTables.named("function", functions, keyspace))
        .flatMap(names -> names)
        .toList();
  }

  private static Layout layout(List<String> flags) {
    if (flags.contains("super")) {
      return Layout.SUPER;
    }
    if (flags.contains("dense")) {
      return Layout.DENSE;
    }
    return flags.contains("compound") ? Layout.CQL : Layout.STATIC;
  }

  /**
   * A family's declared columns are static, and its one regular column holds all other values. A
   * super family's are regular, unless it is dense and so has none.
   */
  private ColumnSpec column(SystemRow row, Layout layout, boolean isDense, Keyspace keyspace) {
    boolean isValue = layout == Layout.STATIC || isDense;
    Role role =
        switch (row.required("kind")) {
          case "partition_key" -> Role.PARTITION_KEY;
          case "clustering" -> Role.CLUSTERING;
          case "static" -> layout == Layout.CQL ? Role.STATIC : Role.REGULAR;
          default -> isValue ? Role.COMPACT_VALUE : Role.REGULAR;
        };
    DataType type = parseType(row.required("type"), keyspace);
    boolean descends = row.text("clustering_order").orElse("").equalsIgnoreCase("desc");
    return new ColumnSpec(nameOf(row), role, descends ? new ReversedType(type) : type);
  }

  private static Bytes nameOf(SystemRow column) {
    return column.value("column_name_bytes").orElse(Bytes.ofUtf8(column.lastName()));
  }

  /** A super column's subcolumns are a map without a name, and the only one that has counters. */
  private CollectionType subcolumns(SystemRow row, Keyspace keyspace) {
    String spelling = row.required("type").replaceFirst(", ?counter>$", ", bigint>");
    if (parseType(spelling, keyspace) instanceof CollectionType map
        && map.kind() == CollectionType.Kind.MAP) {
      return map;
    }
    throw new InvalidValueException("its subcolumns are not a map");
  }

  private DataType cqlComparator(TableName table, List<ColumnSpec> declared) {
    Map<Bytes, CollectionType> collections = new HashMap<>();
    // A dropped user type is recorded as a tuple, and its cells can be skipped only if it is known
    // whether it was frozen. From 3.6 the header of a file says so when it was.
    for (SystemRow dropped : droppedColumns.getOrDefault(table, List.of())) {
      if (hasUnfrozenTypes && dropped.required("type").matches("(frozen<)?tuple<.*")) {
        collections.put(nameOf(dropped), UserType.FIELD_CELLS);
      }
    }
    for (ColumnSpec column : declared) {
      if (column.type() instanceof CollectionType collection && !collection.frozen()) {
        collections.put(column.name(), collection);
      } else if (column.type() instanceof UserType user && !user.frozen()) {
        collections.put(column.name(), UserType.FIELD_CELLS);
      }
    }
    List<DataType> parts = new ArrayList<>(typesOf(declared, Role.CLUSTERING));
    parts.add(ScalarType.UTF8);
    if (!collections.isEmpty()) {
      parts.add(new ColumnToCollectionType(collections));
    }
    return new CompositeType(parts);
  }

  private static TableDraft.IndexDraft index(SystemRow index, List<SystemRow> columns) {
    Map<String, String> options = index.textMap("options");
    String target = requireNonNullElse(options.remove("target"), "");
    Matcher call = INDEX_TARGET.matcher(target);
    if (call.matches()) {
      target = call.group(2);
      switch (call.group(1)) {
        case "keys" -> options.put("index_keys", "");
        case "entries" -> options.put("index_keys_and_values", "");
        default -> {}
      }
    }
    String name = target.startsWith("\"") ? CqlText.unquote(target) : target;
    return new TableDraft.IndexDraft(
        index.lastName(),
        columns.stream()
            .filter(column -> column.lastName().equals(name))
            .map(SystemSchemaTables::nameOf)
            .findAny()
            .orElse(Bytes.EMPTY),
        options,
        index.required("kind").equals("CUSTOM"));
  }

  private void addSettings(SystemRow table, TableDraft draft) {
    draft.tune(
        Tuning.LOCAL_READ_REPAIR_CHANCE,
        table.text("dclocal_read_repair_chance", ScalarType.DOUBLE));
    draft.tune(options -> options.with(Tuning.CACHING, table.textMap("caching")));
    draft.tune(options -> CqlOptions.withListedCompaction(options, table.textMap("compaction")));
    draft.tune(options -> CqlOptions.withCompression(options, table.textMap("compression")));
    for (SystemRow dropped : droppedColumns.getOrDefault(table.tableName(), List.of())) {
      dropped
          .text("dropped_time", ScalarType.LONG)
          .ifPresent(
              millis -> draft.dropColumn(dropped.lastName(), 1_000 * Long.parseLong(millis)));
    }
  }

  private static List<DataType> typesOf(List<ColumnSpec> columns, Role role) {
    return TableDraft.withRole(columns, role).stream().map(ColumnSpec::type).toList();
  }
}
