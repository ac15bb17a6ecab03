package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverErrors.unsupported;

import dev.heirloom.gateway.StoredTable.StoredIndex;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Index;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The steps that create and alter a family's table. A new family is a plain table {@code (key,
 * column1, value)}, with a {@code column2} if it is super. Keys and values are blobs, since Thrift
 * may change their validators and CQL may not. The comment is written last, so that a change that
 * fails halfway describes nothing that is missing.
 */
record FamilyStatements(SchemaEditor editor) {
  /** The statement that makes an empty table for a family. It has no index yet. */
  static String createTable(
      String name, UUID id, DefinitionComment definition, Collection<String> copyColumns) {
    Table table = definition.table();
    List<DataType> types =
        table.layout() == Layout.SUPER ? table.nameTypes() : List.of(table.comparator());
    StringBuilder columns = new StringBuilder();
    List<String> names = new ArrayList<>();
    List<String> order = new ArrayList<>();
    for (DataType type : types) {
      String column = "column" + (names.size() + 1);
      columns.append(column).append(' ').append(sortingAs(type.unreversed())).append(", ");
      names.add(column);
      order.add(column + (type.isDescending() ? " DESC" : " ASC"));
    }
    copyColumns.forEach(copy -> columns.append(copy).append(" blob STATIC, "));
    return "CREATE TABLE %s (key blob, %svalue %s, PRIMARY KEY (key, %s))"
            .formatted(
                StoredTable.cql(table.keyspace(), name),
                columns,
                table.isCounter() ? "counter" : "blob",
                String.join(", ", names))
        + " WITH CLUSTERING ORDER BY (%s) AND id = '%s' AND %s"
            .formatted(String.join(", ", order), id, options(TableOptions.DEFAULTS, definition));
  }

  List<Runnable> create(Table table) {
    if (table.layout() == Layout.CQL) {
      throw unsupported(table, "a CQL table is created with CQL");
    }
    Map<Bytes, String> copies = new HashMap<>();
    table.indexes().forEach(index -> copies.put(index.column(), newCopyName()));
    DefinitionComment definition = new DefinitionComment(table).withIndexCopies(copies);
    String create =
        createTable(
            table.name(),
            table.id(),
            definition.withTable(table.withIndexes(List.of())),
            copies.values());
    String name = StoredTable.cql(table.keyspace(), table.name());
    List<Runnable> steps = new ArrayList<>();
    steps.add(() -> editor.run(create));
    copies.values().forEach(copy -> steps.add(() -> editor.createIndex(copy, name, copy)));
    if (!copies.isEmpty()) {
      steps.add(() -> editor.run("ALTER TABLE " + name + " WITH " + definition.assignment()));
    }
    return steps;
  }

  List<Runnable> alter(FamilyMapping family, Table table) {
    checkTypes(family, table);
    StoredTable stored = family.stored();
    List<Runnable> steps = new ArrayList<>();
    Map<Bytes, String> copies = new HashMap<>();
    for (Index index : table.indexes()) {
      StoredColumn column = family.columnOf(index.column());
      if (stored.indexes().containsKey(column)) {
        continue;
      }
      if (!column.equals(family.value())) {
        steps.add(() -> editor.createIndex(index.name(), stored.cql(), column.cql()));
      } else if (!stored.isDense() || !hasIndexOn(family.table(), index.column())) {
        copies.put(index.column(), addCopy(family, index.column(), steps));
      }
    }
    List<Bytes> unfilled =
        copies.keySet().stream().filter(name -> family.indexedColumn(name).isEmpty()).toList();
    if (!unfilled.isEmpty()) {
      steps.add(() -> fill(family, copies, unfilled));
    }
    String options =
        options(
            family.table().options(), family.definition().withTable(table).withIndexCopies(copies));
    steps.add(() -> editor.run("ALTER TABLE " + stored.cql() + " WITH " + options));
    dropUnused(family, table, copies.values(), steps);
    return steps;
  }

