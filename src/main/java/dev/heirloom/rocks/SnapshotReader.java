package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.IndexLookup.Hit;
import dev.heirloom.store.Row;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Opens cursors. Each sees every row at one moment, and all at one reading of the clock. */
record SnapshotReader(Journal journal, RocksCatalog catalog, Timestamps clock) {
  /** A scan asks after this many rows whether its client is still there. */
  private static final int ROWS_BETWEEN_CHECKS = 64;

  private record IndexEntry(StoredRow row, Bytes cellName) {}

  Cursor<Cell> cells(StoredRow row, Selection selection) {
    return open(view -> view.row(row).cells(selection));
  }

  Cursor<Cell> cellsInTurn(StoredRow row, List<Selection> selections) {
    return open(view -> Cursor.over(selections).flatMap(view.row(row)::cells));
  }

  Cursor<Row> rows(Cursor<StoredRow> rows, Selection selection) {
    return open(view -> select(view, rows, List.of(), selection));
  }

  /** The rows of a range, without their cells. */
  Cursor<StoredRow> list(TableSpace table, KeyRange range) {
    return open(view -> paced(view, view.rows(table, range)));
  }

  Cursor<Row> scan(TableSpace table, KeyRange range, List<Filter> filters, Selection selection) {
    DataType comparator = table.definition().comparator();
    for (Filter filter : filters) {
      for (StoredIndex index : table.indexes()) {
        if (filter.operator() == Filter.Operator.EQ && index.answers(filter.name())) {
          return open(
              view -> {
                Cursor<StoredRow> matches =
                    entries(table, index, filter.value(), range)
                        .filter(entry -> comparator.compare(entry.cellName, filter.name()) == 0)
                        .map(IndexEntry::row);
                return select(view, matches, filters, selection);
              });
        }
      }
    }
    return open(view -> select(view, view.rows(table, range), filters, selection));
  }

  Cursor<Hit> hits(TableSpace table, Index index, Bytes term, KeyRange range) {
    return entries(table, table.index(index), term, range)
        .map(entry -> new Hit(entry.row.key(), entry.cellName));
  }

  /** A cursor over a view of its own, which is closed with it, or at once if it cannot be made. */
  private <T> Cursor<T> open(Function<ReadView, Cursor<T>> reader) {
    ReadView view = new ReadView(journal, clock.epochSecond());
    try {
      return reader.apply(view).onClose(view::close);
    } catch (RuntimeException | Error e) {
      view.close();
      throw e;
    }
  }

  private static Cursor<Row> select(
      ReadView view, Cursor<StoredRow> candidates, List<Filter> filters, Selection selection) {
    return paced(view, candidates)
        .map(view::row)
        .filter(row -> passes(row, filters))
        .map(row -> new Row(row.row().key(), row.cells(selection)));
  }

  private static Cursor<StoredRow> paced(ReadView view, Cursor<StoredRow> rows) {
    int[] count = {0};
    return rows.map(
        row -> {
          if (++count[0] % ROWS_BETWEEN_CHECKS == 0) {
            view.checkClient();
          }
          return row;
        });
  }

  private static boolean passes(RowView row, List<Filter> filters) {
    for (Filter filter : filters) {
      Cell cell = row.cells(Selection.of(Slice.only(filter.name()))).next();
      if (cell == null || !filter.accepts(cell, row.row().definition())) {
        return false;
      }
    }
    return true;
  }

  private Cursor<IndexEntry> entries(
      TableSpace table, StoredIndex index, Bytes term, KeyRange range) {
    Bytes prefix = index.prefixOf(term);
    Span span = Span.ofRows(prefix, range);
    // Taken before the snapshot, so that an entry which is being folded is in one or the other.
    List<WriteBuffer> buffers = journal.buffers();
    KeyScanner scanner = journal.database().scan(span);
    try {
      // Checked after the snapshot is taken: a dropped index would otherwise read as no matches.
      catalog.stored(table.definition()).index(index.definition());
    } catch (RuntimeException e) {
      scanner.close();
      throw e;
    }
    Cursor<Map.Entry<Bytes, Bytes>> entries =
        scanner.entriesFrom(span.from()).map(at -> Map.entry(at.key(), at.value()));
    for (WriteBuffer buffer : buffers) {
      entries =
          entries.merge(
              buffer.indexEntriesIn(span), Map.Entry.comparingByKey(), (older, newer) -> newer);
    }
    return entries.map(
        entry ->
            new IndexEntry(
                StoredRow.inKey(table, entry.getKey(), prefix.length()), entry.getValue()));
  }
}
