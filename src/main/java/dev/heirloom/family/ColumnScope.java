package dev.heirloom.family;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What holds the things that a call names: a row holds columns or super columns, and a super column
 * holds columns. This checks such names and bounds, and turns them into those of stored cells.
 *
 * @param superColumn null for a row
 */
public record ColumnScope(Table table, @Nullable Bytes superColumn) {
  private static final int TWO_COMPONENTS_OVERHEAD = 6;

  public boolean holdsSuperColumns() {
    return superColumn == null && table.layout() == Layout.SUPER;
  }

  /** The type of its children's names. */
  public DataType nameType() {
    return superColumn == null ? table.cells().outerNameType() : table.cells().innerNameType();
  }

  public boolean couldHold(Bytes name) {
    return !name.isEmpty() && nameType().accepts(name);
  }

  /** One of this row's super columns, or the row itself if none is named. */
  public ColumnScope within(@Nullable Bytes name) {
    return name == null ? this : new ColumnScope(table, checked(name, "supercolumn"));
  }

  /** The stored name of one of its columns. */
  public Bytes cellName(Bytes sent) {
    Bytes name = checked(sent, "column");
    if (superColumn != null) {
      return Composite.of(superColumn, name).encode();
    }
    if (table.comparator() instanceof CompositeType) {
      CompositeNames.check(name, table);
    }
    return name;
  }

  /** The cells of one child. */
  public Slice child(Bytes name) {
    return holdsSuperColumns()
        ? Slice.under(Composite.of(checked(name, "column")))
        : Slice.only(cellName(name));
  }

  /** Deletes one child. */
  public Change delete(Bytes name, long timestamp) {
    return holdsSuperColumns()
        ? new Change.DeleteSlice(child(name), timestamp)
        : new Change.Delete(cellName(name), timestamp);
  }

  /** The cells of all children. */
  public Slice all() {
    return superColumn == null ? Slice.ALL : Slice.under(Composite.of(superColumn));
  }

  /** The cells of the children in a range. */
  public Slice slice(Bytes start, Bytes finish, boolean reversed) {
    Slice slice = between(start, finish, reversed);
    if (slice.isInverted(table.comparator())) {
      throw invalid("range finish must come after start in the order of traversal");
    }
    return slice;
  }

  /** Like {@link #slice}, but the result may be inverted. An empty or absent bound is open. */
  public Slice between(@Nullable Bytes start, @Nullable Bytes finish, boolean reversed) {
    Bytes from = bound(start, "start", reversed ? Composite.AFTER : Composite.BEFORE);
    Bytes to = bound(finish, "finish", reversed ? Composite.BEFORE : Composite.AFTER);
    return reversed ? new Slice(to, from) : new Slice(from, to);
  }

  private @Nullable Bytes bound(@Nullable Bytes name, String which, int side) {
    if (name == null || name.isEmpty()) {
      return superColumn == null ? null : Composite.of(superColumn).withEnd(side).encode();
    }
    if (name.length() > longestName()) {
      throw invalid("range " + which + " length cannot be larger than " + longestName());
    }
    nameType().validate(name);
    if (superColumn != null) {
      return Composite.of(superColumn, name).encode();
    }
    return holdsSuperColumns() ? Composite.of(name).withEnd(side).encode() : name;
  }

  /** A super column's name and a subcolumn's share the limit of the composite that they make. */
  private int longestName() {
    if (table.layout() != Layout.SUPER) {
      return Cell.LONGEST_NAME;
    }
    int taken = superColumn == null ? 0 : superColumn.length();
    return Cell.LONGEST_NAME - TWO_COMPONENTS_OVERHEAD - taken;
  }

  private Bytes checked(Bytes name, String kind) {
    if (name.isEmpty()) {
      throw invalid(kind + " name must not be empty");
    }
    if (name.length() > longestName()) {
      throw invalid(kind + " name length must not be greater than " + longestName());
    }
    nameType().validate(name);
    return name;
  }
}
