package dev.heirloom.cql.parse;

import dev.heirloom.cql.parse.Select.Ordering;
import dev.heirloom.model.Permissions;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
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

  /** A change that names a user type. */
  sealed interface OfType extends SchemaChange {
    QualifiedName type();

    @Override
    default String keyspace() {
      return type().keyspace();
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

  /** A snapshot's schema gives the {@code timestamp} at which the columns were first dropped. */
  record DropColumns(QualifiedName table, List<String> columns, OptionalLong timestamp)
      implements OfTable {}

  record RetypeColumn(QualifiedName table, ColumnDefinition column) implements OfTable {}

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

  record CreateType(QualifiedName type, boolean ifNotExists, List<ColumnDefinition> fields)
      implements OfType {}

  record AddField(QualifiedName type, ColumnDefinition field) implements OfType {}

  record RetypeField(QualifiedName type, ColumnDefinition field) implements OfType {}

  record RenameFields(QualifiedName type, Map<String, String> newNames) implements OfType {}

  record DropType(QualifiedName type, boolean ifExists) implements OfType {}

  /** A column of a table, or a field of a user type. Its type names user types by reference. */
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
