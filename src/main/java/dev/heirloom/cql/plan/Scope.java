package dev.heirloom.cql.plan;

import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Value} may depend on.
 *
 * @param arguments a valid value for each bind marker
 * @param row present while a query's selection is computed
 * @param totals the result of each aggregate, once all rows have been seen
 */
record Scope(List<@Nullable Bytes> arguments, @Nullable CqlRow row, List<@Nullable Bytes> totals) {
  Scope at(@Nullable CqlRow newRow) {
    return new Scope(arguments, newRow, totals);
  }

  Scope withTotals(List<@Nullable Bytes> results) {
    return new Scope(arguments, row, results);
  }
}
