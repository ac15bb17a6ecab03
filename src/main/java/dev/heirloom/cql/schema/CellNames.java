package dev.heirloom.cql.schema;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.Layout;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one place that knows which cell holds what. A row is given by its clustering values.
 *
 * <table>
 *   <caption>Cell names</caption>
 *   <tr><td>Dense<td>the clustering values: one cell is one row
 *   <tr><td>Static family<td>the column's name
 *   <tr><td>Otherwise<td>the clustering values, the column's name and any element's key
 * </table>
 */
public final class CellNames {
  private final Table table;
  private final Layout layout;
  private final boolean dense;
  private final boolean composite;
  private final boolean hasStatics;
  private final List<Column> clustering;
  private final List<Column> values;
  private final Map<Bytes, Column> byId = new HashMap<>();

  /**
   * The columns that have one cell in a row, by what follows the row's part of that cell's name.
   */
  private final Map<Bytes, Column> bySuffix = new HashMap<>();

  /** One end of a range of a clustering column's values. */
  public record Bound(Bytes value, boolean inclusive) {}

  /**
   * What a cell's name says.
   *
   * @param row null for a static cell
   * @param column null for a cell that only shows that its row exists
   */
  record Address(@Nullable List<Bytes> row, @Nullable Column column, Bytes elementKey) {}

  CellNames(
      Table table, Layout layout, boolean dense, List<Column> clustering, List<Column> values) {
    this.table = table;
    this.layout = layout;
    this.dense = dense;
    this.clustering = clustering;
    this.values = values;
    this.hasStatics = values.stream().anyMatch(Column::isStatic);
    this.composite =
        dense ? !table.comparator().equals(clustering.get(0).type()) : layout != Layout.STATIC;
    for (Column column : values) {
      byId.put(column.id(), column);
      if (!dense && !column.isStatic() && !column.isMultiCell()) {
        bySuffix.put(composite ? Composite.of(column.id()).encode() : column.id(), column);
      }
    }
  }

  /** Whether each row is a single cell. */
  public boolean isDense() {
    return dense;
  }

  /** Whether a slice can leave its bound out, which takes a composite's end-of-component byte. */
  public boolean hasExclusiveBounds() {
    return composite;
  }

  /** The cell of a column that is not a multi-cell collection. */
  public Bytes of(List<Bytes> row, Column column) {
    if (dense) {
      return marker(row);
    }
    return composite ? path(row, column).encode() : column.id();
  }

  public Bytes ofElement(List<Bytes> row, Column column, Bytes key) {
    return extended(path(row, column), key).encode();
  }

  /** The cell that keeps a row alive without any values: in a dense table, its only cell. */
  public Bytes marker(List<Bytes> row) {
    if (dense) {
      return composite ? Composite.of(row).encode() : row.get(0);
    }
    return extended(Composite.of(row), Bytes.EMPTY).encode();
  }

  public Slice elements(List<Bytes> row, Column column) {
    return Slice.under(path(row, column));
  }

  /** The cells of one row, without the static ones. */
  public Slice row(List<Bytes> row) {
    return dense ? Slice.only(marker(row)) : between(row, null, null);
  }

  /**
   * The rows that start with {@code prefix} and whose next value lies between the bounds, which are
   * in stored order. Without {@link #hasExclusiveBounds} the slice includes both.
   */
  public Slice between(List<Bytes> prefix, @Nullable Bound first, @Nullable Bound last) {
    if (!composite) {
      return prefix.isEmpty()
          ? new Slice(first == null ? null : first.value, last == null ? null : last.value)
          : Slice.only(prefix.get(0));
    }
    Bytes from = edge(prefix, first, Composite.BEFORE);
    return new Slice(
        from == null && hasStatics ? statics().last() : from, edge(prefix, last, Composite.AFTER));
  }

  /** What to read for the rows in these slices, and for the static cells that they share. */
  public Selection selecting(List<Slice> rows) {
    if (layout == Layout.STATIC) {
      return Selection.names(byId.keySet(), table.comparator());
    }
    List<Slice> slices = new ArrayList<>(rows);
    if (hasStatics) {
      slices.add(statics());
    }
    return Selection.union(slices, table.comparator());
  }

