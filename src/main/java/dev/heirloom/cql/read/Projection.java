package dev.heirloom.cql.read;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.Result;
import dev.heirloom.cql.statement.Select;
import dev.heirloom.cql.statement.Term;
import dev.heirloom.cql.table.Column;
import dev.heirloom.cql.table.CqlRow;
import dev.heirloom.cql.term.Scope;
import dev.heirloom.cql.term.Terms;
import dev.heirloom.cql.term.Value;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a query returns of its rows: a value for each selector, or one row of aggregates. */
final class Projection {
  private static final int MOST_SELECTORS = 4_096;

  private final List<Result.Column> columns = new ArrayList<>();
  private final List<Value> values = new ArrayList<>();
  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Set<Column> used = new LinkedHashSet<>();
  private final boolean wildcard;

  Projection(List<Select.Selector> selectors, Terms terms) {
    if (selectors.size() > MOST_SELECTORS) {
      throw invalid("A query may select at most " + MOST_SELECTORS + " values");
    }
    wildcard = selectors.isEmpty();
    Terms selection = terms.allowingColumns(used::add);
    if (wildcard) {
      for (Column column : terms.table().columns()) {
        add(new Term.ColumnName(column.name()), null, selection);
      }
    }
    selectors.forEach(selector -> add(selector.term(), selector.alias(), selection));
  }

  List<Result.Column> columns() {
    return columns;
  }

  /** The table's columns that the selectors mention. */
  Set<Column> used() {
    return used;
  }

  boolean isAggregate() {
    return aggregates.stream().anyMatch(aggregate -> aggregate != Aggregate.FIRST);
  }

  boolean isOnlyOfStatics() {
    return !wildcard
        && used.stream().anyMatch(Column::isStatic)
        && used.stream().allMatch(Column::isOfPartition);
  }

  /** Takes over the rows. The limit counts the rows of the result, so an aggregate sees all. */
  Cursor<List<@Nullable Bytes>> apply(Cursor<CqlRow> rows, long limit, Scope scope) {
    if (isAggregate()) {
      return Cursor.over(List.of(aggregate(rows, scope)));
    }
    Cursor<List<@Nullable Bytes>> limited =
        new Cursor<>() {
          private long left = limit;

          @Override
          public @Nullable List<@Nullable Bytes> next() {
            CqlRow row = left-- > 0 ? rows.next() : null;
            return row == null ? null : Terms.evaluate(values, scope.at(row));
          }
        };
    return limited.onClose(rows::close);
  }

  private List<@Nullable Bytes> aggregate(Cursor<CqlRow> rows, Scope scope) {
    List<Aggregate.Total> totals = new ArrayList<>();
    for (Aggregate aggregate : aggregates) {
      totals.add(aggregate.start(columns.get(totals.size()).type()));
    }
    boolean any = false;
    try (rows) {
      for (CqlRow row = rows.next(); row != null; row = rows.next()) {
        any = true;
        for (int i = 0; i < totals.size(); i++) {
          totals.get(i).add(values.get(i).in(scope.at(row)));
        }
      }
    }
    List<@Nullable Bytes> result = new ArrayList<>();
    for (int i = 0; i < totals.size(); i++) {
      boolean ofNoRow = !any && aggregates.get(i) == Aggregate.FIRST;
      result.add(ofNoRow ? values.get(i).in(scope) : totals.get(i).result());
    }
    return result;
  }

  private void add(Term term, @Nullable String alias, Terms terms) {
    Aggregate aggregate =
        term instanceof Term.Call call ? Aggregate.named(call.function()) : Aggregate.FIRST;
    List<Term> arguments =
        aggregate == Aggregate.FIRST ? List.of(term) : ((Term.Call) term).arguments();
    Terms.Typed argument;
    if (arguments.size() == 1) {
      argument = terms.typed(arguments.get(0), alias == null ? "[selection]" : alias);
    } else if (arguments.isEmpty() && aggregate == Aggregate.COUNT) {
      argument = new Terms.Typed(ScalarType.BYTES, scope -> Bytes.EMPTY);
    } else {
      throw invalid("An aggregate takes one argument");
    }
    String name = alias == null ? term.toString() : alias;
    columns.add(new Result.Column(name, aggregate.resultType(argument.type())));
    values.add(argument.value());
    aggregates.add(aggregate);
  }
}
