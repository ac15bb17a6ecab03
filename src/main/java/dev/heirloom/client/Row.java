package dev.heirloom.client;

import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A handle on one row, or on one super column of a row. It holds no cells, and the row need not
 * exist. {@link Values} says what names and values may be.
 */
public final class Row {
  private final ColumnFamily family;
  private final Bytes key;
  private final @Nullable Bytes superColumn;

  Row(ColumnFamily family, Bytes key, @Nullable Bytes superColumn) {
    this.family = family;
    this.key = key;
    this.superColumn = superColumn;
  }

  /** The encoded key. */
  public Bytes key() {
    return key;
  }

  /** The key in its type's text form. */
  public String keyText() {
    return family.definition().keyType().format(key);
  }

  /** A super column of this row, whose subcolumns are read and written as a row's columns are. */
  public Row superColumn(Object... name) {
    return new Row(family, key, Values.encodeParts(family.definition().comparator(), name));
  }

  /** The cell with this name, or with a composite name of exactly these parts. */
  public Optional<Cell> get(Object... name) {
    Bytes encoded = Values.encodeParts(nameType(), name);
    return read(new SlicePredicate().setColumn_names(List.of(encoded.toBuffer()))).stream()
        .findFirst();
  }

  /** All cells, fetched page by page. */
  public Slice slice() {
    return slice(ColumnRange.all());
  }

  /** The cells in a range, fetched page by page. */
  public Slice slice(ColumnRange range) {
    return new Slice(this, range.boundsFor(nameType()));
  }

  /** Writes a cell. A composite name is a {@code List} of its parts. */
  public void put(Object name, Object value) {
    insert(column(name, value));
  }

  /** Writes a cell that expires after a whole number of seconds. */
  public void put(Object name, Object value, Duration ttl) {
    insert(column(name, value).setTtl(Math.toIntExact(ttl.toSeconds())));
  }

  /** Adds to a counter. */
  public void add(Object name, long amount) {
    CounterColumn counter = new CounterColumn(Values.encode(nameType(), name).toBuffer(), amount);
    run(thrift -> thrift.add(key.toBuffer(), parent(), counter, consistency()));
  }

  /** Deletes the cell or super column with exactly this name. */
  public void delete(Object name) {
    Bytes encoded = Values.encode(nameType(), name);
    boolean namesSuperColumn = family.definition().isSuper() && superColumn == null;
    remove(
        namesSuperColumn
            ? path().setSuper_column(encoded.toBuffer())
            : path().setColumn(encoded.toBuffer()));
  }

  /** Deletes every cell. */
  public void deleteAll() {
    remove(path());
  }

  FamilyDefinition definition() {
    return family.definition();
  }

  DataType nameType() {
    FamilyDefinition definition = family.definition();
    return superColumn == null ? definition.comparator() : definition.columnNameType();
  }

  List<Cell> read(SlicePredicate predicate) {
    return cells(
        family.call(
            thrift -> thrift.get_slice(key.toBuffer(), parent(), predicate, consistency())));
  }

  List<Cell> cells(List<ColumnOrSuperColumn> columns) {
    return columns.stream().map(column -> Cell.of(column, family.definition())).toList();
  }

  private Column column(Object name, Object value) {
    Bytes encodedName = Values.encode(nameType(), name);
    return new Column(encodedName.toBuffer())
        .setValue(Values.encode(family.definition().valueType(encodedName), value).toBuffer())
        .setTimestamp(family.client().nextTimestamp());
  }

  private void insert(Column column) {
    run(thrift -> thrift.insert(key.toBuffer(), parent(), column, consistency()));
  }

  private void remove(ColumnPath path) {
    if (family.definition().isCounter()) {
      run(thrift -> thrift.remove_counter(key.toBuffer(), path, consistency()));
    } else {
      long timestamp = family.client().nextTimestamp();
      run(thrift -> thrift.remove(key.toBuffer(), path, timestamp, consistency()));
    }
  }

  private void run(ThriftCall.Action action) {
    family.call(action.asCall());
  }

  private ColumnParent parent() {
    ColumnParent parent = new ColumnParent(family.definition().name());
    return superColumn == null ? parent : parent.setSuper_column(superColumn.toBuffer());
  }

  private ColumnPath path() {
    ColumnPath path = new ColumnPath(family.definition().name());
    return superColumn == null ? path : path.setSuper_column(superColumn.toBuffer());
  }

  private ConsistencyLevel consistency() {
    return family.client().consistency();
  }
}
