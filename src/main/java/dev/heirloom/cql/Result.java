package dev.heirloom.cql;

import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a statement answers. */
public sealed interface Result {
  Result DONE = new Done();

  /** The statement was carried out, and has nothing to say. */
  record Done() implements Result {}

  /**
   * The statement changed the schema.
   *
   * @param name that of the table or the type, or empty for a keyspace
   */
  record SchemaChanged(Action action, Target target, String keyspace, String name)
      implements Result {

    /** What was done. */
    public enum Action {
      CREATED,
      UPDATED,
      DROPPED
    }

    /** What it was done to. An index counts as a part of its table. */
    public enum Target {
      KEYSPACE,
      TABLE,
      TYPE
    }

    /** What a statement touches, given the schema before it ran. */
    public static SchemaChanged of(SchemaChange change, Schema before) {
      String keyspace = change.keyspace();
      if (change instanceof SchemaChange.OfTable ofTable) {
        return new SchemaChanged(actionOf(change), Target.TABLE, keyspace, ofTable.table().name());
      }
      if (change instanceof SchemaChange.OfType ofType) {
        return new SchemaChanged(actionOf(change), Target.TYPE, keyspace, ofType.type().name());
      }
      Optional<Table> indexed =
          change instanceof SchemaChange.DropIndex drop
              ? before.findKeyspace(keyspace).flatMap(found -> found.tableWithIndex(drop.name()))
              : Optional.empty();
      return indexed
          .map(table -> new SchemaChanged(Action.UPDATED, Target.TABLE, keyspace, table.name()))
          .orElseGet(() -> new SchemaChanged(actionOf(change), Target.KEYSPACE, keyspace, ""));
    }

    private static Action actionOf(SchemaChange change) {
      if (change instanceof SchemaChange.CreateKeyspace
          || change instanceof SchemaChange.CreateTable
          || change instanceof SchemaChange.CreateType) {
        return Action.CREATED;
      }
      boolean drops =
          change instanceof SchemaChange.DropKeyspace
              || change instanceof SchemaChange.DropTable
              || change instanceof SchemaChange.DropType;
      return drops ? Action.DROPPED : Action.UPDATED;
    }
  }

  /** The caller's connection is to use this keyspace from now on. */
  record KeyspaceChanged(String keyspace) implements Result {}

  /**
   * One page of a table of values.
   *
   * @param rows each with a value or null for each column; the caller closes the cursor
   * @param pagingState to be asked once the cursor has ended. It gives what the client must send
   *     for the next page, or null if this page is the last.
   */
  record Rows(
      List<Column> columns,
      Cursor<List<@Nullable Bytes>> rows,
      Supplier<@Nullable Bytes> pagingState)
      implements Result {

    /** The only page. */
    public Rows(List<Column> columns, Cursor<List<@Nullable Bytes>> rows) {
      this(columns, rows, () -> null);
    }
  }

  /**
   * A column of a result, or a variable of a prepared statement, with the table that it is from.
   */
  record Column(String keyspace, String table, String name, DataType type) {
    public Column(Table table, String name, DataType type) {
      this(table.keyspace(), table.name(), name, type);
    }
  }
}
