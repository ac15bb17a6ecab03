package dev.heirloom.family;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * Which children of a parent to read from each row.
 *
 * @param count the most columns or super columns; a store can limit only cells
 */
public record SliceQuery(ColumnScope parent, Selection selection, int count) {
  public static SliceQuery named(ColumnScope parent, List<Bytes> names) {
    List<Slice> children = new ArrayList<>(names.size());
    names.forEach(name -> children.add(parent.child(name)));
    return new SliceQuery(
        parent, Selection.union(children, parent.table().comparator()), Selection.NO_LIMIT);
  }

  public static SliceQuery of(ColumnScope parent, List<Slice> slices, boolean reversed, int count) {
    int cells = parent.holdsSuperColumns() ? Selection.NO_LIMIT : count;
    return new SliceQuery(parent, new Selection(slices, reversed, cells), count);
  }

  public Table table() {
    return parent.table();
  }

  /** Counts the columns or super columns among one row's cells. */
  public int countIn(Cursor<Cell> cells) {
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
