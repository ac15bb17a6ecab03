package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.SchemaChange.ColumnDefinition;
import dev.heirloom.cql.parse.SchemaChange.CreateTable;
import dev.heirloom.cql.parse.Select.Ordering;
import dev.heirloom.model.CellLayout;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ReversedType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Turns CREATE TABLE into a table of cells: the primary key becomes a row key and a comparator. */
public final class NewTable {
  private final CreateTable statement;
  private final Map<String, ColumnDefinition> unused = new LinkedHashMap<>();
  private final List<ColumnSpec> columns = new ArrayList<>();

  private NewTable(CreateTable statement) {
    this.statement = statement;
  }

  /** A table that uses no user types. */
  public static Table of(CreateTable statement) {
    return of(statement, statement.columns());
  }

  /** The table, given the statement's columns with their user types resolved. */
  static Table of(CreateTable statement, List<ColumnDefinition> definitions) {
    return OptionsReader.apply(statement.properties(), new NewTable(statement).build(definitions));
  }

  private Table build(List<ColumnDefinition> definitions) {
    for (ColumnDefinition column : definitions) {
      if (unused.put(column.name(), column) != null) {
        throw invalid("Multiple definition of identifier " + column.name());
      }
    }
    List<DataType> keyTypes = new ArrayList<>();
    for (String name : statement.primaryKey().partitionKey()) {
      keyTypes.add(takeKeyColumn(name, Role.PARTITION_KEY, false));
    }
    List<DataType> clustering = takeClustering();
    List<ColumnDefinition> values = List.copyOf(unused.values());
    boolean counters = values.stream().anyMatch(column -> column.type() == ScalarType.COUNTER);
    if (counters && values.stream().anyMatch(column -> column.type() != ScalarType.COUNTER)) {
      throw invalid("Cannot mix counter and non counter columns in the same table");
    }
    Layout layout = layout(clustering, values);
    Table keyOnly =
        new Table(
                UUID.randomUUID(),
                statement.keyspace(),
                statement.table().name(),
                layout,
                CellLayout.joined(keyTypes),
                comparator(layout, clustering),
                counters ? ScalarType.COUNTER : ScalarType.BYTES,
                Map.of(),
                List.of(),
                TableOptions.DEFAULTS)
            .withColumns(columns);
    return Alterations.withValueColumns(keyOnly, layout, values);
  }

  private List<DataType> takeClustering() {
    List<String> names = statement.primaryKey().clustering();
    List<Ordering> order = statement.clusteringOrder();
    List<String> ordered = order.stream().map(Ordering::column).toList();
    if (ordered.size() > names.size() || !ordered.equals(names.subList(0, ordered.size()))) {
      throw invalid(
          "CLUSTERING ORDER must name the clustering columns in their order: "
              + String.join(", ", names));
    }
    List<DataType> types = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      types.add(
          takeKeyColumn(
              names.get(i), Role.CLUSTERING, i < order.size() && order.get(i).descending()));
    }
    return types;
  }

  private DataType takeKeyColumn(String name, Role role, boolean descending) {
    ColumnDefinition column = unused.remove(name);
    if (column == null) {
      throw invalid("Unknown definition " + name + " referenced in PRIMARY KEY");
    }
    DataType type = column.type();
    if (column.isStatic()) {
      throw invalid("Static column " + name + " cannot be part of the PRIMARY KEY");
    }
    Alterations.checkKeyType(name, type);
    DataType directed = descending ? new ReversedType(type.unreversed()) : type;
    columns.add(new ColumnSpec(Bytes.ofUtf8(name), role, directed));
    return directed;
  }

  private Layout layout(List<DataType> clustering, List<ColumnDefinition> values) {
    if (!statement.compactStorage()) {
      return Layout.CQL;
    }
    if (clustering.isEmpty() && values.isEmpty()) {
      throw invalid("No definition found that is not part of the PRIMARY KEY");
    }
    if (!clustering.isEmpty() && values.size() > 1) {
      throw invalid(
          "COMPACT STORAGE with composite PRIMARY KEY allows no more than one column not part of the PRIMARY KEY");
    }
    return clustering.isEmpty() ? Layout.STATIC : Layout.DENSE;
  }

  /** Where cell names hold column names, those are text. */
  private static DataType comparator(Layout layout, List<DataType> clustering) {
    return switch (layout) {
      case STATIC -> ScalarType.UTF8;
      case DENSE, SUPER -> CellLayout.joined(clustering);
      case CQL ->
          new CompositeType(
              Stream.concat(clustering.stream(), Stream.of(ScalarType.UTF8)).toList());
    };
  }
}
