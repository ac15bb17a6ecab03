package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverValues.textAt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import dev.heirloom.gateway.StoredTable.StoredIndex;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Schema;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ReversedType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads users' keyspaces and tables from one node's {@code system_schema}. */
record SchemaReader(ClusterSession cluster, @Nullable Node node) {
  /** The keyspaces by name, with their user types and without their tables. */
  Map<String, Keyspace> keyspaces() {
    Map<String, Keyspace> keyspaces = new HashMap<>();
    rowsOf("keyspaces").stream()
        .map(SchemaReader::keyspace)
        .forEach(keyspace -> keyspaces.put(keyspace.name(), keyspace));
    // A type can be read only after those that it uses, and never if one is unknown to Heirloom.
    List<Row> types = new ArrayList<>(rowsOf("types"));
    for (boolean progress = true; progress; ) {
      progress = types.removeIf(type -> addType(type, keyspaces));
    }
    return keyspaces;
  }

  private static boolean addType(Row type, Map<String, Keyspace> keyspaces) {
    Keyspace keyspace = keyspaces.get(textAt(type, "keyspace_name"));
    if (keyspace == null) {
      return false;
    }
    List<String> names = requireNonNull(type.getList("field_names", String.class));
    List<DataType> fields =
        requireNonNull(type.getList("field_types", String.class)).stream()
            .flatMap(spelling -> DriverValues.typeNamed(spelling, keyspace).stream())
            .toList();
    if (fields.size() < names.size()) {
      return false;
    }
    keyspaces.put(
        keyspace.name(),
        keyspace.withType(
            new UserType(keyspace.name(), textAt(type, "type_name"), names, fields, true)));
    return true;
  }

  /** The class of each table's and view's compaction strategy, whether or not Heirloom knows it. */
  List<ClusterSurvey.Compaction> compactions() {
    List<ClusterSurvey.Compaction> compactions = new ArrayList<>();
    rowsOf("tables").forEach(row -> compactions.add(compaction("TABLE", row, "table_name")));
    rowsOf("views")
        .forEach(row -> compactions.add(compaction("MATERIALIZED VIEW", row, "view_name")));
    return compactions;
  }

  private static ClusterSurvey.Compaction compaction(String kind, Row row, String nameColumn) {
    return new ClusterSurvey.Compaction(
        kind,
        textAt(row, "keyspace_name"),
        textAt(row, nameColumn),
        requireNonNull(DriverValues.mapAt(row, "compaction").get("class")));
  }

  List<StoredTable> tables(Map<String, Keyspace> keyspaces) {
    List<Row> tables = rowsOf("tables");
    Map<List<String>, List<Row>> columns = byTable(rowsOf("columns"));
    Map<List<String>, List<Row>> indexes = byTable(rowsOf("indexes"));
    List<StoredTable> stored = new ArrayList<>();
    for (Row table : tables) {
      List<Row> itsColumns = columns.get(tableOf(table));
      Keyspace keyspace = keyspaces.get(textAt(table, "keyspace_name"));
      // It lacks one of them if it was dropped or created between the queries.
      if (itsColumns != null && keyspace != null) {
        stored.add(
            table(keyspace, table, itsColumns, indexes.getOrDefault(tableOf(table), List.of())));
      }
    }
    return stored;
  }

  private List<Row> rowsOf(String schemaTable) {
    SimpleStatement select =
        SimpleStatement.newInstance("SELECT * FROM system_schema." + schemaTable).setNode(node);
    return cluster.query(select).toList().stream()
        .filter(row -> !Schema.isCassandrasOwn(textAt(row, "keyspace_name")))
        .toList();
  }

  private static Keyspace keyspace(Row row) {
    Map<String, String> options = new HashMap<>(DriverValues.mapAt(row, "replication"));
    String strategy = requireNonNull(options.remove("class"));
    return new Keyspace(
        textAt(row, "keyspace_name"),
        new Replication(strategy, options),
        row.getBoolean("durable_writes"),
        Map.of());
  }

  private static StoredTable table(
      Keyspace keyspace, Row table, List<Row> columnRows, List<Row> indexRows) {
    List<StoredColumn> columns =
        columnRows.stream()
            .sorted(Comparator.comparingInt(row -> row.getInt("position")))
            .map(row -> column(keyspace, row))
            .toList();
    Map<StoredColumn, StoredIndex> indexes = new LinkedHashMap<>();
    for (Row index : indexRows) {
      String target = DriverValues.mapAt(index, "options").get("target");
      StoredIndex found =
          new StoredIndex(textAt(index, "index_name"), textAt(index, "kind").equals("KEYS"));
      columns.stream()
          .filter(column -> isNamedBy(target, column))
          .forEach(column -> indexes.put(column, found));
    }
    Set<String> flags = requireNonNull(table.getSet("flags", String.class));
    List<StoredColumn> own = columns.stream().filter(column -> !isCopy(column)).toList();
    return new StoredTable(
        requireNonNull(table.getUuid("id")),
        textAt(table, "keyspace_name"),
        textAt(table, "table_name"),
        flags,
        flags.contains("super") ? superColumnsAsShown(own, flags.contains("dense")) : own,
        columns.stream().filter(SchemaReader::isCopy).toList(),
        indexes,
        TableSettings.read(table));
  }

  private static boolean isCopy(StoredColumn column) {
    return column.role() == Role.STATIC && column.shownName().startsWith(StoredTable.COPY_PREFIX);
  }

  /**
   * Unless a super family declares subcolumns, 3.11 shows its nameless map as two columns. The
   * schema lacks those two if an early 3.x wrote it.
   */
  private static List<StoredColumn> superColumnsAsShown(
      List<StoredColumn> columns, boolean isDense) {
    List<StoredColumn> regular =
        columns.stream().filter(column -> column.role() == Role.REGULAR).toList();
    List<StoredColumn> shown = new ArrayList<>(columns);
    if (regular.size() == 1 && regular.get(0).type() instanceof CollectionType map) {
      if (columns.stream().filter(column -> column.role() == Role.CLUSTERING).count() == 1) {
        shown.add(StoredColumn.named("column2", Role.CLUSTERING, map.parameters().get(0)));
      }
      shown.add(StoredColumn.named("value", Role.REGULAR, map.parameters().get(1)));
    } else if (!isDense) {
      return columns;
    }
    shown.removeIf(column -> column.name().isEmpty());
    return shown;
  }

  private static StoredColumn column(Keyspace keyspace, Row row) {
    Optional<DataType> known = DriverValues.typeNamed(textAt(row, "type"), keyspace);
    DataType type = known.orElse(ScalarType.BYTES);
    return new StoredColumn(
        Bytes.wrap(requireNonNull(row.getByteBuffer("column_name_bytes"))),
        textAt(row, "column_name"),
        Role.valueOf(textAt(row, "kind").toUpperCase(Locale.ROOT)),
        textAt(row, "clustering_order").equals("desc") ? new ReversedType(type) : type,
        known.isPresent() && !CollectionType.isMultiCell(type));
  }

  private static boolean isNamedBy(@Nullable String target, StoredColumn column) {
    return column.shownName().equals(target)
        || CqlBuilder.identifier(column.shownName()).equals(target);
  }

  private static Map<List<String>, List<Row>> byTable(List<Row> rows) {
    return rows.stream().collect(groupingBy(SchemaReader::tableOf));
  }

  private static List<String> tableOf(Row row) {
    return List.of(textAt(row, "keyspace_name"), textAt(row, "table_name"));
  }
}
