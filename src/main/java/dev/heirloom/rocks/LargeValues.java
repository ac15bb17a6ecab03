package dev.heirloom.rocks;

import dev.heirloom.model.RequestException;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;

/**
 * Values that are kept apart from their runs, in pieces. A read of their neighbours never loads
 * them, and a reader learns their size before it copies them.
 */
final class LargeValues {
  private static final int LARGEST_IN_A_RUN = 16 << 10;
  private static final int PIECE_BYTES = 64 << 10;

  private LargeValues() {}

  static boolean belongsApart(Entry entry) {
    return entry.length() > LARGEST_IN_A_RUN && entry.value().length() > LARGEST_IN_A_RUN;
  }

  /** The length of a value that is apart. */
  static int lengthOf(Entry entry) {
    return entry.value().getInt(0);
  }

  /** The value of any entry. This may move the scanner. */
  static Bytes read(StoredRow row, Entry entry, KeyScanner scanner) {
    if (!entry.isApart()) {
      return entry.value();
    }
    Bytes prefix = prefixOf(row, entry);
    ByteSink value = new ByteSink(lengthOf(entry));
    for (int offset = 0; offset < lengthOf(entry); offset += PIECE_BYTES) {
      Bytes key = keyOf(prefix, offset);
      scanner.seek(key);
      if (!scanner.isUnder(key)) {
        throw new RequestException(
            RequestException.Kind.STORAGE_FAILURE,
            "The store failed: part of the value of cell "
                + entry.name()
                + " is missing from "
                + row);
      }
      value.put(scanner.value());
    }
    return value.view();
  }

  static void put(StoredRow row, Entry entry, KeyBatch batch) {
    Bytes prefix = prefixOf(row, entry);
    Bytes value = entry.value();
    for (int offset = 0; offset < value.length(); offset += PIECE_BYTES) {
      batch.put(
          keyOf(prefix, offset),
          value.slice(offset, Math.min(value.length(), offset + PIECE_BYTES)));
    }
  }

  static void delete(StoredRow row, Entry entry, KeyBatch batch) {
    Bytes prefix = prefixOf(row, entry);
    for (int offset = 0; offset < lengthOf(entry); offset += PIECE_BYTES) {
      batch.delete(keyOf(prefix, offset));
    }
  }

  private static Bytes prefixOf(StoredRow row, Entry entry) {
    return row.key(Section.LARGE_VALUES, row.placeOf(entry.name()));
  }

  private static Bytes keyOf(Bytes prefix, int offset) {
    return Keys.join(prefix, Bytes.ofInt(offset));
  }
}
