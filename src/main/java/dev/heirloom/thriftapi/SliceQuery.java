package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Which children of a parent to read from each row.
 *
 * @param count the most columns or super columns; a store can limit only cells
 */
record SliceQuery(ColumnScope parent, Selection selection, int count) {
  static SliceQuery of(ColumnScope parent, SlicePredicate predicate) {
    SliceRange range = predicate.slice_range;
    if ((range == null) == (predicate.column_names == null)) {
      throw invalid(
          "predicate column_names and slice_range may not both be "
              + (range == null ? "null" : "present"));
    }
    if (range != null) {
      return of(parent, List.of(parent.slice(range)), range.reversed, range.count);
    }
    List<Slice> children = new ArrayList<>(predicate.column_names.size());
    for (ByteBuffer name : predicate.column_names) {
      children.add(parent.child(name));
    }
    Selection named = Selection.union(children, parent.table().comparator());
    return new SliceQuery(parent, named, Selection.NO_LIMIT);
  }

  /**
   * As in Cassandra, get_count alone takes an empty predicate, and finds nothing in a range that is
   * the wrong way round or under a name that no super column can have.
   */
  static SliceQuery forCounting(
      FamilyValidator family, ColumnParent sent, SlicePredicate predicate) {
    if (predicate.column_names != null) {
      return of(family.parent(sent), predicate);
    }
    SliceQuery nothing = of(family.row(), List.of(), false, 0);
    if (family.isSuper()
        && sent.super_column != null
        && !family.row().couldHold(sent.super_column)) {
      return nothing;
    }
    ColumnScope parent = family.parent(sent);
    SliceRange range = predicate.slice_range;
    if (range == null) {
      return of(parent, List.of(parent.all()), false, Selection.NO_LIMIT);
    }
    Slice slice = parent.between(range.start, range.finish, range.reversed);
    return slice.isInverted(parent.table().comparator()) ? nothing : of(parent, predicate);
  }

  static SliceQuery of(ColumnScope parent, List<Slice> slices, boolean reversed, int count) {
    int cells = parent.holdsSuperColumns() ? Selection.NO_LIMIT : count;
    return new SliceQuery(parent, new Selection(slices, reversed, cells), count);
  }

  Table table() {
    return parent.table();
  }

  /** Counts the columns or super columns among one row's cells. */
  int countIn(Cursor<Cell> cells) {
    int found = 0;
    if (parent.holdsSuperColumns()) {
      SuperColumns superColumns = new SuperColumns(cells, parent.nameType());
      while (found < count && superColumns.nextName() != null) {
        found++;
      }
    } else {
      while (cells.next() != null) {
        found++;
      }
    }
    return found;
  }
}
