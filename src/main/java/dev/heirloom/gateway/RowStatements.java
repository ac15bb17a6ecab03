package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverErrors.unsupported;
import static java.util.Objects.requireNonNull;

import dev.heirloom.model.Cell;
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
record RowStatements(FamilyMapping family, Bytes key, boolean stamped)
    implements Change.Visitor<List<CqlBuilder>> {
  /** The write that makes another cell like one that was just read, whose TTL is the time left. */
  static Change.Put putOf(Cell cell) {
    return new Change.Put(cell.name(), cell.value(), cell.timestamp(), cell.ttl());
  }

  List<CqlBuilder> of(List<Change> changes) {
    List<CqlBuilder> statements = new ArrayList<>();
    changes.forEach(change -> statements.addAll(change.accept(this)));
    return statements;
  }

  @Override
  public List<CqlBuilder> delete(Change.Delete delete) {
    return deleteSlice(new Change.DeleteSlice(Slice.only(delete.name()), delete.timestamp()));
  }

  @Override
  public List<CqlBuilder> deleteSlice(Change.DeleteSlice deletion) {
    long timestamp = deletion.timestamp();
    if (deletion.slice().equals(Slice.ALL)) {
      return List.of(delete("", timestamp).add(family.where(key)));
    }
    checkCanFlush(deletion.slice().first());
    checkCanFlush(deletion.slice().last());
    List<CqlBuilder> statements = new ArrayList<>();
    for (ClusteringRange span : family.spansOf(deletion)) {
      statements.add(delete(span, timestamp));
    }
    List<StoredColumn> statics = new ArrayList<>(family.declaredIn(List.of(deletion.slice())));
    statics.removeIf(column -> !covers(deletion, column.name()));
    for (var copy : family.copies().entrySet()) {
      if (covers(deletion, copy.getKey())) {
        statics.add(copy.getValue());
      }
    }
    if (!statics.isEmpty()) {
      statements.add(delete(FamilyMapping.list(statics), timestamp).add(family.where(key)));
    }
    return statements;
  }

  private boolean covers(Change.DeleteSlice deletion, Bytes name) {
    Slice slice = deletion.slice();
    DataType order = family.table().comparator();
    return slice.contains(name, order)
        && !(deletion.sparesFirst()
            && slice.first() != null
            && order.compare(slice.first(), name) == 0)
        && !(deletion.sparesLast()
            && slice.last() != null
            && order.compare(slice.last(), name) == 0);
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

  @Override
  public List<CqlBuilder> put(Change.Put put) {
    checkCanFlush(put.name());
    family.weight().note(put.value().length());
    CqlBuilder update = set(family.columnOf(put.name()), put).add(family.where(key, put.name()));
    if (family.stored().splitsNames()
        && family.split(put.name()).size() < family.clustering().size()) {
      update.needing(CqlBuilder.View.COMPACT);
    }
    if (family.copies().containsKey(put.name())) {
      return List.of(update, copy(put));
    }
    if (put.ttl() == 0 || family.declared(put.name()).isEmpty()) {
      return List.of(update);
    }
    // A value from before the name was declared must not come back when this one expires.
    ClusteringRange undeclared = new ClusteringRange.Names(List.of(), List.of(put.name()));
    return List.of(update, delete(undeclared, put.timestamp()));
  }

  /** Sets the copy of an indexed cell, and not the cell itself. */
  CqlBuilder copy(Change.Put put) {
    return set(requireNonNull(family.copies().get(put.name())), put).add(family.where(key));
  }

  /** An UPDATE, since an INSERT would leave a marker behind that outlives the cell. */
  private CqlBuilder set(StoredColumn column, Change.Put put) {
    return update()
        .add(usingTimestamp(put.timestamp()))
        .add(stamped ? " AND TTL ?" : " USING TTL ?", Bytes.ofInt(put.ttl()))
        .add(" SET " + column.cql() + " = ?", put.value());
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

  private CqlBuilder delete(ClusteringRange span, long timestamp) {
    String value = family.value().cql();
    boolean isOldSuper = family.stored().isSuper();
    if (isOldSuper
        && span instanceof ClusteringRange.Range range
        && !range.prefix().isEmpty()
        && (range.lower() != null || range.upper() != null)) {
      throw unsupported(
          family.table(),
          "Cassandra 3.11 cannot delete a range of subcolumns until heirloom upgrade-prepare has moved the family");
    }
    if (!(span instanceof ClusteringRange.ShortName)) {
      return delete(span instanceof ClusteringRange.Names && !isOldSuper ? value : "", timestamp)
          .add(family.where(key, span));
    }
    if (family.table().isCounter()) {
      throw shortCounterName();
    }
    // A DELETE would take the names that extend this one too.
    return update()
        .add(usingTimestamp(timestamp))
        .add(" SET " + value + " = null")
        .add(family.where(key, span))
        .needing(CqlBuilder.View.COMPACT);
  }

  private CqlBuilder delete(String columns, long timestamp) {
    return new CqlBuilder("DELETE " + columns + " FROM " + family.stored().cql())
        .needing(family.view())
        .add(usingTimestamp(timestamp));
  }

  private CqlBuilder update() {
    return new CqlBuilder("UPDATE " + family.stored().cql()).needing(family.view());
  }

  private CqlBuilder usingTimestamp(long timestamp) {
    return stamped
        ? new CqlBuilder(" USING TIMESTAMP ?", Bytes.ofLong(timestamp))
        : new CqlBuilder("");
  }

  private RequestException shortCounterName() {
    return unsupported(
        family.table(),
        "CQL cannot change a counter whose name lacks components; copy it into a new family");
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
