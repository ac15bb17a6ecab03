package dev.heirloom.model;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A column family or a CQL table: both are rows of sorted cells.
 *
 * @param id kept through changes, and new if the table is dropped and created again
 * @param comparator orders whole cell names, so a super family's is a composite of two types
 * @param valueType validates the cells that no declared column does
 * @param columns by name, with those of the primary key in their order. A Thrift family need not
 *     declare its key, clustering and value columns: CQL then calls them key, column1 and value.
 */
public record Table(
    UUID id,
    String keyspace,
    String name,
    Layout layout,
    DataType keyType,
    DataType comparator,
    DataType valueType,
    Map<Bytes, ColumnSpec> columns,
    List<Index> indexes,
    TableOptions options) {

  public Table {
    columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
    indexes = List.copyOf(indexes);
  }

  /** A new family with undeclared names, raw keys and default options. */
  public static Table dense(String keyspace, String name, DataType comparator, DataType valueType) {
    return new Table(
        UUID.randomUUID(),
        keyspace,
        name,
        Layout.DENSE,
        ScalarType.BYTES,
        comparator,
        valueType,
        Map.of(),
        List.of(),
        TableOptions.DEFAULTS);
  }

  public boolean isCounter() {
    return valueType == ScalarType.COUNTER;
  }

  public List<ColumnSpec> columns(ColumnSpec.Role role) {
    return columns.values().stream().filter(column -> column.role() == role).toList();
  }

  /** The declared column, regular or static, that a valid cell name belongs to. */
  public Optional<ColumnSpec> columnOf(Bytes cellName) {
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    return Optional.ofNullable(columns.get(cells().columnNameIn(cellName)))
        .filter(column -> column.role().namesCells());
  }

  public CellLayout cells() {
    return new CellLayout(layout, comparator);
  }

  /** The type of the value under a valid cell name. */
  public DataType validatorOf(Bytes cellName) {
    return columnOf(cellName).map(column -> column.type().cellValueType()).orElse(valueType);
  }

  /** The comparator's components, or the comparator alone if it is not a composite. */
  public List<DataType> nameTypes() {
    return cells().nameTypes();
  }

  /** The same definition, for a table of another id or name. */
  public Table withIdentity(UUID newId, String newKeyspace, String newName) {
    return new Table(
        newId,
        newKeyspace,
        newName,
        layout,
        keyType,
        comparator,
        valueType,
        columns,
        indexes,
        options);
  }

  public Table withColumns(Collection<ColumnSpec> declared) {
    Map<Bytes, ColumnSpec> byName = new LinkedHashMap<>();
    declared.forEach(column -> byName.put(column.name(), column));
    return new Table(
        id, keyspace, name, layout, keyType, comparator, valueType, byName, indexes, options);
  }

  public Table withIndexes(List<Index> newIndexes) {
    return new Table(
        id, keyspace, name, layout, keyType, comparator, valueType, columns, newIndexes, options);
  }

  public Table withOptions(TableOptions newOptions) {
    return new Table(
        id, keyspace, name, layout, keyType, comparator, valueType, columns, indexes, newOptions);
  }

  /** The types of its key, its names, its values and each declared column. */
  public List<DataType> allTypes() {
    return Stream.concat(
            Stream.of(keyType, comparator, valueType),
            columns.values().stream().map(ColumnSpec::type))
        .toList();
  }

  /** Changes each of {@link #allTypes}. */
  Table mapTypes(UnaryOperator<DataType> change) {
    List<ColumnSpec> changed = new ArrayList<>();
    for (ColumnSpec column : columns.values()) {
      changed.add(new ColumnSpec(column.name(), column.role(), change.apply(column.type())));
    }
    return withTypes(change.apply(keyType), change.apply(comparator), change.apply(valueType))
        .withColumns(changed);
  }

  /** A new comparator must keep the ordered key of every name that the old one accepted. */
  public Table withTypes(DataType newKeyType, DataType newComparator, DataType newValueType) {
    return new Table(
        id,
        keyspace,
        name,
        layout,
        newKeyType,
        newComparator,
        newValueType,
        columns,
        indexes,
        options);
  }

  @Override
  public String toString() {
    return keyspace + "." + name;
  }
}
