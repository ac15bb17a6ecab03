package dev.heirloom.cql.plan;

import dev.heirloom.cql.schema.Column;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a query's selectors ask of its rows, gathered as they are compiled. */
public record Mentions(Set<Column> columns, List<Aggregation> aggregations) {
  /** One call of an aggregate. Its place in the list is its place in {@link Scope#totals}. */
  public record Aggregation(Aggregate function, DataType resultType, Value argument) {}

  public Mentions() {
    this(new LinkedHashSet<>(), new ArrayList<>());
  }
}
