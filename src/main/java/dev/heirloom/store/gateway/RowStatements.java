package dev.heirloom.store.gateway;

import static dev.heirloom.store.gateway.Failures.unsupported;

import dev.heirloom.model.Change;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.ReversedType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The CQL that changes one row.
 *
 * @param stamped whether changes keep their timestamps. Cassandra stamps counters and conditional
 *     writes itself.
 */
record RowStatements(Family family, Bytes key, boolean stamped) {
  List<Cql> of(List<Change> changes) {
    List<Cql> statements = new ArrayList<>();
    for (Change change : changes) {
      if (change instanceof Change.Put put) {
        statements.addAll(put(put));
      } else if (change instanceof Change.Increment increment) {
        statements.add(increment(increment));
      } else if (change instanceof Change.Delete delete) {
        statements.addAll(delete(Slice.only(delete.name()), delete.timestamp()));
      } else if (change instanceof Change.DeleteSlice delete) {
        statements.addAll(delete(delete.slice(), delete.timestamp()));
      }
    }
    return statements;
  }

  /** A statement that changes nothing, and fails its batch unless the cell has this value. */
  Cql condition(Bytes name, @Nullable Bytes expected) {
    String column = family.columnOf(name).cql();
    Cql statement =
        update()
            .addUnset(" SET " + column + " = ?")
            .add(family.where(key, name))
            .add(" IF " + column);
    return expected == null ? statement.add(" = null") : statement.add(" = ?", expected);
  }

  /** An UPDATE, since an INSERT would leave a marker behind that outlives the cell. */
  private List<Cql> put(Change.Put put) {
    checkStorable(put.name());
    Cql update =
        update()
            .add(usingTimestamp(put.timestamp()))
            .add(stamped ? " AND TTL ?" : " USING TTL ?", Bytes.ofInt(put.ttl()))
            .add(" SET " + family.columnOf(put.name()).cql() + " = ?", put.value())
            .add(family.where(key, put.name()));
    if (put.ttl() == 0 || family.declared(put.name()).isEmpty()) {
      return List.of(update);
    }
    // A value from before the name was declared must not come back when this one expires.
    Span undeclared = new Span.Names(List.of(), List.of(put.name()));
    return List.of(update, delete(undeclared, put.timestamp()));
  }

  private Cql increment(Change.Increment increment) {
    checkStorable(increment.name());
    if (family.split(increment.name()).size() < family.clustering().size()) {
      // It would fail inside Cassandra's counter cache, and look like a timeout.
      throw shortCounterName();
    }
    String column = family.columnOf(increment.name()).cql();
    return update()
        .add(" SET " + column + " = " + column + " + ?", Bytes.ofLong(increment.delta()))
        .add(family.where(key, increment.name()));
  }

  private List<Cql> delete(Slice slice, long timestamp) {
    if (slice.equals(Slice.ALL)) {
      return List.of(delete("", timestamp).add(family.where(key)));
    }
    checkStorable(slice.first());
    checkStorable(slice.last());
    List<Cql> statements = new ArrayList<>();
    for (Span span : family.spansOf(List.of(slice))) {
      statements.add(delete(span, timestamp));
    }
    List<StoredColumn> declared = family.declaredIn(List.of(slice));
    if (!declared.isEmpty()) {
      statements.add(delete(Family.list(declared), timestamp).add(family.where(key)));
    }
    return statements;
  }

  private Cql delete(Span span, long timestamp) {
    String value = family.value().cql();
    if (!(span instanceof Span.ShortName)) {
      return delete(span instanceof Span.Names ? value : "", timestamp)
          .add(family.where(key, span));
    }
    if (family.table().isCounter()) {
      throw shortCounterName();
    }
    // A DELETE would take the names that extend this one too.
    return update()
        .add(usingTimestamp(timestamp))
        .add(" SET " + value + " = null")
        .add(family.where(key, span));
  }

  private Cql delete(String columns, long timestamp) {
    return new Cql("DELETE " + columns + " FROM " + family.stored().cql())
        .add(usingTimestamp(timestamp));
  }

  private Cql update() {
    return new Cql("UPDATE " + family.stored().cql());
  }

  private Cql usingTimestamp(long timestamp) {
    return stamped ? new Cql(" USING TIMESTAMP ?", Bytes.ofLong(timestamp)) : new Cql("");
  }

  private RequestException shortCounterName() {
    return unsupported(
        family.table(),
        "Cassandra 5 cannot change a counter whose name lacks components; copy it into a new family");
  }

  /** With BTI files, one such name fails the node's flush and then its restart. */
  private void checkStorable(@Nullable Bytes name) {
    if (name == null) {
      return;
    }
    List<StoredColumn> columns = family.clustering();
    List<Bytes> values = family.split(name);
    for (int i = 0; i < values.size(); i++) {
      if (hasEmptyReversedComponent(columns.get(i).type().unreversed(), values.get(i))) {
        throw unsupported(
            family.table(),
            "a name whose reversed component is empty can stop a Cassandra 5 node from flushing");
      }
    }
  }

  private static boolean hasEmptyReversedComponent(DataType type, Bytes value) {
    if (type instanceof CompositeType composite) {
      List<Bytes> parts = Composite.decode(value).components();
      return IntStream.range(0, parts.size())
          .anyMatch(
              i -> parts.get(i).isEmpty() && composite.types().get(i) instanceof ReversedType);
    }
    return type instanceof DynamicCompositeType dynamic
        && dynamic.decode(value).stream()
            .anyMatch(part -> part.value().isEmpty() && part.type() instanceof ReversedType);
  }
}
