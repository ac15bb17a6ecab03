package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverErrors.unsupported;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.Composite;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a column family's cells are in its Cassandra table. The row's key is the partition key, a
 * cell's name is the clustering, and its value is the one regular column. An upgraded family may
 * also have declared columns, each of which is a static column.
 */
final class FamilyMapping {
  private static final CollectionType BLOBS =
      new CollectionType(CollectionType.Kind.LIST, List.of(ScalarType.BYTES), true);

  private final DefinitionComment definition;
  private final Table table;
  private final StoredTable stored;
  private final List<StoredColumn> key;
  private final List<StoredColumn> clustering;
  private final StoredColumn value;
  private final List<StoredColumn> declared;
  private final Map<Bytes, StoredColumn> copies;
  private final SliceCutter cutter;
  private final RowWeight weight;

  FamilyMapping(DefinitionComment definition, StoredTable stored, RowWeight weight) {
    this.definition = definition;
    this.table = definition.table();
    this.stored = stored;
    this.weight = weight;
    key = stored.columns(Role.PARTITION_KEY);
    clustering = stored.columns(Role.CLUSTERING);
    value = stored.columns(Role.REGULAR).get(0);
    // A dense family that gained declared columns later keeps its cells where they were.
    declared =
        stored.columns(Role.STATIC).stream()
            .filter(column -> !stored.isDense())
            .sorted(Comparator.comparing(StoredColumn::name, table.comparator()))
            .toList();
    copies = new TreeMap<>(table.comparator());
    definition
        .indexCopies()
        .forEach(
            (name, copy) ->
                stored.copyColumns().stream()
                    .filter(column -> column.shownName().equals(copy))
                    .forEach(column -> copies.put(name, column)));
    cutter =
        new SliceCutter(
            clustering.stream().map(StoredColumn::type).toList(),
            stored.splitsNames(),
            table.layout() != Layout.SUPER);
  }

  static String list(List<StoredColumn> columns) {
    return columns.stream().map(StoredColumn::cql).collect(joining(", "));
  }

  DefinitionComment definition() {
    return definition;
  }

  Table table() {
    return table;
  }

  StoredTable stored() {
    return stored;
  }

  /** While compact storage is being dropped, some nodes may still have it. */
  CqlBuilder.View view() {
    return definition.isOpening() ? CqlBuilder.View.NON_COMPACT : stored.view();
  }

  RowWeight weight() {
    return weight;
  }

  List<StoredColumn> key() {
    return key;
  }

  List<StoredColumn> clustering() {
    return clustering;
  }

  StoredColumn value() {
    return value;
  }

  /** The static columns whose names lie in any of the slices, in the comparator's order. */
  List<StoredColumn> declaredIn(List<Slice> slices) {
    return declared.stream()
        .filter(
            column ->
                slices.stream()
                    .anyMatch(slice -> slice.contains(column.name(), table.comparator())))
        .toList();
  }

  Optional<StoredColumn> declared(Bytes name) {
    return declared.isEmpty()
        ? Optional.empty()
        : declaredIn(List.of(Slice.only(name))).stream().findAny();
  }

  /** The static columns that hold copies of indexed cells, by those cells' names. */
  Map<Bytes, StoredColumn> copies() {
    return copies;
  }

  /** The column through whose index rows can be found by this cell, if there is one to use now. */
  Optional<StoredColumn> indexedColumn(Bytes name) {
    // A copy is complete only once the definition has its index.
    boolean isCopied =
        copies.containsKey(name)
            && table.indexes().stream()
                .anyMatch(index -> table.comparator().compare(index.column(), name) == 0);
    return Optional.ofNullable(isCopied ? copies.get(name) : columnOf(name))
        .filter(column -> stored.indexes().containsKey(column) && !definition.isOpening());
  }

  /** The column that holds the value of the cell with this name. */
  StoredColumn columnOf(Bytes name) {
    return declared(name).orElse(value);
  }

  List<ClusteringRange> spansOf(List<Slice> slices) {
    return cutter.cut(slices);
  }

  List<ClusteringRange> spansOf(Change.DeleteSlice deletion) {
    return cutter.cut(deletion);
  }

  /** A name's value for each clustering column that it reaches. */
  List<Bytes> split(Bytes name) {
    return cutter.split(name).components();
  }

  /** Picks out a row. */
  CqlBuilder where(Bytes rowKey) {
    Composite parts = key.size() == 1 ? Composite.of(rowKey) : Composite.decode(rowKey);
    if (parts.components().size() != key.size()
        || !parts.equals(Composite.of(parts.components()))) {
      throw unsupported(table, "CQL needs all %d components of a row's key".formatted(key.size()));
    }
    CqlBuilder where = new CqlBuilder("");
    for (int i = 0; i < key.size(); i++) {
      where.add(
          (i == 0 ? " WHERE " : " AND ") + key.get(i).cql() + " = ?", parts.components().get(i));
    }
    return where;
  }

  /** Picks out the place of one cell, in {@link #columnOf} its name. */
  CqlBuilder where(Bytes rowKey, Bytes name) {
    return declared(name).isPresent() ? where(rowKey) : where(rowKey).add(named(name));
  }

  /** Picks out the undeclared cells of a span; for a short name, also those that extend it. */
  CqlBuilder where(Bytes rowKey, ClusteringRange span) {
    CqlBuilder where = where(rowKey).add(startingWith(span.prefix()));
    StoredColumn next = clustering.get(span.prefix().size());
    if (span instanceof ClusteringRange.Names names) {
      return names.lasts().size() == 1
          ? where.add(" AND " + next.cql() + " = ?", names.lasts().get(0))
          : where.add(" AND " + next.cql() + " IN ?", BLOBS.encode(names.lasts()));
    }
    if (span instanceof ClusteringRange.Range range) {
      addBound(where, next, next.isDescending() ? " <" : " >", range.lower());
      addBound(where, next, next.isDescending() ? " >" : " <", range.upper());
    }
    return where;
  }

  /** Further restrictions, to the undeclared cell of this name. */
  CqlBuilder named(Bytes name) {
    return startingWith(split(name));
  }

  /** Reads a key from a result that starts with the {@link #key} columns. */
  Bytes keyIn(Row row) {
    return join(row, key.size(), key.size() > 1);
  }

  /** Reads a name from a result that starts with the {@link #clustering} columns. */
  Bytes nameIn(Row row) {
    return join(row, clustering.size(), cutter.splitsNames());
  }

  private CqlBuilder startingWith(List<Bytes> prefix) {
    CqlBuilder restrictions = new CqlBuilder("");
    for (int i = 0; i < prefix.size(); i++) {
      restrictions.add(" AND " + clustering.get(i).cql() + " = ?", prefix.get(i));
    }
    return restrictions;
  }

  private static void addBound(
      CqlBuilder where,
      StoredColumn column,
      String operator,
      ClusteringRange.@Nullable Bound bound) {
    if (bound != null) {
      where.add(
          " AND " + column.cql() + operator + (bound.inclusive() ? "= ?" : " ?"), bound.value());
    }
  }

  /** A short name ends in nulls, and the row that carries only static columns is all nulls. */
  private static Bytes join(Row row, int columns, boolean composite) {
    List<Bytes> parts = new ArrayList<>(columns);
    for (int i = 0; i < columns; i++) {
      Bytes part = DriverValues.bytesAt(row, i);
      if (part != null) {
        parts.add(part);
      }
    }
    return composite || parts.isEmpty() ? Composite.of(parts).encode() : parts.get(0);
  }
}
