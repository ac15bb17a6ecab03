package dev.heirloom.client;

import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A row that a scan found. Its first cells came with it, and any others are fetched as needed. */
public final class ScannedRow implements Iterable<Cell> {
  private final Slice slice;
  private final List<Cell> firstPage;
  private final int requested;

  ScannedRow(Slice slice, List<Cell> firstPage, int requested) {
    this.slice = slice;
    this.firstPage = firstPage;
    this.requested = requested;
  }

  /** The encoded key. */
  public Bytes key() {
    return slice.row.key();
  }

  /** The key in its type's text form. */
  public String keyText() {
    return slice.row.keyText();
  }

  @Override
  public ColumnSliceIterator iterator() {
    FamilyDefinition family = slice.row.definition();
    List<Cell> start =
        family.declaredColumns().isEmpty() ? firstPage : mended(firstPage, requested, family);
    return start == null ? slice.iterator() : new ColumnSliceIterator(slice, start, requested);
  }

  /**
   * Mends the cells that a raw scan gave for a row. When Cassandra 3 merges replicas, it puts a
   * second copy of each declared cell ahead of the others.
   *
   * @return all the row's cells, or null if there may be more, and a slice must read it afresh
   */
  public static @Nullable List<Cell> mended(
      List<Cell> scanned, int requested, FamilyDefinition family) {
    if (scanned.size() >= requested) {
      return null;
    }
    SortedMap<Bytes, Cell> distinct = new TreeMap<>(family.comparator());
    scanned.forEach(cell -> distinct.put(cell.name(), cell));
    return List.copyOf(distinct.values());
  }

  boolean isEmpty() {
    return firstPage.isEmpty();
  }
}
