package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Select;
import dev.heirloom.cql.parse.Select.Ordering;
import dev.heirloom.cql.plan.SelectRun.RowRules;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.PartitionSource;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Partitioner;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A SELECT that has been checked against its table, and can be run any number of times. */
final class SelectPlan {
  private final CqlTable table;
  private final Partitioner partitioner;

  private final Where where;
  private final AccessPath path;
  private final Projection projection;
  private final RowOrder order;
  private final boolean distinct;
  private final boolean grouped;
  private final int groupWidth;
  private final @Nullable Value perPartitionLimit;
  private final @Nullable Value limit;
  private final BitSet needed = new BitSet();
  private final boolean wholePartitions;

  SelectPlan(Select select, TermCompiler terms) {
    this.table = terms.table();
    this.partitioner = terms.partitioner();

    this.projection = new Projection(select, terms);
    this.where = Where.of(select.where(), terms);
    this.path = AccessPath.choose(table, where, select.allowFiltering());
    this.grouped = !select.groupBy().isEmpty();
    this.groupWidth = grouped ? groupWidth(select) : table.clustering().size();
    this.order = RowOrder.of(select, aggregatesAll(), table, path);
    this.distinct = select.distinct();
    this.perPartitionLimit =
        terms.optional(select.perPartitionLimit(), "[per_partition_limit]", ScalarType.INT32);
    this.limit = terms.optional(select.limit(), "[limit]", ScalarType.INT32);
    Stream.concat(projection.used().stream(), where.others().stream().map(Restriction::column))
        .filter(column -> !column.isPrimaryKey())
        .forEach(column -> needed.set(column.position()));
    this.wholePartitions =
        where.clustering().isEmpty()
            && where.others().stream().allMatch(restriction -> restriction.column().isStatic());
    if (distinct) {
      checkDistinct();
    }
    if (perPartitionLimit != null && (distinct || aggregatesAll())) {
      throw invalid(
          "PER PARTITION LIMIT is not allowed with "
              + (distinct ? "SELECT DISTINCT queries" : "aggregate queries."));
    }
    if (projection.isOnlyOfStatics() && !where.clustering().isEmpty()) {
      throw invalid("Cannot restrict clustering columns when selecting only static columns");
    }
  }

  CqlTable table() {
    return table;
  }

  Partitioner partitioner() {
    return partitioner;
  }

  Projection projection() {
    return projection;
  }

  List<Result.Column> columns() {
    return projection.columns();
  }

  RowOrder order() {
    return order;
  }

  /** Whether the query selects or tests a column outside the primary key. */
  boolean needs(Column column) {
    return needed.get(column.position());
  }

  boolean isDistinct() {
    return distinct;
  }

  boolean isGrouped() {
    return grouped;
  }

  /** Whether all rows together make the answer's only row. */
  boolean aggregatesAll() {
    return projection.isAggregate() && !grouped;
  }

  /** How many clustering columns tell one partition's rows of the answer apart. */
  int groupWidth() {
    return groupWidth;
  }

  Result run(PartitionSource partitions, Scope scope, QueryOptions options) {
    Bytes state = options.pagingState();
    Page page =
        new Page(
            search(partitions, scope),
            state == null ? null : PagingState.decode(state, table),
            bound(limit, scope),
            Math.max(0, options.pageSize()));
    return new Result.Rows(columns(), page, page::state);
  }

  /** Runs the query to its end, and reports how that went instead of the rows. */
  Result explain(PartitionSource partitions, Scope scope) {
    SelectRun search = search(partitions, scope);
    long returned = 0;
    try (Page rows = new Page(search, null, bound(limit, scope), 0)) {
      while (rows.next() != null) {
        returned++;
      }
    }
    return new Explanation(table, partitioner)
        .of(path, search.target(), search.rowsRead(), returned);
  }