  /**
   * What is left of the slices for a reader that has come as far as the rows with this prefix. A
   * row on the boundary may be left in although it is not wanted, so the caller must check.
   *
   * @param inclusive whether the rows with the prefix are still to be read
   */
  public List<Slice> onwards(
      List<Slice> slices, List<Bytes> prefix, boolean inclusive, boolean backwards) {
    Slice reached = between(prefix, null, null);
    Bytes edge = requireNonNull(inclusive == backwards ? reached.last() : reached.first());
    DataType order = table.comparator();
    List<Slice> rest = new ArrayList<>();
    for (Slice slice : slices) {
      Slice cut = backwards ? new Slice(slice.first(), edge) : new Slice(edge, slice.last());
      if (!cut.isInverted(order)) {
        rest.add(slice.contains(edge, order) ? cut : slice);
      }
    }
    return rest;
  }

  /** The row that a cell belongs to, or null if it is static or belongs to no column. */
  public @Nullable List<Bytes> rowOf(Bytes cellName) {
    Address address = parse(cellName);
    return address == null ? null : address.row;
  }

  /** Orders rows as they are stored, by their first {@code count} clustering values at most. */
  public int compareRows(List<Bytes> a, List<Bytes> b, int count) {
    int inA = Math.min(count, a.size());
    int inB = Math.min(count, b.size());
    int order = 0;
    for (int i = 0; order == 0 && i < Math.min(inA, inB); i++) {
      order = a.get(i).equals(b.get(i)) ? 0 : clustering.get(i).type().compare(a.get(i), b.get(i));
    }
    return order != 0 ? order : inA - inB;
  }

  public int compareRows(List<Bytes> a, List<Bytes> b) {
    return compareRows(a, b, clustering.size());
  }

  /** The start that the name of a cell of this row shares with the row's other cells. */
  Bytes rowPrefix(List<Bytes> row, Bytes name) {
    return name.slice(0, Composite.of(row).length());
  }

  /**
   * A shortcut past {@link #parse}, for most cells: the single-cell column that a name stands for
   * in the row with this prefix. Null leaves the question open.
   */
  @Nullable Column columnInRow(Bytes rowPrefix, Bytes name) {
    return name.startsWith(rowPrefix)
        ? bySuffix.get(name.slice(rowPrefix.length(), name.length()))
        : null;
  }

  /** Null for a cell that CQL does not show, such as one that Thrift added without declaring it. */
  @Nullable Address parse(Bytes name) {
    if (dense) {
      List<Bytes> row = composite ? Composite.decode(name).components() : List.of(name);
      return new Address(row, values.isEmpty() ? null : values.get(0), Bytes.EMPTY);
    }
    if (composite) {
      return parse(Composite.decode(name));
    }
    Column column = byId.get(name);
    return column == null ? null : new Address(List.of(), column, Bytes.EMPTY);
  }

  private @Nullable Address parse(Composite name) {
    List<Bytes> parts = name.components();
    int size = clustering.size();
    if (parts.size() <= size) {
      return null;
    }
    List<Bytes> row = name.isStatic() ? null : parts.subList(0, size);
    Column column = byId.get(parts.get(size));
    if (column == null) {
      boolean isMarker = parts.get(size).isEmpty() && row != null;
      return isMarker ? new Address(row, null, Bytes.EMPTY) : null;
    }
    boolean isElement = parts.size() > size + 1;
    if (isElement != column.isMultiCell() || name.isStatic() != column.isStatic()) {
      return null;
    }
    return new Address(row, column, isElement ? parts.get(size + 1) : Bytes.EMPTY);
  }

  private Slice statics() {
    return Slice.under(staticPrefix());
  }

  private Composite staticPrefix() {
    return new Composite(
        Collections.nCopies(clustering.size(), Bytes.EMPTY), Composite.EXACT, true);
  }

  private Composite path(List<Bytes> row, Column column) {
    return extended(column.isStatic() ? staticPrefix() : Composite.of(row), column.id());
  }

  /** A slice's bound, where {@code outward} is the end-of-component that would include the most. */
  private static @Nullable Bytes edge(List<Bytes> prefix, @Nullable Bound bound, int outward) {
    if (bound == null) {
      return prefix.isEmpty() ? null : Composite.of(prefix).withEnd(outward).encode();
    }
    int end = bound.inclusive ? outward : -outward;
    return extended(Composite.of(prefix), bound.value).withEnd(end).encode();
  }

  private static Composite extended(Composite prefix, Bytes component) {
    List<Bytes> components = new ArrayList<>(prefix.components());
    components.add(component);
    return new Composite(components, Composite.EXACT, prefix.isStatic());
  }
}
