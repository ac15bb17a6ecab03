package dev.heirloom.server.calls;

import static dev.heirloom.model.RequestException.invalid;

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
final class ReadCalls {
  private final Store store;

  ReadCalls(Store store) {
    this.store = store;
  }

  void get(Session session, get_args args, Reply reply) throws TException {
    ColumnPath path = args.column_path;
    Family family = family(path.column_family, session);
    Parent parent = family.parentOnPath(path.super_column);
    Query query;
    if (path.column != null) {
      query = Query.of(parent, List.of(parent.child(path.column)), false, 1);
    } else if (family.isSuper()) {
      query = Query.of(family.row(), List.of(parent.all()), false, 1);
    } else {
      throw invalid("column parameter is not optional for standard CF " + path.column_family);
    }
    try (Cursor<Cell> cells = read(family, args.key, query, args.consistency_level)) {
      if (!reply.stream().oneColumn(cells, query)) {
        throw new NotFoundException();
      }
    }
  }

  void getSlice(Session session, get_slice_args args, Reply reply) throws TException {
    Family family = family(args.column_parent.column_family, session);
    Query query = Query.of(family.parent(args.column_parent), args.predicate);
    try (Cursor<Cell> cells = read(family, args.key, query, args.consistency_level)) {
      reply.stream().columns(cells, query);
    }
  }

  void getMultiSlice(Session session, get_multi_slice_args args, Reply reply) throws TException {
    MultiSliceRequest request = args.request;
    if (request.column_parent == null || request.column_slices == null || request.count < 0) {
      throw invalid("get_multi_slice requires column_parent, column_slices and non-negative count");
    }
    Family family = family(request.column_parent.column_family, session);
    if (family.isSuper()) {
      throw invalid("get_multi_slice does not support super columns");
    }
    Parent parent = family.parent(request.column_parent);
    Query query = Query.of(parent, slices(request, parent), request.reversed, request.count);
    try (Cursor<Cell> cells = read(family, request.key, query, request.consistency_level)) {
      reply.stream().columns(cells, query);
    }
  }

  int getCount(Session session, get_count_args args) {
    Family family = family(args.column_parent.column_family, session);
    Query query = Query.forCounting(family, args.column_parent, args.predicate);
    try (Cursor<Cell> cells = read(family, args.key, query, args.consistency_level)) {
      return query.countIn(cells);
    }
  }

  void multigetSlice(Session session, multiget_slice_args args, Reply reply) throws TException {
    Family family = family(args.column_parent.column_family, session);
    Query query = Query.of(family.parent(args.column_parent), args.predicate);
    try (Cursor<Row> rows = readAll(family, args.keys, query, args.consistency_level)) {
      reply.stream().columnsByKey(rows, query);
    }
  }

  Map<ByteBuffer, Integer> multigetCount(Session session, multiget_count_args args) {
    Family family = family(args.column_parent.column_family, session);
    Query query = Query.of(family.parent(args.column_parent), args.predicate);
    Map<ByteBuffer, Integer> counts = new TreeMap<>();
    try (Cursor<Row> rows = readAll(family, args.keys, query, args.consistency_level)) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        counts.put(row.key().toBuffer(), query.countIn(row.cells()));
      }
    }
    return counts;
  }

  private static List<Slice> slices(MultiSliceRequest request, Parent parent) {
    DataType comparator = parent.table().comparator();
    List<Slice> slices = new ArrayList<>();
    for (ColumnSlice sent : request.column_slices) {
      Slice slice = parent.between(sent.start, sent.finish, request.reversed);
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
      Family family, @Nullable ByteBuffer key, Query query, ConsistencyLevel level) {
    Consistency consistency = Levels.of(level).forRead();
    return store.read(family.table(), family.key(key), query.selection(), consistency);
  }

  private Cursor<Row> readAll(
      Family family, List<ByteBuffer> keys, Query query, ConsistencyLevel level) {
    Consistency consistency = Levels.of(level).forRead();
    Set<Bytes> distinct = new LinkedHashSet<>();
    for (ByteBuffer key : keys) {
      distinct.add(family.key(key));
    }
    return store.readAll(family.table(), List.copyOf(distinct), query.selection(), consistency);
  }

  private Family family(String name, Session session) {
    return Family.named(name, session, store.catalog().schema());
  }
}