  private SelectRun search(PartitionSource partitions, Scope scope) {
    BoundAccess target = BoundAccess.of(where, path, partitioner, scope);
    // As in Cassandra, a query that can match nothing is not held to the rules of filtering.
    List<Restriction> restrictions = target.isEmpty() ? List.of() : path.filters();

    RowRules rules =
        new RowRules(
            filter(restrictions, true, scope),
            filter(restrictions, false, scope),
            wholePartitions,
            distinct ? 1 : bound(perPartitionLimit, scope));
    return new SelectRun(this, partitions, target, rules, scope);
  }

  /** GROUP BY names a prefix of the primary key, and may leave out the columns that = fixes. */
  private int groupWidth(Select select) {
    List<Column> key = table.primaryKey();
    int named = 0;
    for (String name : select.groupBy()) {
      Column column = table.column(name);
      if (!column.isPrimaryKey()) {
        throw invalid(
            "Group by is currently only supported on the columns of the PRIMARY KEY, got "
                + column);
      }
      int position = key.indexOf(column);
      if (position < named || !key.subList(named, position).stream().allMatch(where::fixes)) {
        throw invalid(
            "Group by currently only support groups of columns following their declared order in"
                + " the PRIMARY KEY");
      }
      named = position + 1;
    }
    int width = named - table.partitionKey().size();
    if (width < 0) {
      throw invalid("Group by is not supported on only a part of the partition key");
    }
    if (width > 0 && select.distinct()) {
      throw invalid("Grouping on clustering columns is not allowed for SELECT DISTINCT queries");
    }
    return width;
  }

  private static Predicate<CqlRow> filter(
      List<Restriction> restrictions, boolean ofPartition, Scope scope) {
    if (restrictions.isEmpty()) {
      return row -> true;
    }
    List<Predicate<CqlRow>> tests =
        restrictions.stream()
            .filter(restriction -> restriction.column().isOfPartition() == ofPartition)
            .map(restriction -> restriction.filter(scope))
            .toList();
    return row -> tests.stream().allMatch(test -> test.test(row));
  }

  private void checkDistinct() {
    Optional<Column> varying =
        Stream.concat(
                projection.used().stream(),
                Stream.concat(where.clustering().all().stream(), where.others().stream())
                    .map(Restriction::column))
            .filter(column -> !column.isOfPartition())
            .findFirst();
    // Cassandra keeps the columns of a static family as static columns.
    if (varying.isPresent() && table.layout() != Layout.STATIC) {
      throw invalid(
          "SELECT DISTINCT queries must only request partition key columns and/or static columns (not %s)"
              .formatted(varying.get()));
    }
    for (Column column : table.partitionKey()) {
      if (!path.byKey() && !projection.used().contains(column)) {
        throw invalid(
            "SELECT DISTINCT queries must request all the partition key columns (missing "
                + column
                + ")");
      }
    }
  }

  private static long bound(@Nullable Value limit, Scope scope) {
    long rows =
        limit == null || !limit.isSet(scope) ? Long.MAX_VALUE : limit.number(scope, "LIMIT");
    if (rows <= 0) {
      throw invalid("LIMIT must be strictly positive");
    }
    return rows;
  }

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
              column.isClustering()
                  ? "Order by currently only support the ordering of columns following their declared order in the PRIMARY KEY: "
                      + Column.names(table.clustering())
                  : "Order by is currently only supported on the clustered columns of the PRIMARY KEY, got "
                      + column);
        }
        directions.add(orderings.get(i).descending() != column.isDescending());
      }
      if (directions.size() > 1) {
        throw invalid(
            "Unsupported order by relation: it must follow the table's clustering order, or reverse all of it");
      }
      boolean reversed = directions.contains(true);
      // As in Cassandra, an aggregate sees partitions in turn, and DISTINCT ranks their first rows.
      return new RowOrder(
          isAggregate ? 0 : orderings.size(), reversed, reversed && !select.distinct());
    }
  }
}
