package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Ordering;
import dev.heirloom.cql.parse.Select;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What ORDER BY asks for. Rows are never sorted: they are read forwards or backwards.
 *
 * @param columns by how many clustering columns several partitions are merged; with 0 they follow
 *     one another
 * @param reversed whether the merge goes against the stored order
 * @param readsBackwards whether each partition is read against it
 */
record RowOrder(int columns, boolean reversed, boolean readsBackwards) {
  static RowOrder of(Select select, boolean isAggregate, CqlTable table, AccessPath path) {
    List<Ordering> orderings = select.orderBy();
    if (orderings.isEmpty()) {
      return new RowOrder(0, false, false);
    }
    if (path.index() != null) {
      throw invalid("ORDER BY with 2ndary indexes is not supported.");
    }
    if (!path.byKey()) {
      throw invalid(
          "ORDER BY is only supported when the partition key is restricted by an EQ or an IN.");
    }
    Set<Boolean> directions = new HashSet<>();
    for (int i = 0; i < orderings.size(); i++) {
      Column column = table.column(orderings.get(i).column());
      if (!column.isClustering() || column.position() != i) {
        throw invalid(
            "ORDER BY must name clustering columns in their order (%s), and cannot have %s here"
                .formatted(Column.names(table.clustering()), column));
      }
      directions.add(orderings.get(i).descending() != column.isDescending());
    }
    if (directions.size() > 1) {
      throw invalid("ORDER BY must follow the table's clustering order, or reverse all of it");
    }
    boolean reversed = directions.contains(true);
    // As in Cassandra, an aggregate sees partitions in turn, and DISTINCT ranks their first rows.
    return new RowOrder(
        isAggregate ? 0 : orderings.size(), reversed, reversed && !select.distinct());
  }
}
