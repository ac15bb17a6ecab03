package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverErrors.unsupported;

import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Index;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The CQL that creates and alters a family's table. A new family is a plain table {@code (key,
 * column1, value)}, with a {@code column2} if it is super. Keys and values are blobs, since Thrift
 * may change their validators and CQL may not. One index on {@code value} serves every indexed
 * column, so that no cell moves when one is added.
 */
final class FamilyStatements {
  private FamilyStatements() {}

  static List<String> create(Table table) {
    if (table.layout() == Layout.CQL) {
      throw unsupported(table, "a CQL table is created with CQL");
    }
    List<DataType> types =
        table.layout() == Layout.SUPER ? table.nameTypes() : List.of(table.comparator());
    StringBuilder columns = new StringBuilder();
    List<String> names = new ArrayList<>();
    List<String> order = new ArrayList<>();
    for (DataType type : types) {
      String name = "column" + (names.size() + 1);
      columns.append(name).append(' ').append(sortingAs(type.unreversed())).append(", ");
      names.add(name);
      order.add(name + (type.isDescending() ? " DESC" : " ASC"));
    }
    String name = StoredTable.cql(table.keyspace(), table.name());
    String create =
        "CREATE TABLE %s (key blob, %svalue %s, PRIMARY KEY (key, %s))"
                .formatted(
                    name, columns, table.isCounter() ? "counter" : "blob", String.join(", ", names))
            + " WITH CLUSTERING ORDER BY (%s) AND id = '%s' AND %s"
                .formatted(
                    String.join(", ", order), table.id(), options(TableOptions.DEFAULTS, table));
    return table.indexes().isEmpty()
        ? List.of(create)
        : List.of(create, "CREATE INDEX ON " + name + " (value)");
  }

  static List<String> alter(FamilyMapping family, Table table) {
    checkTypes(family, table);
    StoredTable stored = family.stored();
    Map<StoredColumn, Index> wanted = indexedColumns(family, table);
    List<String> statements = new ArrayList<>();
    wanted.forEach(
        (column, index) -> {
          if (!stored.indexes().containsKey(column)) {
            String name = column.equals(family.value()) ? "" : CqlBuilder.identifier(index.name());
            statements.add(
                "CREATE INDEX %s ON %s (%s)".formatted(name, stored.cql(), column.cql()));
          }
        });
    statements.add(
        "ALTER TABLE " + stored.cql() + " WITH " + options(family.table().options(), table));
    for (StoredColumn column : indexedColumns(family, family.table()).keySet()) {
      String index = stored.indexes().get(column);
      if (index != null && !wanted.containsKey(column)) {
        statements.add("DROP INDEX " + StoredTable.cql(stored.keyspace(), index));
      }
    }
    return statements;
  }

  private static String options(TableOptions old, Table table) {
    List<String> options = new ArrayList<>(TableSettings.changes(old, table.options()));
    options.add(DefinitionComment.assignment(table));
    return String.join(" AND ", options);
  }

  private static Map<StoredColumn, Index> indexedColumns(FamilyMapping family, Table table) {
    Map<StoredColumn, Index> columns = new LinkedHashMap<>();
    table.indexes().forEach(index -> columns.put(family.columnOf(index.column()), index));
    return columns;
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
    return type == ScalarType.DATE ? "blob" : CqlBuilder.literal(type.toString());
  }
}
