package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.model.RequestException.misconfigured;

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
import dev.heirloom.type.ReversedType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds, drops, retypes and renames a table's columns. */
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
    return withValueColumns(stored, table.layout(), columns);
  }

  /** Declares columns outside the primary key, and makes room in the comparator for collections. */
  static Table withValueColumns(Table table, Layout layout, List<ColumnDefinition> added) {
    List<ColumnSpec> columns = new ArrayList<>(table.columns().values());
    if (columns.size() + added.size() > MOST_COLUMNS) {
      throw invalid("A table may have at most " + MOST_COLUMNS + " columns");
    }
    DataType comparator = table.comparator();
    DataType valueType = table.valueType();
    for (ColumnDefinition column : added) {
      check(column, table);
      ColumnSpec spec = toSpec(column, table, layout);
      columns.add(spec);
      if (CollectionType.isMultiCell(column.type())) {
        comparator = withCollection((CompositeType) comparator, spec.name(), column.type());
      }
      valueType = spec.role() == Role.COMPACT_VALUE ? spec.type() : valueType;
    }

    return table.withColumns(columns).withTypes(table.keyType(), comparator, valueType);
  }

  /** As in Cassandra 2.2, a column's indexes go with it. */
  static Table drop(CqlTable table, List<String> names, long now) {
    Table stored = table.stored();
    if (stored.layout() != Layout.CQL) {
      throw invalid("Cannot drop columns from a non-CQL3 table");
    }
    Map<Bytes, ColumnSpec> columns = new LinkedHashMap<>(stored.columns());
    List<Index> indexes = new ArrayList<>(stored.indexes());
    TableOptions options = stored.options();
    for (String name : names) {
      Column column = existing(name, table);
      if (column.isPrimaryKey()) {
        throw invalid("Cannot drop PRIMARY KEY part " + name);
      }
      indexes.removeIf(index -> index.column().equals(column.id()));
      columns.remove(column.id());
      options = options.withDroppedColumn(name, now);
    }
    return stored.withColumns(columns.values()).withIndexes(indexes).withOptions(options);
  }

  /** Changes a column's type as Cassandra 2.2 does: only so that no stored byte has to change. */
  static Table retype(CqlTable table, String name, DataType type) {
    Column column = existing(name, table);
    DataType directed = column.isDescending() ? new ReversedType(type.unreversed()) : type;
    if (column.isPrimaryKey()) {
      checkKeyType(name, type);
    }
    if (column.isClustering()
        ? !directed.keepsKeysOf(column.type())
        : !CqlTypes.isAssignable(column.type(), type)) {
      throw misconfigured(
          "Cannot change %s from type %s to type %s: types are %s."
              .formatted(
                  name,
                  CqlTypes.nameOf(column.type()),
                  CqlTypes.nameOf(type),
                  column.isClustering() ? "not order-compatible" : "incompatible"));
    }
    Table stored = table.stored();
    DataType key = stored.keyType();
    DataType comparator = stored.comparator();
    if (column.isMultiCell()) {
      comparator = withCollection((CompositeType) comparator, column.id(), type);
    }
    Map<Bytes, ColumnSpec> columns = new LinkedHashMap<>(stored.columns());
    columns.replace(column.id(), new ColumnSpec(column.id(), column.role(), directed));
    return stored
        .withColumns(columns.values())
        .withTypes(
            column.isPartitionKey() ? withComponent(key, column, type) : key,
            column.isClustering() ? withComponent(comparator, column, directed) : comparator,
            column.role() == Role.COMPACT_VALUE ? type : stored.valueType());
  }

  static void checkKeyType(String column, DataType type) {
    if (type.unreversed() == ScalarType.COUNTER || CqlTypes.hasDuration(type)) {
      throw invalid(
          "%s type is not supported for PRIMARY KEY part %s"
              .formatted(CqlTypes.hasDuration(type) ? "duration" : "counter", column));
    }
    if (CollectionType.isMultiCell(type)) {
      throw invalid(
          "Invalid non-frozen %s type for PRIMARY KEY component %s"
              .formatted(type instanceof UserType ? "user-defined" : "collection", column));
    }
  }

  /** A key's or a comparator's type with a new type for one column, which may be all of it. */
  private static DataType withComponent(DataType whole, Column column, DataType type) {
    if (whole.equals(column.type())) {
      return type;
    }
    List<DataType> parts = new ArrayList<>(whole.parts());
    parts.set(column.position(), type);
    return whole.withParts(parts);
  }

  /** Only names that no cell holds can change. A Thrift family's default names become declared. */
  static Table rename(CqlTable table, Map<String, String> newNames) {
    for (String name : newNames.keySet()) {
      Column column = table.column(name);
      if (!column.isPrimaryKey() && column.role() != Role.COMPACT_VALUE) {
        throw invalid("Cannot rename non PRIMARY KEY part " + name);
      }
      if (table.stored().indexes().stream().map(Index::column).anyMatch(column.id()::equals)) {
        throw invalid(
            "Cannot rename column " + name + " because it has dependent secondary indexes");
      }
    }
    Map<Bytes, ColumnSpec> columns = new LinkedHashMap<>();
    table.stored().columns(Role.REGULAR).forEach(spec -> columns.put(spec.name(), spec));
    Set<String> names = new HashSet<>();
    for (Column column : table.columns()) {
      String name = newNames.getOrDefault(column.name(), column.name());
      Bytes id = newNames.containsKey(column.name()) ? Bytes.ofUtf8(name) : column.id();
      ColumnSpec clash = columns.put(id, new ColumnSpec(id, column.role(), column.type()));
      if (!names.add(name) || (clash != null && column.role() != Role.REGULAR)) {
        throw invalid(
            "Cannot rename a column to " + name + "; another column of that name already exists");
      }
    }
    return table.stored().withColumns(columns.values());
  }

  private static Column existing(String name, CqlTable table) {
    String refusal = "Column " + name + " was not found in table " + table.stored().name();
    return table.findColumn(name).orElseThrow(() -> invalid(refusal));
  }

  private static void check(ColumnDefinition column, Table table) {
    boolean multiCell = CollectionType.isMultiCell(column.type());
    if (table.layout() != Layout.CQL && (multiCell || column.isStatic())) {
      throw invalid(
          multiCell
              ? "Non-frozen collections and UDTs are not supported with COMPACT STORAGE"
              : "Static columns are not supported in COMPACT STORAGE tables");
    }
    if (column.isStatic() && table.columns(Role.CLUSTERING).isEmpty()) {
      throw invalid(
          "Static columns are only useful (and thus allowed) if the table has at least one clustering column");
    }
  }

  /** A static family's cells are named in its comparator's type, which need not be text. */
  private static ColumnSpec toSpec(ColumnDefinition column, Table table, Layout layout) {
    DataType nameType = layout == Layout.STATIC ? table.comparator() : ScalarType.UTF8;
    Bytes id = nameType.parse(column.name());
    if (table.columns().containsKey(id)) {
      throw invalid("Column " + column.name() + " would be stored under the name of another");
    }
    Role role = layout == Layout.DENSE ? Role.COMPACT_VALUE : Role.REGULAR;
    return new ColumnSpec(id, column.isStatic() ? Role.STATIC : role, column.type());
  }

  /** A dropped collection stays in the comparator, since its deleted cells keep their order. */
  private static DataType withCollection(CompositeType comparator, Bytes name, DataType type) {
    List<DataType> types = new ArrayList<>(comparator.types());
    Map<Bytes, CollectionType> collections = new HashMap<>();
    if (types.get(types.size() - 1) instanceof ColumnToCollectionType existing) {
      collections.putAll(existing.collections());
      types.remove(types.size() - 1);
    }
    CollectionType cells = type instanceof CollectionType own ? own : UserType.FIELD_CELLS;
    CollectionType earlier = collections.put(name, cells);
    if (earlier != null && !CqlTypes.isAssignable(earlier, cells)) {
      throw invalid(
          "Cannot re-add previously dropped column '%s' of type %s, incompatible with previous type %s"
              .formatted(name.toUtf8(), CqlTypes.nameOf(type), CqlTypes.nameOf(earlier)));
    }
    types.add(new ColumnToCollectionType(collections));
    return new CompositeType(types);
  }
}
