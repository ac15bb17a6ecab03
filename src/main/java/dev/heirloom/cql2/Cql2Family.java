package dev.heirloom.cql2;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql2.Cql2Call.Operand;
import dev.heirloom.family.ColumnScope;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A family's definition, and what CQL 2 can make of it. No change here touches a cell. */
record Cql2Family(Cql2Call call, Table table) {
  /** A column or the key, as CREATE COLUMNFAMILY lists it. */
  record Declaration(Operand name, DataType type, boolean isKey) {}

  Cql2Family {
    if (table.layout() == Layout.CQL || table.layout() == Layout.SUPER) {
      throw invalid("CQL 2 can change only standard column families, and " + table + " is none");
    }
  }

  static Table create(
      Cql2Call call,
      String keyspace,
      String name,
      List<Declaration> declarations,
      Cql2Options options) {
    List<Declaration> keys = declarations.stream().filter(Declaration::isKey).toList();
    if (keys.size() != 1) {
      throw invalid(
          keys.isEmpty()
              ? "You must specify a PRIMARY KEY"
              : "You may only specify one PRIMARY KEY");
    }
    Declaration key = keys.get(0);
    Layout layout = declarations.size() > 1 ? Layout.STATIC : Layout.DENSE;
    Table table =
        options.apply(
            new Table(
                UUID.randomUUID(),
                keyspace,
                name,
                layout,
                key.type,
                options.comparator(),
                ScalarType.UTF8,
                Map.of(),
                List.of(),
                TableOptions.DEFAULTS));
    if (!Cql2Call.namesKey(key.name, table)) {
      table =
          table.withColumns(
              List.of(new ColumnSpec(Bytes.ofUtf8(key.name.text()), Role.PARTITION_KEY, key.type)));
    }
    Map<Bytes, ColumnSpec> columns = new LinkedHashMap<>(table.columns());
    for (Declaration column : declarations) {
      if (!column.isKey) {
        new Cql2Family(call, table).declare(column.name, column.type, columns);
      }
    }
    return table.withColumns(columns.values());
  }

  Table add(Operand name, DataType type) {
    Map<Bytes, ColumnSpec> columns = new LinkedHashMap<>(table.columns());
    declare(name, type, columns);
    return table.withColumns(columns.values());
  }

  Table retype(Operand name, DataType type) {
    boolean isKey = Cql2Call.namesKey(name, table);
    List<ColumnSpec> changed = isKey ? table.columns(Role.PARTITION_KEY) : List.of(declared(name));
    if (changed.size() > 1) {
      throw invalid("The key of " + table + " has several columns, which only CQL3 can change");
    }
    Map<Bytes, ColumnSpec> columns = new LinkedHashMap<>(table.columns());
    changed.forEach(old -> columns.put(old.name(), new ColumnSpec(old.name(), old.role(), type)));
    return table
        .withColumns(columns.values())
        .withTypes(isKey ? type : table.keyType(), table.comparator(), table.valueType());
  }

  Table drop(Operand name) {
    ColumnSpec dropped = declared(name);
    return table
        .withColumns(
            table.columns().values().stream().filter(column -> !column.equals(dropped)).toList())
        .withIndexes(
            table.indexes().stream()
                .filter(index -> !index.column().equals(dropped.name()))
                .toList());
  }

  Table index(Operand name, @Nullable String indexName, Keyspace keyspace) {
    Bytes column = declared(name).name();
    if (table.isCounter()) {
      throw invalid("Secondary indexes are not supported on counter tables");
    }
    List<Index> indexes = new ArrayList<>(table.indexes());
    if (indexes.stream().anyMatch(index -> index.column().equals(column))) {
      throw invalid("Index already exists");
    }
    String chosen =
        indexName == null
            ? Index.defaultName(table, table.comparator().format(column), Index.namesIn(keyspace))
            : indexName;
    indexes.add(new Index(chosen, column, Index.Target.VALUES, Map.of()));
    return table.withIndexes(indexes);
  }

  private void declare(Operand name, DataType type, Map<Bytes, ColumnSpec> columns) {
    Bytes id = cellName(name);
    if (columns.put(id, new ColumnSpec(id, Role.REGULAR, type)) != null) {
      throw invalid(
          "Cannot add column %s, a column with the same name already exists"
              .formatted(name.text()));
    }
  }

  private ColumnSpec declared(Operand name) {
    return table
        .columnOf(cellName(name))
        .orElseThrow(
            () ->
                invalid(
                    "Column '%s' was not found in CF '%s'".formatted(name.text(), table.name())));
  }

  /** A copy, since a bound value shares the memory of its request. */
  private Bytes cellName(Operand name) {
    return new ColumnScope(table, null).cellName(call.bytesOf(name, table.comparator())).copy();
  }
}
