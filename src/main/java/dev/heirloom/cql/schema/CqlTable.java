package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Comparator.comparing;

import dev.heirloom.model.CellLayout;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.syntax.Texts;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table's columns as CQL names them. What a Thrift family leaves undeclared is called {@code key,
 * key2...}, {@code column1, column2...} and {@code value}.
 */
public final class CqlTable {
  private final Table stored;
  private final Layout layout;
  private final Map<String, Column> byName = new HashMap<>();
  private final List<Column> partitionKey;
  private final List<Column> clustering;
  private final List<Column> values;
  private final CellNames cellNames;

  /**
   * As in Cassandra 2.2, a standard family is static while it declares a column, and otherwise
   * dense, whatever it was when it was created.
   */
  public CqlTable(Table stored) {
    this(
        stored,
        switch (stored.layout()) {
          case DENSE, STATIC ->
              stored.columns(Role.REGULAR).isEmpty() ? Layout.DENSE : Layout.STATIC;
          case SUPER, CQL -> stored.layout();
        });
  }

  private CqlTable(Table stored, Layout layout) {
    this.stored = stored;
    this.layout = layout;
    boolean dense =
        layout == Layout.DENSE
            || (layout == Layout.SUPER && stored.columns(Role.REGULAR).isEmpty());
    List<Column> declared = dense ? List.of() : declaredValues();
    partitionKey =
        keyColumns(
            Role.PARTITION_KEY,
            components(stored.keyType(), Role.PARTITION_KEY),
            position -> position == 0 ? "key" : "key" + (position + 1));
    clustering =
        keyColumns(Role.CLUSTERING, clusteringTypes(dense), position -> "column" + (position + 1));
    values = dense ? compactValue() : declared;
    cellNames = new CellNames(stored, layout, dense, clustering, values);
  }

  public Table stored() {
    return stored;
  }

  /** How CQL reads its cells, which for a standard family may not be the stored layout. */
  public Layout layout() {
    return layout;
  }

  /**
   * The same family as a row for each cell, if it was created so and declared columns only later.
   * That is how Cassandra 3.11 goes on showing it.
   */
  public Optional<CqlTable> asCreated() {
    return stored.layout() == Layout.DENSE && layout != Layout.DENSE
        ? Optional.of(new CqlTable(stored, Layout.DENSE))
        : Optional.empty();
  }

  public CellNames cellNames() {
    return cellNames;
  }

  public List<Column> partitionKey() {
    return partitionKey;
  }

  public List<Column> clustering() {
    return clustering;
  }

  /** The columns outside the primary key. */
  public List<Column> values() {
    return values;
  }

  public List<Column> primaryKey() {
    return Stream.concat(partitionKey.stream(), clustering.stream()).toList();
  }

  /** In the order of {@code SELECT *}: the primary key, then static and other columns by name. */
  public List<Column> columns() {
    return Stream.concat(primaryKey().stream(), values.stream()).toList();
  }

  public Optional<Column> findColumn(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  public Column column(String name) {
    return findColumn(name).orElseThrow(() -> invalid("Undefined column name " + name));
  }

  /** The stored row's key for these values of the partition key's columns. */
  public Bytes key(List<Bytes> parts) {
    return hasCompositeKey() ? Composite.of(parts).encode() : parts.get(0);
  }

  /** The reverse of {@link #key}. Thrift may have stored fewer parts than there are columns. */
  List<Bytes> keyParts(Bytes key) {
    if (!hasCompositeKey()) {
      return List.of(key);
    }
    if (!stored.keyType().accepts(key)) {
      throw invalid(
          "Row key %s of %s does not fit the key's type, which was changed after it was written"
              .formatted(Texts.shorten(key.toString(), 80), stored));
    }
    return Composite.decode(key).components();
  }

  private boolean hasCompositeKey() {
    return !stored.keyType().equals(partitionKey.get(0).type());
  }

  private List<DataType> clusteringTypes(boolean dense) {
    return switch (layout) {
      case DENSE -> components(stored.comparator(), Role.CLUSTERING);
      case STATIC -> List.of();
      case SUPER -> stored.nameTypes().subList(0, dense ? 2 : 1);
      case CQL -> stored.nameTypes().subList(0, stored.cells().clusteringWidth());
    };
  }

  /** A composite is a column for each component, unless one column was declared to hold it all. */
  private List<DataType> components(DataType type, Role role) {
    boolean whole = stored.columns(role).stream().anyMatch(spec -> spec.type().equals(type));
    return whole ? List.of(type) : CellLayout.componentsOf(type);
  }

  private List<Column> declaredValues() {
    List<ColumnSpec> specs = new ArrayList<>(stored.columns(Role.STATIC));
    specs.addAll(stored.columns(Role.REGULAR));
    specs.sort(
        comparing((ColumnSpec spec) -> spec.role() != Role.STATIC).thenComparing(ColumnSpec::name));
    DataType nameType =
        switch (layout) {
          case SUPER -> stored.nameTypes().get(1);
          case CQL -> ScalarType.UTF8;
          case DENSE, STATIC -> stored.comparator();
        };
    List<Column> columns = new ArrayList<>();
    for (ColumnSpec spec : specs) {
      Bytes id = spec.name();
      columns.add(
          add(new Column(nameType.format(id), id, spec.role(), spec.type(), columns.size())));
    }
    return columns;
  }

  private List<Column> keyColumns(
      Role role, List<DataType> types, Function<Integer, String> defaultName) {
    List<ColumnSpec> declared = stored.columns(role);
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      String name = i < declared.size() ? declared.get(i).name().toUtf8() : defaultName.apply(i);
      columns.add(addUnique(name, role, types.get(i), i));
    }
    return columns;
  }

  /** A compact table that declares only its primary key has no column for its cells' values. */
  private List<Column> compactValue() {
    List<ColumnSpec> declared = stored.columns(Role.COMPACT_VALUE);
    if (declared.isEmpty() && !stored.columns(Role.CLUSTERING).isEmpty()) {
      return List.of();
    }
    String name = declared.isEmpty() ? "value" : declared.get(0).name().toUtf8();
    return List.of(addUnique(name, Role.COMPACT_VALUE, stored.valueType(), 0));
  }

  /** A family may have declared a column called "key"; its row key is then "key1". */
  private Column addUnique(String wanted, Role role, DataType type, int position) {
    String name = wanted;
    for (int suffix = 1; byName.containsKey(name); suffix++) {
      name = wanted + suffix;
    }
    return add(new Column(name, Bytes.ofUtf8(name), role, type, position));
  }

  private Column add(Column column) {
    byName.put(column.name(), column);
    return column;
  }
}
