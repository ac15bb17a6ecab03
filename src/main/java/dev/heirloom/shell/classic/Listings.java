package dev.heirloom.shell.classic;

import dev.heirloom.client.Cell;
import dev.heirloom.client.Pager;
import dev.heirloom.client.Slice;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.IndexClause;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.thrift.IndexOperator;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.thrift.KeySlice;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * {@code list} and {@code get ... where}, which print many rows. Unlike the client's scan, they
 * show the empty rows that deletions leave, as cassandra-cli did.
 */
final class Listings {
  private static final int DEFAULT_LIMIT = 100;
  private static final int ROWS_PER_PAGE = 100;

  /** Rows that may be wider than this are read one by one, in pages. */
  private static final int CELLS_PER_PAGE = 100;

  record Listing(
      Optional<Operand> firstKey,
      Optional<Operand> lastKey,
      OptionalInt rows,
      OptionalInt cells,
      boolean isReversed) {}

  record Condition(Operand column, IndexOperator operator, Operand value) {}

  private interface Pages extends Pager.Source<KeySlice> {
    @Override
    default boolean follows(KeySlice row, KeySlice previous) {
      return !keyOf(row).equals(keyOf(previous));
    }
  }

  private final ShellSession session;
  private final AssumedTypes family;
  private final CellPrinter printer;
  private final ColumnParent parent;
  private final ConsistencyLevel level;

  Listings(ShellSession session, String familyName) {
    this.session = session;
    this.family = session.catalog().family(familyName);
    this.printer = new CellPrinter(family, session.output());
    this.parent = new ColumnParent(family.name());
    this.level = session.client().consistency();
  }

  void list(Listing listing) {
    Bytes first = key(listing.firstKey());
    Bytes last = key(listing.lastKey());
    int rows = listing.rows().orElseGet(() -> announceDefault("limit"));
    int cells = listing.cells().orElseGet(() -> announceDefault("cell limit"));
    SlicePredicate predicate = firstCells(Math.min(cells, CELLS_PER_PAGE), listing.isReversed());
    Pages pages =
        (start, count) -> {
          ByteBuffer from = start == null ? first.toBuffer() : start.bufferForKey();
          KeyRange range = new KeyRange(count).setStart_key(from).setEnd_key(last.toBuffer());
          return session.call(thrift -> thrift.get_range_slices(parent, predicate, range, level));
        };
    printRows(pages, rows, row -> printCells(row, cells, listing.isReversed()));
  }

  void where(List<Condition> conditions, OptionalInt limit) {
    List<IndexExpression> expressions = conditions.stream().map(this::expression).toList();
    SlicePredicate predicate = firstCells(DEFAULT_LIMIT, false);
    Pages pages =
        (start, count) -> {
          ByteBuffer from = start == null ? Bytes.EMPTY.toBuffer() : start.bufferForKey();
          IndexClause clause = new IndexClause(expressions, from, count);
          return session.call(
              thrift -> thrift.get_indexed_slices(parent, clause, predicate, level));
        };
    Consumer<KeySlice> cells =
        row -> {
          printCells(row, DEFAULT_LIMIT, false);
          if (row.getColumnsSize() == DEFAULT_LIMIT) {
            session.output().note("That row may have more cells; get it by its key to see them.");
          }
        };
    int printed = printRows(pages, limit.orElse(DEFAULT_LIMIT), cells);
    if (limit.isEmpty() && printed == DEFAULT_LIMIT) {
      session.output().note("More rows may match; add a limit above 100 to see them.");
    }
  }

  private int printRows(Pages pages, int limit, Consumer<KeySlice> cells) {
    int printed = 0;
    Pager<KeySlice> rows = new Pager<>(pages, ROWS_PER_PAGE, limit);
    for (; rows.hasNext(); printed++) {
      session.output().stopIfCancelled();
      KeySlice row = rows.next();
      session.print("-------------------");
      session.print("RowKey: " + CellText.name(family.keyType(), keyOf(row)));
      cells.accept(row);
    }
    session.print("");
    session.print(printed + (printed > 1 ? " Rows" : " Row") + " Returned.");
    return printed;
  }

  private void printCells(KeySlice row, int limit, boolean isReversed) {
    if (row.getColumnsSize() == CELLS_PER_PAGE && limit > CELLS_PER_PAGE) {
      Slice slice =
          session.client().family(family.definition()).storedRow(keyOf(row)).slice().limit(limit);
      (isReversed ? slice.reversed() : slice).forEach(printer::print);
    } else {
      row.getColumns().forEach(column -> printer.print(Cell.of(column, family.definition())));
    }
  }

  private int announceDefault(String limit) {
    session.print("Using default " + limit + " of " + DEFAULT_LIMIT);
    return DEFAULT_LIMIT;
  }

  private Bytes key(Optional<Operand> term) {
    return term.map(key -> key.toBytes(family.keyType())).orElse(Bytes.EMPTY);
  }

  private IndexExpression expression(Condition condition) {
    Bytes name = condition.column().toBytes(family.comparator());
    Bytes value = condition.value().toBytes(family.valueType(name));
    return new IndexExpression(name.toBuffer(), condition.operator(), value.toBuffer());
  }

  private static Bytes keyOf(KeySlice row) {
    return Bytes.wrap(row.bufferForKey());
  }

  static SlicePredicate firstCells(int count, boolean isReversed) {
    return new SlicePredicate()
        .setSlice_range(
            new SliceRange(Bytes.EMPTY.toBuffer(), Bytes.EMPTY.toBuffer(), isReversed, count));
  }
}
