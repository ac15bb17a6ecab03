package dev.heirloom.cql.parse;

import dev.heirloom.cql.parse.Select.Ordering;
import dev.heirloom.model.Permissions;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A CREATE, ALTER or DROP. */
public sealed interface SchemaChange extends Statement {
  /** The keyspace that is changed. */
  String keyspace();

  @Override
  default void authorize(Permissions permissions) {
    permissions.require(Permissions.Right.SCHEMA, keyspace());
  }

  /** A change that names a table. */
  sealed interface OfTable extends SchemaChange {
    QualifiedName table();

    @Override
    default String keyspace() {
      return table().keyspace();
    }
  }

  record CreateKeyspace(String keyspace, boolean ifNotExists, Properties properties)
      implements SchemaChange {}

  record AlterKeyspace(String keyspace, Properties properties) implements SchemaChange {}

  record DropKeyspace(String keyspace, boolean ifExists) implements SchemaChange {}

  record CreateTable(
      QualifiedName table,
      boolean ifNotExists,
      List<ColumnDefinition> columns,
      PrimaryKey primaryKey,
      List<Ordering> clusteringOrder,
      boolean compactStorage,
      Properties properties)
      implements OfTable {}

  record AddColumns(QualifiedName table, List<ColumnDefinition> columns) implements OfTable {}

  record DropColumns(QualifiedName table, List<String> columns) implements OfTable {}

  record RenameColumns(QualifiedName table, Map<String, String> newNames) implements OfTable {}

  record SetOptions(QualifiedName table, Properties properties) implements OfTable {}

  record DropTable(QualifiedName table, boolean ifExists) implements OfTable {}

  record CreateIndex(
      QualifiedName table,
      @Nullable String name,
      boolean ifNotExists,
      String column,
      IndexedPart part)
      implements OfTable {}

  record DropIndex(String keyspace, String name, boolean ifExists) implements SchemaChange {}

  record ColumnDefinition(String name, DataType type, boolean isStatic) {}

  record PrimaryKey(List<String> partitionKey, List<String> clustering) {}

  /** The word around an index's column, as in {@code keys(m)}. A bare column is PLAIN. */
  enum IndexedPart {
    PLAIN,
    VALUES,
    KEYS,
    ENTRIES,
    FULL
  }

  /** The settings after WITH, each of which is either a constant or a map of them. */
  record Properties(Map<String, String> constants, Map<String, Map<String, String>> maps) {}
}
