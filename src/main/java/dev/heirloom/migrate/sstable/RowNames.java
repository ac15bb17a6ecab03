package dev.heirloom.migrate.sstable;

import static dev.heirloom.migrate.sstable.UnreadableFileException.damaged;

import dev.heirloom.model.Change;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows, columns and ranges of a 3.x file the cell names that they had before 3.0.
 *
 * @param width the number of clustering columns
 */
record RowNames(CellShape shape, int width) {
  /**
   * A row's place in its partition.
   *
   * @param values those of its clustering columns. A Thrift name may have fewer than the table.
   */
  record Clustering(List<Bytes> values, boolean isStatic) {}

  /**
   * One end of a deleted range.
   *
   * @param isName whether the values are a whole name that is short, and not a prefix of names
   */
  record RangeEnd(List<Bytes> values, boolean isName, boolean inclusive) {}

  Clustering staticRow() {
    return new Clustering(Collections.nCopies(width, Bytes.EMPTY), true);
  }

  /** The name of a column's cell, or with a path that of one of its elements. */
  Bytes cell(Clustering row, Bytes column, @Nullable Bytes path) throws IOException {
    return switch (shape.layout()) {
      case DENSE, STATIC -> row.isStatic ? column : joined(row.values, Composite.EXACT);
      case SUPER -> extended(row, path == null ? column : path).encode();
      case CQL -> (path == null ? extended(row, column) : extended(row, column, path)).encode();
    };
  }

  /** The cells of a row. */
  Slice row(Clustering row) throws IOException {
    return switch (shape.layout()) {
      case DENSE, STATIC -> Slice.only(joined(row.values, Composite.EXACT));
      case SUPER, CQL -> Slice.under(extended(row));
    };
  }

  /** The cells of a collection. The subcolumns of a super column are one too. */
  Slice collection(Clustering row, Bytes column) {
    return Slice.under(shape.layout() == Layout.SUPER ? extended(row) : extended(row, column));
  }

  Change.DeleteSlice range(RangeEnd first, RangeEnd last, long timestamp) throws IOException {
    Bytes from = bound(first, Composite.BEFORE);
    if (from == null && shape.layout() == Layout.CQL) {
      // Static cells sort ahead of all rows, and no range of rows includes them.
      from = row(staticRow()).last();
    }
    return new Change.DeleteSlice(
        new Slice(from, bound(last, Composite.AFTER)), isSpared(first), isSpared(last), timestamp);
  }

  /** {@code outward} is the end-of-component byte that would include the most. */
  private @Nullable Bytes bound(RangeEnd end, int outward) throws IOException {
    if (end.values.isEmpty()) {
      return null;
    }
    return joined(end.values, end.isName ? Composite.EXACT : end.inclusive ? outward : -outward);
  }

  /** A prefix says by its last byte whether it is included. A name cannot. */
  private boolean isSpared(RangeEnd end) {
    return !end.inclusive && !end.values.isEmpty() && (end.isName || !shape.composite());
  }

  private Bytes joined(List<Bytes> values, int end) throws IOException {
    if (shape.composite()) {
      return Composite.of(values).withEnd(end).encode();
    }
    if (values.size() != 1) {
      throw damaged("a name has " + values.size() + " parts, and the table's have one");
    }
    return values.get(0);
  }

  private static Composite extended(Clustering row, Bytes... more) {
    List<Bytes> components = new ArrayList<>(row.values);
    Collections.addAll(components, more);
    return new Composite(components, Composite.EXACT, row.isStatic);
  }
}
