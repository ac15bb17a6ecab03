package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverErrors.unsupported;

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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The CQL that changes one row.
 *
 * @param stamped whether changes keep their timestamps. Cassandra stamps counters and conditional
 *     writes itself.
 */
record RowStatements(FamilyMapping family, Bytes key, boolean stamped)
    implements Change.Visitor<List<CqlBuilder>> {
  List<CqlBuilder> of(List<Change> changes) {
    return changes.stream()
        .flatMap(change -> change.accept(this).stream())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  @Override
  public List<CqlBuilder> delete(Change.Delete delete) {
    return delete(Slice.only(delete.name()), delete.timestamp());
  }

  @Override
  public List<CqlBuilder> deleteSlice(Change.DeleteSlice delete) {
    return delete(delete.slice(), delete.timestamp());
  }

  /** A statement that changes nothing, and fails its batch unless the cell has this value. */
  CqlBuilder condition(Bytes name, @Nullable Bytes expected) {
    return condition(family.columnOf(name), family.where(key, name), expected);
  }

  /** The same for a cell that was written before its name was declared, and never since. */
  List<CqlBuilder> conditionOnUndeclared(Bytes name, Bytes expected) {
    return List.of(
        condition(name, null),
        condition(family.value(), family.where(key).add(family.named(name)), expected));
  }

  private CqlBuilder condition(StoredColumn column, CqlBuilder where, @Nullable Bytes expected) {
    CqlBuilder statement =
        update().addUnset(" SET " + column.cql() + " = ?").add(where).add(" IF " + column.cql());
    return expected == null ? statement.add(" = null") : statement.add(" = ?", expected);
  }

  /** An UPDATE, since an INSERT would leave a marker behind that outlives the cell. */
  @Override
  public List<CqlBuilder> put(Change.Put put) {
    checkCanFlush(put.name());
    family.weight().note(put.value().length());
    CqlBuilder update =
        update()
            .add(usingTimestamp(put.timestamp()))
            .add(stamped ? " AND TTL ?" : " USING TTL ?", Bytes.ofInt(put.ttl()))
            .add(" SET " + family.columnOf(put.name()).cql() + " = ?", put.value())
            .add(family.where(key, put.name()));
    if (put.ttl() == 0 || family.declared(put.name()).isEmpty()) {
      return List.of(update);
    }
    // A value from before the name was declared must not come back when this one expires.
    ClusteringRange undeclared = new ClusteringRange.Names(List.of(), List.of(put.name()));
    return List.of(update, delete(undeclared, put.timestamp()));
  }

  @Override
  public List<CqlBuilder> increment(Change.Increment increment) {
    checkCanFlush(increment.name());
    if (family.split(increment.name()).size() < family.clustering().size()) {
      // It would fail inside Cassandra's counter cache, and look like a timeout.
      throw shortCounterName();
    }
    String column = family.columnOf(increment.name()).cql();
    return List.of(
        update()
            .add(" SET " + column + " = " + column + " + ?", Bytes.ofLong(increment.delta()))
            .add(family.where(key, increment.name())));
  }

  private List<CqlBuilder> delete(Slice slice, long timestamp) {
    if (slice.equals(Slice.ALL)) {
      return List.of(delete("", timestamp).add(family.where(key)));
    }
    checkCanFlush(slice.first());
    checkCanFlush(slice.last());
    List<CqlBuilder> statements = new ArrayList<>();
    for (ClusteringRange span : family.spansOf(List.of(slice))) {
      statements.add(delete(span, timestamp));
    }
    List<StoredColumn> declared = family.declaredIn(List.of(slice));
    if (!declared.isEmpty()) {
      statements.add(delete(FamilyMapping.list(declared), timestamp).add(family.where(key)));
    }
    return statements;
  }

  private CqlBuilder delete(ClusteringRange span, long timestamp) {
    String value = family.value().cql();
    if (!(span instanceof ClusteringRange.ShortName)) {
      return delete(span instanceof ClusteringRange.Names ? value : "", timestamp)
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

  private CqlBuilder delete(String columns, long timestamp) {
    return new CqlBuilder("DELETE " + columns + " FROM " + family.stored().cql())
        .add(usingTimestamp(timestamp));
  }

  private CqlBuilder update() {
    return new CqlBuilder("UPDATE " + family.stored().cql());
  }

  private CqlBuilder usingTimestamp(long timestamp) {
    return stamped
        ? new CqlBuilder(" USING TIMESTAMP ?", Bytes.ofLong(timestamp))
        : new CqlBuilder("");
  }

  private RequestException shortCounterName() {
    return unsupported(
        family.table(),
        "Cassandra 5 cannot change a counter whose name lacks components; copy it into a new family");
  }

  /**
   * Refuses a name or a bound with a clustering value of a composite class whose reversed component
   * is empty. With BTI files, one of them fails a Cassandra 5 node's flush and then its restart.
   */
  private void checkCanFlush(@Nullable Bytes name) {
    List<Bytes> values = name == null ? List.of() : family.split(name);
    for (int i = 0; i < values.size(); i++) {
      if (hasEmptyReversedPart(family.clustering().get(i).type().unreversed(), values.get(i))) {
        throw unsupported(
            family.table(),
            "a name whose reversed component is empty can stop a Cassandra 5 node from flushing");
      }
    }
  }

  private static boolean hasEmptyReversedPart(DataType type, Bytes value) {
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
