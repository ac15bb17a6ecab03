package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Select;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.plan.TermCompiler.Mentions;
import dev.heirloom.cql.plan.TermCompiler.Mentions.Aggregation;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a query returns of its rows: a value for each selector, or one row of aggregates. */
final class Projection {
  private static final int MOST_SELECTORS = 4_096;

  private final List<Result.Column> columns = new ArrayList<>();
  private final List<Value> values = new ArrayList<>();
  private final Mentions mentions = new Mentions();
  private final boolean wildcard;

  Projection(List<Select.Selector> selectors, TermCompiler terms) {
    if (selectors.size() > MOST_SELECTORS) {
      throw invalid("A query may select at most " + MOST_SELECTORS + " values");
    }
    wildcard = selectors.isEmpty();
    TermCompiler selection = terms.selecting(mentions);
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
    return mentions.columns();
  }

  boolean isAggregate() {
    return !mentions.aggregations().isEmpty();
  }

  boolean isOnlyOfStatics() {
    return !wildcard
        && used().stream().anyMatch(Column::isStatic)
        && used().stream().allMatch(Column::isOfPartition);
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
            return row == null ? null : TermCompiler.evaluate(values, scope.at(row));
          }
        };
    return limited.onClose(rows::close);
  }

  /** A column beside an aggregate has its value in the first row. */
  private List<@Nullable Bytes> aggregate(Cursor<CqlRow> rows, Scope scope) {
    List<Aggregation> aggregations = mentions.aggregations();
    List<Aggregate.Total> totals =
        aggregations.stream().map(each -> each.function().start(each.resultType())).toList();
    try (rows) {
      CqlRow first = rows.next();
      for (CqlRow row = first; row != null; row = rows.next()) {
        for (int i = 0; i < totals.size(); i++) {
          totals.get(i).add(aggregations.get(i).argument().in(scope.at(row)));
        }
      }
      List<@Nullable Bytes> results = new ArrayList<>();
      totals.forEach(total -> results.add(total.result()));
      return TermCompiler.evaluate(values, scope.at(first).withTotals(results));
    }
  }

  private void add(Term term, @Nullable String alias, TermCompiler terms) {
    TermCompiler.Typed typed = terms.typed(term, alias == null ? "[selection]" : alias);
    columns.add(new Result.Column(alias == null ? term.toString() : alias, typed.type()));
    values.add(typed.value());
  }
}
