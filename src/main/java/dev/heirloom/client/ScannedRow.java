package dev.heirloom.client;

import dev.heirloom.type.Bytes;
import java.util.List;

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
    return new ColumnSliceIterator(slice, firstPage, requested);
  }

  boolean isEmpty() {
    return firstPage.isEmpty();
  }
}
