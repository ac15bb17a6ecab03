package dev.heirloom.migrate.nodes;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.reflect.TypeToken;
import dev.heirloom.model.CellLayout;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Tuning;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ColumnToCollectionType;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schema of Cassandra 1.1 to 2.2, in the tables system.schema_*, or else that of 1.0. */
final class LegacySchemaTables implements SchemaTables {
  static final String NAME_BYTES = "column_name_bytes";

  private static final String SYSTEM = "system";

  private final List<SystemRow> keyspaces;
  private final List<SystemRow> tables;
  private final Map<TableName, List<SystemRow>> columns;
  private final List<SystemRow> types;
  private final List<SystemRow> triggers;
  private final List<SystemRow> functions;

  LegacySchemaTables(List<NodeFolder> nodes, Findings findings) {
    keyspaces =
        new SystemTable(SYSTEM, "schema_keyspaces", SystemTable.COMPACT).read(nodes, findings);
    tables = new SystemTable(SYSTEM, "schema_columnfamilies", 1).read(nodes, findings);
    List<SystemRow> allColumns = new SystemTable(SYSTEM, "schema_columns", 2).read(nodes, findings);
    if (keyspaces.isEmpty()) {
      AvroSchema older = new AvroSchema(nodes, findings);
      keyspaces.addAll(older.keyspaces);
      tables.addAll(older.tables);
      allColumns.addAll(older.columns);
    }
    columns = SchemaTables.byTable(allColumns);
    types = new SystemTable(SYSTEM, "schema_usertypes", 1).read(nodes, findings);
    triggers = new SystemTable(SYSTEM, "schema_triggers", 2).read(nodes, findings);
    // Read without their signatures, the overloads of a function make one row.
    functions = new SystemTable(SYSTEM, "schema_functions", 1).read(nodes, findings);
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
    return Replication.requested(
        keyspace.required("strategy_class"), jsonMap(keyspace, "strategy_options"));
  }

  @Override
  public List<SystemRow> types() {
    return types;
  }

  @Override
  public DataType parseType(String spelling, Keyspace keyspace) {
    return DataType.named(spelling);
  }

  /** Before 2.1 a table's id follows from its name. */
  @Override
  public UUID idOf(SystemRow table) {
    TableName name = table.tableName();
    return table
        .text("cf_id", ScalarType.UUID)
        .map(UUID::fromString)
        .orElse(UUID.nameUUIDFromBytes(Bytes.ofUtf8(name.keyspace() + name.table()).toArray()));
  }

  @Override
  public TableDraft draft(SystemRow table, Keyspace keyspace) {
    boolean isSuper = table.required("type").equals("Super");
    DataType outer = DataType.named(table.required("comparator"));
    DataType comparator = isSuper ? CompositeType.of(outer, type(table, "subcomparator")) : outer;
    DataType keyType = type(table, "key_validator");
    DataType valueType = type(table, "default_validator");
    List<SystemRow> rows = new ArrayList<>(columns.getOrDefault(table.tableName(), List.of()));
    rows.sort(Comparator.comparing(row -> row.integer("component_index").orElse(0)));
    List<ColumnSpec> listed = rows.stream().map(row -> column(row, comparator, isSuper)).toList();
    List<ColumnSpec> declared = withAliases(listed, table, keyType, comparator, valueType);
    Layout layout = isSuper ? Layout.SUPER : layout(table, comparator, declared, rows);
    if (layout == Layout.CQL) {
      declared.removeIf(column -> column.role() == Role.COMPACT_VALUE);
    }
    // A compact table that has only its primary key has a value column without a name.
    declared.removeIf(column -> column.name().isEmpty());
    TableDraft draft = new TableDraft(table, layout, keyType, comparator, valueType, declared);
    for (int i = 0; i < rows.size(); i++) {
      SystemRow row = rows.get(i);
      if (row.text("index_type").isPresent()) {
        draft.addIndex(
            new TableDraft.IndexDraft(
                row.text("index_name").orElse(null),
                listed.get(i).name(),
                jsonMap(row, "index_options"),
                row.required("index_type").equals("CUSTOM")));
      }
    }
    addSettings(table, draft);
    return draft;
  }

  @Override
  public List<String> unsupported(String keyspace) {
    return Stream.concat(
            SchemaTables.named("trigger", triggers, keyspace),
            SchemaTables.named("function", functions, keyspace))
        .toList();
  }

  /** The name of a column that holds values is in the text form of the comparator. */
  private static ColumnSpec column(SystemRow row, DataType comparator, boolean isSuper) {
    Role role =
        switch (row.text("type").orElse("regular")) {
          case "partition_key" -> Role.PARTITION_KEY;
          case "clustering_key" -> Role.CLUSTERING;
          case "compact_value" -> Role.COMPACT_VALUE;
          case "static" -> Role.STATIC;
          default -> Role.REGULAR;
        };
    DataType nameType = ScalarType.UTF8;
    if (role == Role.REGULAR && isSuper) {
      nameType = CellLayout.componentsOf(comparator).get(1);
    } else if (role == Role.REGULAR && !isInComposite(row, comparator)) {
      nameType = comparator;
    }
    Bytes name = row.value(NAME_BYTES).orElse(null);
    return new ColumnSpec(
        name == null ? nameType.parse(row.lastName()) : name, role, type(row, "validator"));
  }

