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
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens cursors. Each reads its rows from one snapshot, at one reading of the clock. */
final class SnapshotReader {
  private final Database database;
  private final RocksCatalog catalog;
  private final Timestamps clock;

  private record IndexEntry(StoredRow row, Bytes cellName) {}

  SnapshotReader(Database database, RocksCatalog catalog, Timestamps clock) {
    this.database = database;
    this.catalog = catalog;
    this.clock = clock;
  }

  Cursor<Cell> cells(StoredRow row, Selection selection) {
    KeyScanner scanner = database.scan();
    return new CellCursor(scanner, row, selection, clock.epochSecond()).onClose(scanner::close);
  }

  Cursor<Cell> cellsInTurn(StoredRow row, List<Selection> selections) {
    long now = clock.epochSecond();
    KeyScanner scanner = database.scan();
    Cursor<Cursor<Cell>> parts =
        Cursor.over(selections).map(each -> new CellCursor(scanner, row, each, now));
    return inTurn(parts).onClose(scanner::close);
  }

  private static <T> Cursor<T> inTurn(Cursor<Cursor<T>> parts) {
    return new Cursor<>() {
      private @Nullable Cursor<T> part = Cursor.over(List.of());

      @Override
      public @Nullable T next() {
        for (; part != null; part = parts.next()) {
          T item = part.next();
          if (item != null) {
            return item;
          }
        }
        return null;
      }
    };
  }

  Cursor<Row> rows(Cursor<StoredRow> rows, Selection selection) {
    return rows(scanner -> rows, List.of(), selection);
  }

  Cursor<Row> scan(TableSpace table, KeyRange range, List<Filter> filters, Selection selection) {
    for (Filter filter : filters) {
      for (StoredIndex index : table.indexes()) {
        if (filter.operator() == Filter.Operator.EQ && index.answers(filter.name())) {
          Cursor<StoredRow> matches =
              entries(table, index, filter.value(), range)
                  .filter(
                      entry ->
                          table.definition().comparator().compare(entry.cellName, filter.name())
                              == 0)
                  .map(IndexEntry::row);
          return rows(scanner -> matches, filters, selection);
        }
      }
    }
    return rows(scanner -> new RowWalk(scanner, table, range), filters, selection);
  }

  Cursor<Hit> hits(TableSpace table, Index index, Bytes term, KeyRange range) {
    return entries(table, table.index(index), term, range)
        .map(entry -> new Hit(entry.row.key(), entry.cellName));
  }

  private Cursor<Row> rows(
      Function<KeyScanner, Cursor<StoredRow>> candidates,
      List<Filter> filters,
      Selection selection) {
    long now = clock.epochSecond();
    KeyScanner scanner = database.scan();
    return candidates
        .apply(scanner)
        .filter(row -> passes(row, filters, scanner, now))
        .map(row -> new Row(row.key(), new CellCursor(scanner, row, selection, now)))
        .onClose(scanner::close);
  }

  private static boolean passes(StoredRow row, List<Filter> filters, KeyScanner scanner, long now) {
    for (Filter filter : filters) {
      Cell cell = new CellCursor(scanner, row, Selection.of(Slice.only(filter.name())), now).next();
      if (cell == null || !filter.accepts(cell, row.definition())) {
        return false;
      }
    }
    return true;
  }

  private Cursor<IndexEntry> entries(
      TableSpace table, StoredIndex index, Bytes term, KeyRange range) {
    Bytes prefix = index.prefixOf(term);
    Span span = Span.ofRows(prefix, range);
    KeyScanner scanner = database.scan(span);
    try {
      // Checked after the snapshot is taken: a dropped index would otherwise read as no matches.
      catalog.stored(table.definition()).index(index.definition());

    } catch (RuntimeException e) {
      scanner.close();
      throw e;
    }
    return scanner
        .entriesFrom(span.from())
        .map(
            entry ->
                new IndexEntry(
                    StoredRow.inKey(table, entry.key(), prefix.length()), entry.value()));
  }
}
