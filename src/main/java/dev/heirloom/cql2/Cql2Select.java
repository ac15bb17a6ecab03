package dev.heirloom.cql2;

import static dev.heirloom.model.RequestException.invalid;

import com.datastax.oss.protocol.internal.response.result.Rows;
import dev.heirloom.cql2.Cql2Call.FamilyName;
import dev.heirloom.cql2.Cql2Call.Operand;
import dev.heirloom.family.ColumnScope;
import dev.heirloom.family.FamilyValidator;
import dev.heirloom.family.SliceQuery;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Permissions.Right;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT. It answers one row for each stored row, with some of its columns.
 *
 * @param counts whether it answers only the number of those rows
 */
record Cql2Select(
    Columns columns,
    boolean counts,
    FamilyName family,
    Consistency level,
    List<Comparison> where,
    int limit)
    implements Cql2Statement {
  private static final Bytes COUNT = Bytes.ofUtf8("count");

  /** The timestamp of the column that shows a row's key. */
  private static final long OF_KEY = -1;

  /** Which columns are asked for. */
  sealed interface Columns {}

  /** Columns by name, in the order given. The key's name stands for the key. */
  record Names(List<Operand> names, boolean reversed) implements Columns {}

  /** The first columns between two names, of which an empty one is open. */
  record Range(Operand start, Operand finish, int first, boolean reversed, boolean withKey)
      implements Columns {}

  /**
   * One part of the WHERE clause.
   *
   * @param operator null for IN, which alone has several values
   */
  record Comparison(Operand name, Filter.@Nullable Operator operator, List<Operand> values) {}

  @Override
  public Answer run(Cql2Call call) {
    FamilyValidator target = call.family(family, Right.READ);
    Table table = target.table();
    Cql2RowFinder finder = new Cql2RowFinder(call, target, level.forRead(), where);
    if (counts) {
      return count(finder);
    }
    Types types =
        new Types(table.comparator(), table.valueType(), new HashMap<>(), new HashMap<>());
    Cursor<AnswerRow> rows =
        columns instanceof Range range
            ? ranges(range, finder, types)
            : named((Names) columns, finder, types);
    return new Rows(rows, types);
  }

  private Answer count(Cql2RowFinder finder) {
    boolean isAll =
        columns instanceof Range range
            ? range.start.equals(Operand.EMPTY) && range.finish.equals(Operand.EMPTY)
            : ((Names) columns).names.equals(List.of(new Operand("1", null)));
    if (!isAll) {
      throw invalid("Only COUNT(*) and COUNT(1) operations are currently supported.");
    }
    try (Cursor<Row> rows = finder.rows(Selection.ALL.withLimit(1), limit)) {
      Field total = new Field(COUNT, Bytes.ofLong(rows.feed(row -> {}, Integer.MAX_VALUE)), null);
      return new Rows(
          Cursor.over(List.of(new AnswerRow(COUNT, Cursor.over(List.of(total))))),
          new Types(ScalarType.ASCII, ScalarType.LONG, Map.of(), Map.of()));
    }
  }

  private Cursor<AnswerRow> ranges(Range range, Cql2RowFinder finder, Types types) {
    Table table = finder.table();
    ColumnScope scope = new ColumnScope(table, null);
    Slice slice =
        scope.slice(finder.nameOf(range.start), finder.nameOf(range.finish), range.reversed);
    Selection selection =
        SliceQuery.of(scope, List.of(slice), range.reversed, range.first).selection();
    return finder
        .rows(selection, limit)
        .map(
            row -> {
              Cursor<Field> cells = row.cells().map(cell -> field(cell.name(), cell, table, types));
              Cursor<Field> key =
                  Cursor.over(
                      range.withKey
                          ? List.of(keyField(Cql2Call.keyName(table), row, table, types))
                          : List.of());
              return new AnswerRow(
                  row.key(), range.reversed ? concat(cells, key) : concat(key, cells));
            });
  }

  private Cursor<AnswerRow> named(Names asked, Cql2RowFinder finder, Types types) {
    Table table = finder.table();
    List<Operand> order = new ArrayList<>(asked.names);
    if (asked.reversed) {
      Collections.reverse(order);
    }
    Map<Operand, Bytes> names = new HashMap<>();
    order.stream()
        .filter(name -> !Cql2Call.namesKey(name, table))
        .forEach(name -> names.put(name, finder.nameOf(name)));
    Selection selection =
        SliceQuery.named(new ColumnScope(table, null), List.copyOf(names.values())).selection();
    return finder
        .rows(selection, limit)
        .map(
            row -> {
              Map<Bytes, Cell> found = new TreeMap<>(table.comparator());
              row.cells().forEach(cell -> found.put(cell.name(), cell));
              // As in Cassandra, a row read by its key that has none of the columns lists none.
              boolean listsMissing = !found.isEmpty() || !finder.isByKey();
              return new AnswerRow(
                  row.key(),
                  Cursor.over(order)
                      .filter(operand -> listsMissing || !names.containsKey(operand))
                      .map(
                          operand -> {
                            Bytes name = names.get(operand);
                            return name == null
                                ? keyField(operand.text(), row, table, types)
                                : field(name, found.get(name), table, types);
                          }));
            });
  }

  private static Field field(Bytes name, @Nullable Cell cell, Table table, Types types) {
    table.columnOf(name).ifPresent(declared -> types.values().put(name, declared.type()));
    return cell == null
        ? new Field(name, null, null)
        : new Field(cell.name(), cell.value(), cell.timestamp());
  }

  private static Field keyField(String spelling, Row row, Table table, Types types) {
    Bytes name = Bytes.ofUtf8(spelling);
    types.names().put(name, ScalarType.ASCII);
    types.values().put(name, table.keyType());
    return new Field(name, row.key(), OF_KEY);
  }

  private static Cursor<Field> concat(Cursor<Field> first, Cursor<Field> second) {
    return () -> {
      Field next = first.next();
      return next == null ? second.next() : next;
    };
  }
}