  /**
   * Returns the name of the column for a cell's copy, and adds the steps that make and index it.
   */
  private String addCopy(FamilyMapping family, Bytes cellName, List<Runnable> steps) {
    StoredTable stored = family.stored();
    if (stored.isDense() || stored.isStaticCompact()) {
      throw unsupported(
          family.table(),
          "a table with COMPACT STORAGE cannot index a column that it was not created with");
    }
    StoredColumn existing = family.copies().get(cellName);
    String copy = existing == null ? newCopyName() : existing.shownName();
    if (existing == null) {
      steps.add(() -> editor.run("ALTER TABLE " + stored.cql() + " ADD " + copy + " blob STATIC"));
    }
    if (existing == null || !stored.indexes().containsKey(existing)) {
      steps.add(() -> editor.createIndex(copy, stored.cql(), copy));
    }
    return copy;
  }

  /** Has all gateways write the new copies from now on, and then makes those of the older cells. */
  private void fill(FamilyMapping family, Map<Bytes, String> copies, List<Bytes> unfilled) {
    Map<Bytes, String> all = new HashMap<>(family.definition().indexCopies());
    all.putAll(copies);
    editor.write(family.stored(), family.definition().withIndexCopies(all));
    FamilyMapping copying = editor.publish().family(family.table());
    editor.fillIndexCopies(copying, editor.allKeys(copying), unfilled, Consistency.ALL);
  }

  private void dropUnused(
      FamilyMapping family, Table table, Collection<String> copies, List<Runnable> steps) {
    StoredTable stored = family.stored();
    List<StoredColumn> unused = new ArrayList<>(indexedColumns(family, family.table()));
    unused.removeAll(indexedColumns(family, table));
    unused.retainAll(stored.indexes().keySet());
    stored.copyColumns().stream()
        .filter(column -> !copies.contains(column.shownName()))
        .forEach(unused::add);
    if (!unused.isEmpty()) {
      steps.add(editor::publish);
    }
    for (StoredColumn column : unused) {
      StoredIndex index = stored.indexes().get(column);
      if (index != null) {
        steps.add(() -> editor.dropIndex(stored.keyspace(), index.name()));
      }
      if (stored.copyColumns().contains(column)) {
        steps.add(() -> editor.run("ALTER TABLE " + stored.cql() + " DROP " + column.cql()));
      }
    }
  }

  /**
   * Never one that was used before, since Cassandra hides a dropped column's older timestamps for
   * good.
   */
  private static String newCopyName() {
    return StoredTable.COPY_PREFIX
        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  private static String options(TableOptions old, DefinitionComment definition) {
    List<String> options =
        new ArrayList<>(TableSettings.changes(old, definition.table().options()));
    options.add(definition.assignment());
    return String.join(" AND ", options);
  }

  private static boolean hasIndexOn(Table table, Bytes column) {
    return table.indexes().stream().anyMatch(index -> index.column().equals(column));
  }

  private static List<StoredColumn> indexedColumns(FamilyMapping family, Table table) {
    return table.indexes().stream()
        .map(index -> family.columnOf(index.column()))
        .distinct()
        .toList();
  }

  /** Cassandra checks all that is written against types that it lets nobody alter. */
  private static void checkTypes(FamilyMapping family, Table table) {
    Table old = family.table();
    if (!old.comparator().equals(table.comparator())) {
      throw unsupported(table, "Cassandra cannot change a table's comparator");
    }
    if (!old.keyType().equals(table.keyType())) {
      family.key().forEach(column -> checkHolds(table, column, table.keyType()));
    }
    checkHolds(table, family.value(), table.valueType());
    for (ColumnSpec column : table.columns(ColumnSpec.Role.REGULAR)) {
      if (!column.equals(old.columns().get(column.name()))) {
        boolean isSuper = table.layout() == Layout.SUPER;
        checkHolds(table, isSuper ? family.value() : family.columnOf(column.name()), column.type());
      }
    }
  }

  private static void checkHolds(Table table, StoredColumn column, DataType validator) {
    if (column.type() != ScalarType.BYTES && !column.type().equals(validator)) {
      throw unsupported(
          table,
          "Cassandra cannot change column %s from %s to %s"
              .formatted(column.cql(), column.type(), validator));
    }
  }

  /** Cassandra would turn DateType into timestamp, which sorts dates before 1970 differently. */
  private static String sortingAs(DataType type) {
    return type == ScalarType.DATE ? "blob" : CqlText.quote(type.toString());
  }
}
