package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.plan.Restriction.IndexUse;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a query finds its rows. Choosing it also decides whether the query is legal, by Cassandra
 * 3.11's rules: one that could read far more than it returns must say ALLOW FILTERING.
 *
 * @param byKey whether the partitions are named by = and IN, not found by a scan or an index
 * @param filters what each row that is read must still satisfy
 */
record AccessPath(boolean byKey, @Nullable IndexUse index, List<Restriction> filters) {
  /** Applications match on Cassandra's sentences, so the cause follows them. */
  private static final String NEEDS_FILTERING =
      "Cannot execute this query as it might involve data filtering and thus may have"
          + " unpredictable performance. If you want to execute this query despite the performance"
          + " unpredictability, use ALLOW FILTERING. ";

  static AccessPath choose(CqlTable table, Where where, boolean allowFiltering) {
    ClusteringRestrictions clustering = where.clustering();
    boolean byKey = where.partition().unlisted().isEmpty();
    List<Restriction> filters = new ArrayList<>(where.others());
    filters.addAll(clustering.unseekable());
    if (!byKey) {
      filters.addAll(where.partition().all());
    }
    IndexUse index = byKey && filters.isEmpty() ? null : firstIndex(table, where);
    if (where.partition().hasIn() && (!byKey || index != null)) {
      throw invalid(
          byKey
              ? "Select on indexed columns and with IN clause for the PRIMARY KEY are not supported"
              : "IN restrictions are not supported when the query involves filtering, as it does without = or IN on "
                  + Column.names(where.partition().unlisted()));
    }
    if (!allowFiltering) {
      checkCheap(where, byKey, index);
    }
    if (!table.cellNames().hasExclusiveBounds()) {
      filters.addAll(clustering.range());
    }
    return new AccessPath(byKey, index, filters);
  }

  private static @Nullable IndexUse firstIndex(CqlTable table, Where where) {
    return Stream.of(where.others(), where.clustering().all(), where.partition().all())
        .flatMap(List::stream)
        .flatMap(restriction -> restriction.indexIn(table).stream())
        .findFirst()
        .orElse(null);
  }

  private static void checkCheap(Where where, boolean byKey, @Nullable IndexUse index) {
    ClusteringRestrictions clustering = where.clustering();
    if (!clustering.unseekable().isEmpty() && (index == null || !clustering.range().isEmpty())) {
      throw invalid(clustering.whyUnseekable() + ". ALLOW FILTERING lifts this rule");
    }
    if (index != null) {
      checkOnlyIndexed(where, byKey, index);
    } else if (!byKey && !(where.partition().all().isEmpty() && clustering.isEmpty())) {
      throw invalid(
          NEEDS_FILTERING
              + "Every partition would be read, as the partition key needs = or IN on "
              + Column.names(where.partition().unlisted()));
    } else if (!where.others().isEmpty()) {
      throw invalid(
          NEEDS_FILTERING
              + "Column %s is not in the primary key, and no index serves its restriction"
                  .formatted(where.others().get(0).column()));
    }
  }

  /** An index answers one restriction. Only a seek within a known partition may be added to it. */
  private static void checkOnlyIndexed(Where where, boolean byKey, IndexUse index) {
    List<Restriction> unserved = new ArrayList<>(where.others());
    if (!byKey) {
      unserved.addAll(where.partition().all());
    }
    if (!byKey || !where.clustering().unseekable().isEmpty()) {
      unserved.addAll(where.clustering().all());
    }
    if (unserved.size() > 1 || unserved.get(0).columns().size() > 1) {
      throw invalid(
          NEEDS_FILTERING
              + "Index %s serves one restriction on %s, and the others would filter its rows"
                  .formatted(index.index().name(), index.column()));
    }
  }
}
