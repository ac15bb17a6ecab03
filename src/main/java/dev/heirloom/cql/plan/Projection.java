package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Select;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.plan.TermCompiler.Mentions;
import dev.heirloom.cql.plan.TermCompiler.Mentions.Aggregation;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a query answers for a row, or for a group of rows: a value for each selector. */
final class Projection {
  private static final int MOST_SELECTORS = 4_096;

  /** A column's value is only pointed to, but each function's result takes memory of its own. */
  private static final int MOST_COMPUTED_MEBIBYTES = 64;

  private final List<Result.Column> selected = new ArrayList<>();
  private final List<Value> values = new ArrayList<>();
  private final BitSet computed = new BitSet();
  private final Mentions mentions = new Mentions();
  private final boolean wildcard;
  private final List<Result.Column> columns;

  /** For SELECT JSON, the type as which the selected values are written. */
  private final @Nullable UserType jsonRow;

  Projection(Select select, TermCompiler terms) {
    if (select.selectors().size() > MOST_SELECTORS) {
      throw invalid("A query may select at most " + MOST_SELECTORS + " values");
    }
    wildcard = select.selectors().isEmpty();
    TermCompiler selection = terms.selecting(mentions);
    if (wildcard) {
      for (Column column : terms.table().columns()) {
        add(new Term.ColumnName(column.name()), null, selection);
      }
    }
    select.selectors().forEach(selector -> add(selector.term(), selector.alias(), selection));
    if (select.json()) {
      columns = List.of(new Result.Column(terms.table().stored(), "[json]", ScalarType.UTF8));
      jsonRow =
          JsonValues.rowType(
              selected.stream().map(Result.Column::name).toList(),
              selected.stream().map(Result.Column::type).toList());
    } else {
      columns = List.copyOf(selected);
      jsonRow = null;
    }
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

  /** The answer for the scope's row. */
  List<@Nullable Bytes> of(Scope scope) {
    List<@Nullable Bytes> row = new ArrayList<>(values.size());
    long bytes = 0;
    for (Value selector : values) {
      Bytes value = selector.in(scope);
      bytes += value != null && computed.get(row.size()) ? value.length() : 0;
      if (bytes > MOST_COMPUTED_MEBIBYTES << 20) {
        throw invalid(
            "A row may have at most " + MOST_COMPUTED_MEBIBYTES + " MiB of computed values");
      }
      row.add(value);
    }
    return jsonRow == null ? row : Collections.singletonList(JsonValues.formatRow(jsonRow, row));
  }

  /** The answer for a group of rows. A column outside an aggregate has its value in the first. */
  List<@Nullable Bytes> ofGroup(Cursor<CqlRow> rows, Scope scope) {
    List<Aggregation> aggregations = mentions.aggregations();
    List<Aggregate.Total> totals =
        aggregations.stream().map(each -> each.function().start(each.resultType())).toList();
    CqlRow first = rows.next();
    for (CqlRow row = first; row != null; row = rows.next()) {
      for (int i = 0; i < totals.size(); i++) {
        totals.get(i).add(aggregations.get(i).argument().in(scope.at(row)));
      }
    }
    List<@Nullable Bytes> results = new ArrayList<>();
    totals.forEach(total -> results.add(total.result()));
    return of(scope.at(first).withTotals(results));
  }

  private void add(Term term, @Nullable String alias, TermCompiler terms) {
    TermCompiler.Typed typed = terms.typed(term, alias == null ? "[selection]" : alias);
    String name = alias == null ? named(term, terms.table()).toString() : alias;
    selected.add(new Result.Column(terms.table().stored(), name, typed.type()));
    computed.set(values.size(), !(term instanceof Term.ColumnName));
    values.add(typed.value());
  }

  /** Cassandra leaves a cast of a column to its own type out of the result's name. */
  private static Term named(Term term, CqlTable table) {
    return term instanceof Term.Cast cast
            && cast.term() instanceof Term.ColumnName column
            && table.column(column.name()).type().unreversed().equals(cast.type())
        ? column
        : term;
  }
}
