package dev.heirloom.gateway;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Selection;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.type.Bytes;
import java.util.List;

/**
 * Finds the keys of a family's rows. Their cells are read afterwards, since a CQL scan can neither
 * reverse a row nor list one that has no cell in the slice.
 */
record KeyFinder(
    ClusterSession cluster,
    Partitioner partitioner,
    FamilyMapping family,
    Consistency consistency) {
  /** A little more than the 100 rows that Thrift clients ask for by default. */
  private static final int KEYS_PER_PAGE = 200;

  /** The keys in {@code range} whose rows pass all filters, in ring order. */
  Cursor<Bytes> keys(KeyRange range, List<Filter> filters) {
    if (range.last() != null && range.last().token().isMinimum()) {
      // No row comes that early, and CQL would take the bound for the end of the ring.
      return Cursor.over(List.of());
    }
    Cursor<Bytes> keys =
        cluster
            .query(cluster.select(select(range, filters), consistency).setPageSize(KEYS_PER_PAGE))
            .map(family::keyIn)
            // CQL bounds a scan by token alone, and several keys may share one.
            .filter(key -> range.contains(Position.of(key, partitioner)));
    return filters.isEmpty() ? keys : passing(keys, filters);
  }

  private CqlBuilder select(KeyRange range, List<Filter> filters) {
    Filter indexed = filters.stream().filter(this::isIndexed).findFirst().orElse(null);
    if (indexed == null) {
      return selectKeys("SELECT DISTINCT ", range);
    }
    CqlBuilder hasValue =
        new CqlBuilder(" AND " + family.columnOf(indexed.name()).cql() + " = ?", indexed.value());
    if (family.declared(indexed.name()).isPresent()) {
      return selectKeys("SELECT DISTINCT ", range).add(hasValue);
    }
    // The index has every undeclared cell of that value, whatever its name.
    return selectKeys("SELECT ", range)
        .add(hasValue)
        .add(family.named(indexed.name()))
        .add(" ALLOW FILTERING");
  }

  private CqlBuilder selectKeys(String verb, KeyRange range) {
    String key = FamilyMapping.list(family.key());
    Position first = range.first();
    CqlBuilder select =
        new CqlBuilder(verb + key + " FROM " + family.stored().cql() + " WHERE token(" + key + ")")
            .add(first.key() == null ? " > ?" : " >= ?", partitioner.toValue(first.token()));
    return range.last() == null
        ? select
        : select.add(" AND token(" + key + ") <= ?", partitioner.toValue(range.last().token()));
  }

  /** Cassandra's indexes leave out empty values. */
  private boolean isIndexed(Filter filter) {
    return filter.operator() == Filter.Operator.EQ
        && !filter.value().isEmpty()
        && family.stored().indexes().containsKey(family.columnOf(filter.name()));
  }

  private Cursor<Bytes> passing(Cursor<Bytes> keys, List<Filter> filters) {
    Selection filtered =
        Selection.names(filters.stream().map(Filter::name).toList(), family.table().comparator());
    CellReader reads = new CellReader(cluster, family, filtered, consistency);
    return reads
        .startAll(keys, Row::new)
        .filter(row -> passes(row.cells().toList(), filters))
        .map(Row::key);
  }

  private boolean passes(List<Cell> cells, List<Filter> filters) {
    return filters.stream()
        .allMatch(filter -> cells.stream().anyMatch(cell -> satisfies(cell, filter)));
  }

  private boolean satisfies(Cell cell, Filter filter) {
    return family.table().comparator().compare(cell.name(), filter.name()) == 0
        && filter.accepts(cell, family.table());
  }
}
