package dev.heirloom.cql2;

import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that has been parsed. Its names are looked up each time that it runs. */
@FunctionalInterface
public interface Cql2Statement {
  /** Checks the caller's rights and runs, or throws {@link RequestException}. */
  Answer run(Cql2Call call);

  /** What a statement answers. */
  sealed interface Answer {
    Answer DONE = new Done();
  }

  /** The statement was carried out, and has nothing to say. */
  record Done() implements Answer {}

  /** The connection is to use this keyspace from now on. */
  record Used(String keyspace) implements Answer {}

  /**
   * Rows, each with columns of its own. The caller closes the cursor.
   *
   * @param types complete once all rows have been read
   */
  record Rows(Cursor<AnswerRow> rows, Types types) implements Answer {}

  /** A row of an answer. Its columns are usable until the cursor of rows moves on. */
  record AnswerRow(Bytes key, Cursor<Field> columns) {}

  /** A column of an answer. One that was asked for by name and is missing has only its name. */
  record Field(Bytes name, @Nullable Bytes value, @Nullable Long timestamp) {}

  /** The types of names and values: by default, and for those columns that differ. */
  record Types(
      DataType name, DataType value, Map<Bytes, DataType> names, Map<Bytes, DataType> values) {}
}
