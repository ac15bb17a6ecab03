package dev.heirloom.cql.read;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.statement.Ordering;
import dev.heirloom.cql.table.Column;
import dev.heirloom.cql.table.CqlTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What ORDER BY asks for. Rows are never sorted: they are read forwards or backwards.
 *
 * @param columns how many clustering columns it names
 */
record RowOrder(int columns, boolean reversed) {
  static RowOrder of(List<Ordering> orderings, CqlTable table, AccessPath path) {
    if (orderings.isEmpty()) {
      return new RowOrder(0, false);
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
    return new RowOrder(orderings.size(), directions.contains(true));
  }
}
