package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.SchemaChange.CreateIndex;
import dev.heirloom.cql.parse.SchemaChange.DropIndex;
import dev.heirloom.cql.parse.SchemaChange.IndexedPart;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Creates and drops secondary indexes. */
final class IndexChanges {
  private IndexChanges() {}

  static Table create(CreateIndex statement, CqlTable table, Keyspace keyspace) {
    Table stored = table.stored();
    Column column = table.column(statement.column());
    checkIndexable(column, table);
    IndexKind kind = kindOf(statement.part(), column);
    Set<String> taken = Index.namesIn(keyspace);
    String name =
        statement.name() == null
            ? Index.defaultName(stored, column.name(), taken)
            : statement.name();
    Optional<String> existing =
        taken.contains(name) ? Optional.of(name) : kind.find(table, column).map(Index::name);
    if (existing.isPresent()) {
      if (statement.ifNotExists()) {
        return stored;
      }
      throw invalid(
          taken.contains(name)
              ? "Index " + name + " already exists"
              : "Index " + name + " is a duplicate of existing index " + existing.get());
    }
    return stored.withIndexes(
        Stream.concat(stored.indexes().stream(), Stream.of(kind.define(name, column))).toList());
  }

  static Schema drop(DropIndex statement, Schema schema) {
    Optional<Table> table =
        schema
            .findKeyspace(statement.keyspace())
            .flatMap(in -> in.tableWithIndex(statement.name()));
    if (table.isPresent()) {
      List<Index> kept = new ArrayList<>(table.get().indexes());
      kept.removeIf(index -> index.name().equals(statement.name()));
      return schema.alterTable(table.get().withIndexes(kept));
    }
    if (statement.ifExists()) {
      return schema;
    }
    throw invalid(
        "Index '%s' could not be found in any of the tables of keyspace '%s'"
            .formatted(statement.name(), statement.keyspace()));
  }

  private static void checkIndexable(Column column, CqlTable table) {
    Layout layout = table.layout();
    if (CqlTypes.hasDuration(column.type())) {
      throw invalid("Secondary indexes are not supported on duration columns");
    }
    if (column.isMultiCell() && column.type() instanceof UserType) {
      throw invalid("Secondary indexes are not supported on non-frozen UDTs, such as " + column);
    }
    if (table.stored().isCounter()) {
      throw invalid("Secondary indexes are not supported on counter tables");
    }
    if (layout != Layout.CQL && (layout != Layout.STATIC || column.isPrimaryKey())) {
      throw invalid(
          layout == Layout.STATIC
              ? "Secondary indexes are not supported on PRIMARY KEY columns in COMPACT STORAGE tables"
              : "Secondary indexes are not supported on COMPACT STORAGE tables that have clustering columns");
    }
    if (column.isPartitionKey() && table.partitionKey().size() == 1) {
      throw invalid("Cannot create secondary index on partition key column " + column);
    }
  }

  private static IndexKind kindOf(IndexedPart part, Column column) {
    boolean frozen = column.collection().isPresent() && !column.isMultiCell();
    boolean fits =
        switch (part) {
          case PLAIN -> !frozen;
          case FULL -> frozen;
          case VALUES -> column.isMultiCell();
          case KEYS, ENTRIES -> column.isMultiCell() && column.is(CollectionType.Kind.MAP);
        };
    if (!fits) {
      throw invalid(
          "Cannot create this index on %s of type %s: "
                  .formatted(column, CqlTypes.nameOf(column.type()))
              + "keys() and entries() need a map, values() a collection,"
              + " and a frozen collection needs full()");
    }
    return switch (part) {
      case KEYS -> IndexKind.MAP_KEYS;
      case ENTRIES -> IndexKind.MAP_ENTRIES;
      default -> column.isMultiCell() ? IndexKind.ELEMENTS : IndexKind.WHOLE_VALUE;
    };
  }
}
