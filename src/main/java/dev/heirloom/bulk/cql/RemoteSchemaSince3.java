package dev.heirloom.bulk.cql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.Storage;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.cql.CqlTypes;
import dev.heirloom.model.RequestException;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ReversedType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a keyspace from the {@code system_schema} tables of Cassandra 3. */
final class RemoteSchemaSince3 {
  private final CqlSession session;
  private final KsDef keyspace;
  private final Map<String, UserType> types = new LinkedHashMap<>();

  RemoteSchemaSince3(CqlSession session, KsDef keyspace) {
    this.session = session;
    this.keyspace = keyspace;
  }

  KeyspaceDefinition read() {
    readTypes();
    Map<String, List<SchemaRow>> columns = byTable("columns");
    Map<String, List<SchemaRow>> indexes = byTable("indexes");
    SortedMap<String, TableDefinition> tables = new TreeMap<>();
    for (SchemaRow row : select("tables")) {
      String name = row.text("table_name");
      List<String> flags = row.texts("flags");
      Storage storage = storage(flags);
      SortedMap<String, String> options = row.literals(KeyspaceDefinition.PLAIN_OPTIONS);
      options.putAll(
          row.literals(
              List.of(
                  "compaction", "compression", "crc_check_chance", "dclocal_read_repair_chance")));
      tables.put(
          name,
          new TableDefinition(
              keyspace.getName(),
              name,
              storage,
              columns(
                  columns.getOrDefault(name, List.of()),
                  storage == Storage.DECLARED && !flags.contains("super")),
              options,
              indexes.getOrDefault(name, List.of()).stream().map(this::index).toList()));
    }
    List<String> views = select("views").stream().map(row -> row.text("view_name")).toList();
    return new KeyspaceDefinition(keyspace, List.copyOf(types.values()), tables, views);
  }

  private static Storage storage(List<String> flags) {
    if (flags.contains("dense")) {
      return Storage.DENSE;
    }
    return flags.contains("compound") && !flags.contains("super") ? Storage.CQL : Storage.DECLARED;
  }

  private List<SchemaRow> select(String table) {
    return SchemaRow.select(session, "system_schema." + table, keyspace.getName());
  }

  private Map<String, List<SchemaRow>> byTable(String table) {
    return select(table).stream().collect(groupingBy(row -> row.text("table_name")));
  }

  /** Types name each other, in any order. Each round reads those whose parts are known. */
  private void readTypes() {
    List<SchemaRow> waiting = new ArrayList<>(select("types"));
    while (waiting.removeIf(this::readType)) {
      // The last round finds nothing left that it can read.
    }
  }

  private boolean readType(SchemaRow row) {
    try {
      List<DataType> fields =
          row.texts("field_types").stream().map(text -> CqlTypes.parse(text, types)).toList();
      String name = row.text("type_name");
      types.put(
          name, new UserType(keyspace.getName(), name, row.texts("field_names"), fields, true));
      return true;
    } catch (InvalidValueException | RequestException usesALaterType) {
      return false;
    }
  }

  /**
   * Leaves out the columns that Cassandra 3 adds to a family and hides from queries. It stores a
   * static family's declared columns as static ones, beside a hidden name and value.
   */
  private List<TableColumn> columns(List<SchemaRow> rows, boolean isStaticFamily) {
    Set<Role> hidden = isStaticFamily ? Set.of(Role.CLUSTERING, Role.REGULAR) : Set.of();
    return rows.stream()
        .filter(row -> !row.text("column_name").isEmpty() && !row.text("type").equals("empty"))
        .filter(row -> !hidden.contains(role(row)))
        .sorted(
            Comparator.comparing(RemoteSchemaSince3::role)
                .thenComparing(row -> row.number("position")))
        .map(
            row ->
                column(row, isStaticFamily && role(row) == Role.STATIC ? Role.REGULAR : role(row)))
        .toList();
  }

  private static Role role(SchemaRow column) {
    return Role.valueOf(column.text("kind").toUpperCase(Locale.ROOT));
  }

  private TableColumn column(SchemaRow row, Role role) {
    DataType type = CqlTypes.parse(row.text("type"), types);
    boolean isDescending = row.text("clustering_order").equals("desc");
    return new TableColumn(
        row.text("column_name"), role, isDescending ? new ReversedType(type) : type);
  }

  private String index(SchemaRow row) {
    Map<String, String> options = row.map("options");
    String target = requireNonNullElse(options.remove("target"), "");
    return CreateScript.index(
        keyspace.getName(), row.text("table_name"), row.text("index_name"), target, options);
  }
}
