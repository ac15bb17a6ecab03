package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.thriftapi.CallArguments.optional;

import dev.heirloom.family.ColumnScope;
import dev.heirloom.family.FamilyValidator;
import dev.heirloom.family.SliceQuery;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.thrift.Cassandra.get_args;
import dev.heirloom.thrift.Cassandra.get_count_args;
import dev.heirloom.thrift.Cassandra.get_multi_slice_args;
import dev.heirloom.thrift.Cassandra.get_slice_args;
import dev.heirloom.thrift.Cassandra.multiget_count_args;
import dev.heirloom.thrift.Cassandra.multiget_slice_args;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ColumnSlice;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.MultiSliceRequest;
import dev.heirloom.thrift.NotFoundException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** The methods that read rows by key. */
record ReadCalls(Store store) {

  void get(ThriftSession session, get_args args, Reply reply) throws TException {
    ColumnPath path = args.column_path;
    FamilyValidator family = session.family(path.column_family);
    ColumnScope parent = family.parentOnPath(optional(path.super_column));
    SliceQuery query;
    if (path.column != null) {
      query = SliceQuery.of(parent, List.of(parent.child(Bytes.wrap(path.column))), false, 1);
    } else if (family.isSuper()) {
      query = SliceQuery.of(family.row(), List.of(parent.all()), false, 1);
    } else {
      throw invalid("column parameter is not optional for standard CF " + path.column_family);
    }
    try (Cursor<Cell> cells = read(family, args.key, query, args.consistency_level)) {
      if (!reply.stream().oneColumn(cells, query)) {
        throw new NotFoundException();
      }
    }
  }

  void getSlice(ThriftSession session, get_slice_args args, Reply reply) throws TException {
    FamilyValidator family = session.family(args.column_parent.column_family);
    SliceQuery query = CallArguments.query(family, args.column_parent, args.predicate);
    try (Cursor<Cell> cells = read(family, args.key, query, args.consistency_level)) {
      reply.stream().columns(cells, query);
    }
  }

  void getMultiSlice(ThriftSession session, get_multi_slice_args args, Reply reply)
      throws TException {
    MultiSliceRequest request = args.request;
    if (request.column_parent == null || request.column_slices == null || request.count < 0) {
      throw invalid("get_multi_slice requires column_parent, column_slices and non-negative count");
    }
    FamilyValidator family = session.family(request.column_parent.column_family);
    if (family.isSuper()) {
      throw invalid("get_multi_slice does not support super columns");
    }
    ColumnScope parent = family.parent(optional(request.column_parent.super_column));
    SliceQuery query =
        SliceQuery.of(parent, slices(request, parent), request.reversed, request.count);
    try (Cursor<Cell> cells = read(family, request.key, query, request.consistency_level)) {
      reply.stream().columns(cells, query);
    }
  }

  int getCount(ThriftSession session, get_count_args args) {
    FamilyValidator family = session.family(args.column_parent.column_family);
    SliceQuery query = CallArguments.countQuery(family, args.column_parent, args.predicate);
    try (Cursor<Cell> cells = read(family, args.key, query, args.consistency_level)) {
      return query.countIn(cells);
    }
  }

  void multigetSlice(ThriftSession session, multiget_slice_args args, Reply reply)
      throws TException {
    FamilyValidator family = session.family(args.column_parent.column_family);
    SliceQuery query = CallArguments.query(family, args.column_parent, args.predicate);
    try (Cursor<Row> rows = readAll(family, args.keys, query, args.consistency_level)) {
      reply.stream().columnsByKey(rows, query);
    }
  }

  Map<ByteBuffer, Integer> multigetCount(ThriftSession session, multiget_count_args args) {
    FamilyValidator family = session.family(args.column_parent.column_family);
    SliceQuery query = CallArguments.query(family, args.column_parent, args.predicate);
    Map<ByteBuffer, Integer> counts = new TreeMap<>();
    try (Cursor<Row> rows = readAll(family, args.keys, query, args.consistency_level)) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        counts.put(row.key().toBuffer(), query.countIn(row.cells()));
      }
    }
    return counts;
  }

  private static List<Slice> slices(MultiSliceRequest request, ColumnScope parent) {
    DataType comparator = parent.table().comparator();
    List<Slice> slices = new ArrayList<>();
    for (ColumnSlice sent : request.column_slices) {
      Slice slice = parent.between(optional(sent.start), optional(sent.finish), request.reversed);
      if (slice.isInverted(comparator)) {
        throw invalid(
            request.reversed
                ? "Reversed column slice at index " + slices.size() + " had start less than finish"
                : "Column slice at index " + slices.size() + " had start greater than finish");
      }
      slices.add(slice);
    }
    return Selection.union(slices, comparator).slices();
  }

  private Cursor<Cell> read(
      FamilyValidator family, @Nullable ByteBuffer key, SliceQuery query, ConsistencyLevel level) {
    Consistency consistency = CallArguments.level(level).forRead();
    return store.read(family.table(), family.key(optional(key)), query.selection(), consistency);
  }

  private Cursor<Row> readAll(
      FamilyValidator family, List<ByteBuffer> keys, SliceQuery query, ConsistencyLevel level) {
    Consistency consistency = CallArguments.level(level).forRead();
    Set<Bytes> distinct = new LinkedHashSet<>();
    for (ByteBuffer key : keys) {
      distinct.add(family.key(optional(key)));
    }
    return store.readAll(family.table(), List.copyOf(distinct), query.selection(), consistency);
  }
}