  /** Whether a column's name is one part of its cells' names, as it is in a CQL table. */
  private static boolean isInComposite(SystemRow column, DataType comparator) {
    return comparator instanceof CompositeType && column.integer("component_index").isPresent();
  }

  /** Before 2.0 the table's own row names the columns of its key, and its value. */
  private static List<ColumnSpec> withAliases(
      List<ColumnSpec> listed,
      SystemRow table,
      DataType keyType,
      DataType comparator,
      DataType valueType) {
    List<String> keyAliases = jsonList(table, "key_aliases");
    if (keyAliases.isEmpty() && !(keyType instanceof CompositeType)) {
      keyAliases = table.text("key_alias").stream().toList();
    }
    List<ColumnSpec> all = new ArrayList<>();
    all.addAll(
        listedOrAliased(listed, Role.PARTITION_KEY, keyAliases, CellLayout.componentsOf(keyType)));
    all.addAll(
        listedOrAliased(
            listed,
            Role.CLUSTERING,
            jsonList(table, "column_aliases"),
            CellLayout.componentsOf(comparator)));
    List<String> valueAlias = List.of(table.text("value_alias").orElse("value"));
    all.addAll(listedOrAliased(listed, Role.COMPACT_VALUE, valueAlias, List.of(valueType)));
    listed.stream().filter(column -> column.role().namesCells()).forEach(all::add);
    return all;
  }

  private static List<ColumnSpec> listedOrAliased(
      List<ColumnSpec> listed, Role role, List<String> aliases, List<DataType> types) {
    List<ColumnSpec> found = TableDraft.withRole(listed, role);
    if (!found.isEmpty()) {
      return found;
    }
    return IntStream.range(0, Math.min(aliases.size(), types.size()))
        .mapToObj(i -> new ColumnSpec(Bytes.ofUtf8(aliases.get(i)), role, types.get(i)))
        .toList();
  }

  /** Only late releases record whether a table is dense, and they can be wrong about CQL tables. */
  private static Layout layout(
      SystemRow table, DataType comparator, List<ColumnSpec> declared, List<SystemRow> rows) {
    List<DataType> parts = CellLayout.componentsOf(comparator);
    DataType last = parts.get(parts.size() - 1);
    int clustering = TableDraft.withRole(declared, Role.CLUSTERING).size();
    boolean hasValues = declared.stream().anyMatch(column -> column.role().namesCells());
    boolean hasCqlColumns =
        rows.stream()
            .filter(row -> row.text("type").orElse("regular").matches("regular|static"))
            .anyMatch(row -> isInComposite(row, comparator));
    boolean isKeyOnly =
        comparator instanceof CompositeType
            && !hasValues
            && clustering == parts.size() - 1
            && last == ScalarType.UTF8;
    if (hasCqlColumns || last instanceof ColumnToCollectionType || isKeyOnly) {
      return Layout.CQL;
    }
    boolean isDense = table.flag("is_dense").orElse(!hasValues || clustering == parts.size());
    return isDense || !hasValues ? Layout.DENSE : Layout.STATIC;
  }

  private static void addSettings(SystemRow table, TableDraft draft) {
    draft.tune(
        Tuning.LOCAL_READ_REPAIR_CHANCE, table.text("local_read_repair_chance", ScalarType.DOUBLE));
    for (Tuning<?> setting :
        List.of(
            Tuning.CACHING,
            Tuning.COMPACTION_STRATEGY_CLASS,
            Tuning.COMPACTION_STRATEGY_OPTIONS,
            Tuning.COMPRESSION_PARAMETERS)) {
      draft.tune(setting, table.text(setting.key()));
    }
    table
        .elements("dropped_columns")
        .forEach(
            (name, time) -> {
              ScalarType.LONG.validate(time);
              draft.dropColumn(name.toUtf8(), time.isEmpty() ? 0 : time.getLong(0));
            });
  }

  private static DataType type(SystemRow row, String column) {
    return DataType.named(row.text(column).orElse("BytesType"));
  }

  private static Map<String, String> jsonMap(SystemRow row, String column) {
    Map<String, String> map = json(row, column, new TypeToken<Map<String, String>>() {});
    return map == null || map.containsValue(null) ? Map.of() : Map.copyOf(map);
  }

  /** The list ends at the first name that was never given. */
  private static List<String> jsonList(SystemRow row, String column) {
    List<String> list = json(row, column, new TypeToken<List<String>>() {});
    return list == null ? List.of() : list.stream().takeWhile(Objects::nonNull).toList();
  }

  private static <T> @Nullable T json(SystemRow row, String column, TypeToken<T> type) {
    try {
      return new Gson().fromJson(row.text(column).orElse("null"), type);
    } catch (JsonParseException e) {
      throw new InvalidValueException("its " + column + " is not the JSON that it should be");
    }
  }
}
