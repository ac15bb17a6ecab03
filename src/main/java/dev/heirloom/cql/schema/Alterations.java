package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.SchemaChange.ColumnDefinition;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Index;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.ColumnToCollectionType;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Adds, drops and renames a table's columns. */
final class Alterations {
  private static final int MOST_COLUMNS = 4_096;

  private Alterations() {}

  static Table add(CqlTable table, List<ColumnDefinition> columns) {
    Table stored = table.stored();
    if (table.cellNames().isDense() || stored.layout() == Layout.SUPER) {
      throw invalid("Cannot add new column to a COMPACT STORAGE table");
    }
    Set<String> names = new HashSet<>();
    Set<String> dropped = stored.options().droppedColumns().keySet();
    for (ColumnDefinition column : columns) {
      if (table.findColumn(column.name()).isPresent() || !names.add(column.name())) {
        throw invalid(
            "Invalid column name %s because it conflicts with an existing column"
                .formatted(column.name()));
      }
      if (stored.isCounter() && dropped.contains(column.name())) {
        throw invalid("Cannot re-add previously dropped counter column " + column.name());
      }
    }
    return withValueColumns(stored, columns);
  }

  /** Declares columns outside the primary key, and makes room in the comparator for collections. */
  static Table withValueColumns(Table table, List<ColumnDefinition> added) {
    List<ColumnSpec> columns = new ArrayList<>(table.columns().values());
    if (columns.size() + added.size() > MOST_COLUMNS) {
      throw invalid("A table may have at most " + MOST_COLUMNS + " columns");
    }
    DataType comparator = table.comparator();
    DataType valueType = table.valueType();
    for (ColumnDefinition column : added) {
      check(column, table);
      ColumnSpec spec = toSpec(column, table);
      columns.add(spec);
      if (column.type() instanceof CollectionType collection && !collection.frozen()) {
        comparator = withCollection((CompositeType) comparator, spec.name(), collection);
      }
      valueType = spec.role() == Role.COMPACT_VALUE ? spec.type() : valueType;
    }
    // Types are stored by name, so one that is nested too deeply to read back must not get in.
    Stream.concat(Stream.of(table.keyType(), comparator), columns.stream().map(ColumnSpec::type))
        .forEach(type -> DataType.named(type.toString()));
    return table.withColumns(columns).withTypes(table.keyType(), comparator, valueType);
  }

  static Table drop(CqlTable table, List<String> names, long now) {
    Table stored = table.stored();
    if (stored.layout() != Layout.CQL) {
      throw invalid("Cannot drop columns from a non-CQL3 table");
    }
    Map<Bytes, ColumnSpec> columns = new LinkedHashMap<>(stored.columns());
    TableOptions options = stored.options();
    for (String name : names) {
      Column column = table.column(name);
      if (column.isPrimaryKey()) {
        throw invalid("Cannot drop PRIMARY KEY part " + name);
      }
      checkNotIndexed(column, stored, "drop");
      columns.remove(column.id());
      options = options.withDroppedColumn(name, now);
    }
    return stored.withColumns(columns.values()).withOptions(options);
  }

  /** Only names that no cell holds can change. A Thrift family's default names become declared. */
  static Table rename(CqlTable table, Map<String, String> newNames) {
    for (String name : newNames.keySet()) {
      Column column = table.column(name);
      if (!column.isPrimaryKey() && column.role() != Role.COMPACT_VALUE) {
        throw invalid("Cannot rename non PRIMARY KEY part " + name);
      }
      checkNotIndexed(column, table.stored(), "rename");
    }
    Map<Bytes, ColumnSpec> columns = new LinkedHashMap<>();
    table.stored().columns(Role.REGULAR).forEach(spec -> columns.put(spec.name(), spec));
    Set<String> names = new HashSet<>();
    for (Column column : table.columns()) {
      String name = newNames.getOrDefault(column.name(), column.name());
      Bytes id = newNames.containsKey(column.name()) ? Bytes.ofUtf8(name) : column.id();
      ColumnSpec clash = columns.put(id, new ColumnSpec(id, column.role(), column.type()));
      if (!names.add(name) || (clash != null && column.role() != Role.REGULAR)) {
        throw invalid("Cannot rename: another column is called " + name);
      }
    }
    return table.stored().withColumns(columns.values());
  }

  private static void check(ColumnDefinition column, Table table) {
    boolean multiCell = CollectionType.isMultiCell(column.type());
    if (table.layout() != Layout.CQL && (multiCell || column.isStatic())) {
      throw invalid(
          "Static columns and non-frozen collections are not supported with COMPACT STORAGE");
    }
    if (column.isStatic() && table.columns(Role.CLUSTERING).isEmpty()) {
      throw invalid("Static columns are only allowed if the table has a clustering column");
    }
    if ((column.type() == ScalarType.COUNTER) != table.isCounter()) {
      throw invalid("Cannot mix counter and non counter columns in the same table");
    }
  }

  /** A static family's cells are named in its comparator's type, which need not be text. */
  private static ColumnSpec toSpec(ColumnDefinition column, Table table) {
    DataType nameType = table.layout() == Layout.STATIC ? table.comparator() : ScalarType.UTF8;
    Bytes id = nameType.parse(column.name());
    if (table.columns().containsKey(id)) {
      throw invalid("Column " + column.name() + " would be stored under the name of another");
    }
    Role role = table.layout() == Layout.DENSE ? Role.COMPACT_VALUE : Role.REGULAR;
    return new ColumnSpec(id, column.isStatic() ? Role.STATIC : role, column.type());
  }

  /** A dropped collection stays in the comparator, since its deleted cells keep their order. */
  private static DataType withCollection(
      CompositeType comparator, Bytes name, CollectionType type) {
    List<DataType> types = new ArrayList<>(comparator.types());
    Map<Bytes, CollectionType> collections = new HashMap<>();
    if (types.get(types.size() - 1) instanceof ColumnToCollectionType existing) {
      collections.putAll(existing.collections());
      types.remove(types.size() - 1);
    }
    CollectionType earlier = collections.put(name, type);
    if (earlier != null && !earlier.equals(type)) {
      throw invalid(
          "Cannot re-add previously dropped column '%s' of type %s as another collection"
              .formatted(name.toUtf8(), CqlTypes.nameOf(earlier)));
    }
    types.add(new ColumnToCollectionType(collections));
    return new CompositeType(types);
  }

  private static void checkNotIndexed(Column column, Table table, String verb) {
    for (Index index : table.indexes()) {
      if (index.column().equals(column.id())) {
        throw invalid(
            "Cannot %s column %s, as index %s is on it".formatted(verb, column, index.name()));
      }
    }
  }
}
