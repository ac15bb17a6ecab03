package dev.heirloom.store;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import java.util.List;

/**
 * Rows of sorted cells, safe for any number of threads.
 *
 * <p>Callers validate keys, names, values and consistency levels first, and close each cursor
 * before their request ends. Reads yield only live cells. A store keeps no reference to the bytes
 * it is given, and fails with {@link dev.heirloom.model.RequestException}.
 */
public interface Store extends IndexLookup, AutoCloseable {
  Catalog catalog();

  Ring ring();

  /** One row's cells. A row that does not exist has none. */
  Cursor<Cell> read(Table table, Bytes key, Selection selection, Consistency consistency);

  /**
   * The cells of each selection in turn, from one row as it was at one moment. A remote store may
   * read them at several moments.
   */
  default Cursor<Cell> readInTurn(
      Table table, Bytes key, List<Selection> selections, Consistency consistency) {
    return Cursor.over(selections).flatMap(selection -> read(table, key, selection, consistency));
  }

  /** One row for each key, in the order given. A remote store fetches them in parallel. */
  Cursor<Row> readAll(Table table, List<Bytes> keys, Selection selection, Consistency consistency);

  /**
   * The rows in {@code range} that pass all filters, in ring order. A row may have no selected
   * cells, and without filters one that was lately deleted may still be listed. An index is used if
   * an EQ filter has one.
   */
  Cursor<Row> scan(
      Table table,
      KeyRange range,
      List<Filter> filters,
      Selection selection,
      Consistency consistency);

  /** Applies the mutations, and returns once they are durable. A row may appear more than once. */
  void write(List<RowMutation> mutations, Atomicity atomicity, Consistency consistency);

  /**
   * Applies the mutation if the condition holds for its row, as one linearizable step. The store
   * picks the time: each timestamp in the mutation is an offset from it, 0 or -1.
   */
  CasResult compareAndSet(
      Condition condition, RowMutation mutation, Consistency serial, Consistency commit);

  /** Removes every row, and every memory of deletions. */
  void truncate(Table table);

  /** False while every write would fail, as when the disk is full or no Cassandra node answers. */
  boolean isWritable();

  @Override
  void close();

  /** What a failure may leave of a write. A store may promise more than is asked. */
  enum Atomicity {
    EACH_ROW,
    ALL_ROWS
  }

  /** The outcome of {@link #compareAndSet}, with the cells that it found if it did not apply. */
  record CasResult(boolean applied, List<Cell> current) {}
}
