package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverValues.textAt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Schema;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ReversedType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads users' keyspaces and tables from one node's {@code system_schema}. */
record SchemaReader(ClusterSession cluster, @Nullable Node node) {
  /** The keyspaces, without their tables. */
  List<Keyspace> keyspaces() {
    return rowsOf("keyspaces").stream().map(SchemaReader::keyspace).toList();
  }

  List<StoredTable> tables() {
    List<Row> tables = rowsOf("tables");
    Map<List<String>, List<Row>> columns = byTable(rowsOf("columns"));
    Map<List<String>, List<Row>> indexes = byTable(rowsOf("indexes"));
    List<StoredTable> stored = new ArrayList<>();
    for (Row table : tables) {
      List<Row> itsColumns = columns.get(tableOf(table));
      // It has none if it was dropped between the queries.
      if (itsColumns != null) {
        stored.add(table(table, itsColumns, indexes.getOrDefault(tableOf(table), List.of())));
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

  private static StoredTable table(Row table, List<Row> columnRows, List<Row> indexRows) {
    List<StoredColumn> columns =
        columnRows.stream()
            .sorted(Comparator.comparingInt(row -> row.getInt("position")))
            .map(SchemaReader::column)
            .toList();
    Map<StoredColumn, String> indexes = new LinkedHashMap<>();
    for (Row index : indexRows) {
      String target = DriverValues.mapAt(index, "options").get("target");
      columns.stream()
          .filter(column -> isNamedBy(target, column))
          .forEach(column -> indexes.put(column, textAt(index, "index_name")));
    }
    return new StoredTable(
        requireNonNull(table.getUuid("id")),
        textAt(table, "keyspace_name"),
        textAt(table, "table_name"),
        requireNonNull(table.getSet("flags", String.class)),
        columns,
        indexes,
        TableSettings.read(table));
  }

  private static StoredColumn column(Row row) {
    Optional<DataType> known = DriverValues.typeNamed(textAt(row, "type"));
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
