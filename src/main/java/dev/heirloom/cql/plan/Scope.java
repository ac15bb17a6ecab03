package dev.heirloom.cql.plan;

import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Value} may depend on.
 *
 * @param arguments a valid value for each bind marker
 * @param json for INSERT JSON, a valid value for each column of the table
 * @param row present while a query's selection is computed
 * @param totals the result of each aggregate, once all rows have been seen
 */
record Scope(
    Arguments arguments, Arguments json, @Nullable CqlRow row, List<@Nullable Bytes> totals) {

  Scope(Arguments arguments) {
    this(arguments, Arguments.NONE, null, List.of());
  }

  Scope withJson(Arguments columns) {
    return new Scope(arguments, columns, row, totals);
  }

  Scope at(@Nullable CqlRow newRow) {
    return new Scope(arguments, json, newRow, totals);
  }

  Scope withTotals(List<@Nullable Bytes> results) {
    return new Scope(arguments, json, row, results);
  }
}
