package dev.heirloom.bulk.cql;

import static dev.heirloom.syntax.CqlText.quoteName;
import static java.util.stream.Collectors.groupingBy;

import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.Storage;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.model.CellLayout;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a keyspace from the {@code system.schema_*} tables of Cassandra 1.2 to 2.2. */
record RemoteSchemaBefore3(CqlSession session, KsDef keyspace) {
  private static final Map<String, Role> ROLES =
      Map.of(
          "partition_key",
          Role.PARTITION_KEY,
          "clustering_key",
          Role.CLUSTERING,
          "static",
          Role.STATIC);

  KeyspaceDefinition read() {
    Map<String, List<SchemaRow>> columns =
        select("columns").stream().collect(groupingBy(row -> row.text("columnfamily_name")));
    SortedMap<String, TableDefinition> tables = new TreeMap<>();
    for (SchemaRow row : select("columnfamilies")) {
      String name = row.text("columnfamily_name");
      tables.put(name, table(name, row, columns.getOrDefault(name, List.of())));
    }
    KsDef thrift = keyspace.deepCopy();
    thrift
        .getCf_defs()
        .removeIf(
            family ->
                tables.containsKey(family.getName())
                    && tables.get(family.getName()).storage() == Storage.CQL);
    return new KeyspaceDefinition(thrift, types(), tables, List.of());
  }

  private List<SchemaRow> select(String table) {
    return SchemaRow.select(session, "system.schema_" + table, keyspace.getName());
  }

  /** A type spells out those that it uses, so its own spelling is longer than theirs. */
  private List<UserType> types() {
    return typeRows().stream()
        .map(
            row ->
                new UserType(
                    keyspace.getName(),
                    row.text("type_name"),
                    row.texts("field_names"),
                    row.texts("field_types").stream().map(DataType::named).toList(),
                    true))
        .sorted(Comparator.comparingInt(type -> type.toString().length()))
        .toList();
  }

  private List<SchemaRow> typeRows() {
    try {
      return select("usertypes");
    } catch (HeirloomException e) {
      if (e.kind() == HeirloomException.Kind.INVALID_REQUEST) {
        return List.of(); // The release is older than user types, and than their table.
      }
      throw e;
    }
  }

  private TableDefinition table(String name, SchemaRow row, List<SchemaRow> columnRows) {
    boolean isFamily =
        keyspace.getCf_defs().stream().anyMatch(each -> each.getName().equals(name))
            && !isBareKey(row, columns(row, columnRows, Storage.CQL));
    boolean isDense =
        columnRows.isEmpty()
            || columnRows.stream().anyMatch(column -> column.text("type").equals("compact_value"));
    Storage storage = isFamily ? (isDense ? Storage.DENSE : Storage.DECLARED) : Storage.CQL;
    List<String> indexes =
        columnRows.stream()
            .filter(column -> column.has("index_type"))
            .map(column -> index(name, column))
            .toList();
    return new TableDefinition(
        keyspace.getName(),
        name,
        storage,
        columns(row, columnRows, storage),
        options(row),
        indexes);
  }

  /** Before 2.1, Thrift takes a CQL table that has only its primary key for a family. */
  private static boolean isBareKey(SchemaRow table, List<TableColumn> columns) {
    long clustering = columns.stream().filter(column -> column.role() == Role.CLUSTERING).count();
    return type(table, "comparator") instanceof CompositeType comparator
        && comparator.types().size() == clustering + 1
        && comparator.types().get((int) clustering) == ScalarType.UTF8
        && columns.stream().allMatch(TableColumn::isKey)
        && !columns.get(columns.size() - 1).hasDefaultName();
  }

  private static List<TableColumn> columns(
      SchemaRow table, List<SchemaRow> columnRows, Storage storage) {
    boolean listsKeys = columnRows.stream().anyMatch(column -> column.has("type"));
    List<TableColumn> columns = new ArrayList<>(listsKeys ? List.of() : aliased(table, storage));
    columnRows.stream()
        .filter(column -> !column.text("column_name").isEmpty())
        .sorted(
            Comparator.comparing(RemoteSchemaBefore3::role)
                .thenComparing(column -> column.number("component_index")))
        .forEach(column -> columns.add(column(column)));
    return columns;
  }

  private static Role role(SchemaRow column) {
    return ROLES.getOrDefault(column.text("type"), Role.REGULAR);
  }

  private static TableColumn column(SchemaRow row) {
    return new TableColumn(row.text("column_name"), role(row), type(row, "validator"));
  }

  /** Cassandra 1.2 names the keys, and a dense family's value, in the table's own row. */
  private static List<TableColumn> aliased(SchemaRow table, Storage storage) {
    List<TableColumn> columns = new ArrayList<>();
    List<String> keyNames = table.jsonList("key_aliases");
    List<DataType> keyTypes = CellLayout.componentsOf(type(table, "key_validator"));
    for (int i = 0; i < keyTypes.size(); i++) {
      String name = i < keyNames.size() ? keyNames.get(i) : i == 0 ? "key" : "key" + (i + 1);
      columns.add(new TableColumn(name, Role.PARTITION_KEY, keyTypes.get(i)));
    }
    List<String> names = table.jsonList("column_aliases");
    List<DataType> types = CellLayout.componentsOf(type(table, "comparator"));
    for (int i = 0; i < (storage == Storage.DENSE ? types.size() : names.size()); i++) {
      String name = i < names.size() ? names.get(i) : "column" + (i + 1);
      columns.add(new TableColumn(name, Role.CLUSTERING, types.get(i)));
    }
    String value = table.has("value_alias") ? table.text("value_alias") : "value";
    if (storage == Storage.DENSE && !value.isEmpty()) {
      columns.add(new TableColumn(value, Role.REGULAR, type(table, "default_validator")));
    }
    return columns;
  }

  private static DataType type(SchemaRow row, String column) {
    return CqlSession.typeOrBytes(row.text(column));
  }

  private static SortedMap<String, String> options(SchemaRow row) {
    SortedMap<String, String> options = row.literals(KeyspaceDefinition.PLAIN_OPTIONS);
    row.literals(List.of("local_read_repair_chance"))
        .forEach((name, chance) -> options.put("dc" + name, chance));
    if (!row.jsonMap("caching").isEmpty()) {
      options.put("caching", CqlText.quote(row.jsonMap("caching")));
    }
    Map<String, String> compaction = row.jsonMap("compaction_strategy_options");
    compaction.put("class", row.text("compaction_strategy_class"));
    options.put("compaction", CqlText.quote(compaction));
    Map<String, String> compression = row.jsonMap("compression_parameters");
    compression.putIfAbsent("sstable_compression", "");
    options.put("compression", CqlText.quote(compression));
    return options;
  }

  private String index(String table, SchemaRow column) {
    Map<String, String> options = column.jsonMap("index_options");
    String target = quoteName(column.text("column_name"));
    if (options.containsKey("index_keys")) {
      target = "keys(" + target + ")";
    } else if (options.containsKey("index_keys_and_values")) {
      target = "entries(" + target + ")";
    } else if (type(column, "validator").unreversed() instanceof CollectionType type
        && type.frozen()) {
      target = "full(" + target + ")";
    }
    return CreateScript.index(
        keyspace.getName(), table, column.text("index_name"), target, options);
  }
}
