package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.thriftapi.CallArguments.optional;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.family.ColumnScope;
import dev.heirloom.family.FamilyValidator;
import dev.heirloom.family.SliceQuery;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.thrift.Cassandra.get_indexed_slices_args;
import dev.heirloom.thrift.Cassandra.get_paged_slice_args;
import dev.heirloom.thrift.Cassandra.get_range_slices_args;
import dev.heirloom.thrift.IndexClause;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** The methods that read rows in the order of the ring. */
record ScanCalls(Store store, KeyRanges ranges) {

  void getRangeSlices(ThriftSession session, get_range_slices_args args, Reply reply)
      throws TException {
    FamilyValidator family = session.family(args.column_parent.column_family);
    SliceQuery query = CallArguments.query(family, args.column_parent, args.predicate);
    Scan scan =
        new Scan(
            ranges.of(args.range),
            filters(family, requireNonNullElse(args.range.row_filter, List.of())),
            CallArguments.level(args.consistency_level).forRead());
    writeRows(scan, query, args.range.count, reply.stream().keySlices());
  }

  void getIndexedSlices(ThriftSession session, get_indexed_slices_args args, Reply reply)
      throws TException {
    FamilyValidator family =
        session.family(args.column_parent.column_family).requireCounters(false);
    SliceQuery query = CallArguments.query(family, args.column_parent, args.column_predicate);
    IndexClause clause = args.index_clause;
    List<Filter> filters = filters(family, clause.expressions);
    if (filters.isEmpty()) {
      throw invalid("index clause list may not be empty");
    }
    if (filters.stream().noneMatch(family::hasIndexFor)) {
      throw invalid("No indexed columns present in index clause with operator EQ");
    }
    if (clause.count < 0) {
      throw invalid("get_indexed_slices requires non-negative count");
    }
    Scan scan =
        new Scan(
            List.of(ranges.startingAt(clause.start_key)),
            filters,
            CallArguments.level(args.consistency_level).forRead());
    writeRows(scan, query, clause.count, reply.stream().keySlices());
  }

  /** The range's count is of columns here, and the start column applies to the start key alone. */
  void getPagedSlice(ThriftSession session, get_paged_slice_args args, Reply reply)
      throws TException {
    ColumnScope parent = session.family(args.column_family).row();
    List<KeyRange> keyRanges = ranges.of(args.range);
    Consistency consistency = CallArguments.level(args.consistency_level).forRead();
    if (args.range.getRow_filterSize() > 0) {
      throw invalid("Cross-row paging is not supported along with index clauses");
    }
    int left = args.range.count;
    SliceQuery whole = SliceQuery.of(parent, List.of(Slice.ALL), false, left);
    Slice rest = parent.between(optional(args.start_column), null, false);
    Bytes startKey = args.range.isSetStart_key() ? Bytes.wrap(args.range.start_key) : Bytes.EMPTY;
    CellWriter.KeySlices out = reply.stream().keySlices();
    if (!startKey.isEmpty() && !keyRanges.isEmpty()) {
      Scan first =
          new Scan(List.of(KeyRange.only(startKey, ranges.partitioner())), List.of(), consistency);
      left =
          writeColumns(first, SliceQuery.of(parent, List.of(rest), false, left), null, left, out);
    }
    writeColumns(new Scan(keyRanges, List.of(), consistency), whole, startKey, left, out);
    out.finish();
  }

  private void writeRows(Scan scan, SliceQuery query, int rows, CellWriter.KeySlices out) {
    spend(
        rows,
        scan,
        query,
        (row, left) -> {
          out.add(row, query, query.count());
          return 1;
        });
    out.finish();
  }

  private int writeColumns(
      Scan scan, SliceQuery query, @Nullable Bytes doneKey, int columns, CellWriter.KeySlices out) {
    return spend(
        columns,
        scan,
        query,
        (row, left) -> row.key().equals(doneKey) ? 0 : out.add(row, query, left));
  }

  /** Hands over rows until they have used up the count, and returns what is left of it. */
  private int spend(int count, Scan scan, SliceQuery query, RowSpender spender) {
    int left = count;
    for (int i = 0; i < scan.ranges().size() && left > 0; i++) {
      KeyRange range = scan.ranges().get(i);
      try (Cursor<Row> rows =
          store.scan(query.table(), range, scan.filters(), query.selection(), scan.consistency())) {
        for (Row row = rows.next(); row != null; row = left > 0 ? rows.next() : null) {
          left -= spender.spend(row, left);
        }
      }
    }
    return left;
  }

  private static List<Filter> filters(FamilyValidator family, List<IndexExpression> expressions) {
    List<Filter> filters = new ArrayList<>(expressions.size());
    for (IndexExpression expression : expressions) {
      filters.add(
          family.filter(
              Bytes.wrap(expression.column_name),
              Filter.Operator.valueOf(expression.op.name()),
              Bytes.wrap(expression.value)));
    }
    return filters;
  }

  private record Scan(List<KeyRange> ranges, List<Filter> filters, Consistency consistency) {}

  /** Writes a row, and returns how much of the count that took. */
  @FunctionalInterface
  private interface RowSpender {
    int spend(Row row, int left);
  }
}
