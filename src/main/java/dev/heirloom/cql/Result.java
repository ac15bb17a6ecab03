package dev.heirloom.cql;

import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement answers. */
public sealed interface Result {
  Result DONE = new Done();
  Result SCHEMA_CHANGED = new SchemaChanged();

  /** The statement was carried out, and has nothing to say. */
  record Done() implements Result {}

  /** The statement changed the schema. */
  record SchemaChanged() implements Result {}

  /** The caller's connection is to use this keyspace from now on. */
  record KeyspaceChanged(String keyspace) implements Result {}

  /**
   * A table of values.
   *
   * @param rows each with a value or null for each column; the caller closes the cursor
   */
  record Rows(List<Column> columns, Cursor<List<@Nullable Bytes>> rows) implements Result {}

  /** A column of a result, or a variable of a prepared statement. */
  record Column(String name, DataType type) {}
}
