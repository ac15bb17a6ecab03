package dev.heirloom.rocks;

import dev.heirloom.model.KeyRange;
import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Token;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;

/**
 * The layout of every RocksDB key. It is frozen: a change needs a new {@link Label#FORMAT}.
 *
 * <pre>
 * space 00 name                   a part of the schema, in space 0
 * space 01 row place              a run: the cells up to and including this place
 * space 02 row                    the row's summary
 * space 02 row place              a tombstone that starts at this place
 * space 03 second row place       a reminder that a run has cells which expire by then
 * space 04 second row place       a reminder that a tombstone was made by then
 * space 05 term row place         an index entry, in the index's own space
 * space 06 space                  a dropped space that is not yet compacted, in space 0
 * space 07 row place              a run of graves: cells that were deleted or have expired
 * space 08 row place offset       a piece of a large value
 * space 09                        how far an import into the table has come
 * space 0a second row place       a reminder that a run has graves which were made by then
 * space 0b                        how much of the log is folded, in space 0
 * space 0c                        the time by which data is purged, in space 0
 * </pre>
 *
 * A space is a number of four bytes. A row is its escaped token, 01 and its escaped key. A place is
 * a {@link NameKey}.
 */
final class Keys {
  static final int SCHEMA_SPACE = 0;

  static final int SECTION_LENGTH = Integer.BYTES + 1;
  private static final int ROW_KEY_FOLLOWS = 1;
  private static final int AFTER_ALL_ROWS_OF_TOKEN = 2;

  /** The kinds of key within a space. */
  enum Section {
    SCHEMA(0),
    RUNS(1),
    TOMBSTONES(2),
    EXPIRY_REMINDERS(3),
    TOMBSTONE_REMINDERS(4),
    INDEX(5),
    DROPPED_SPACES(6),
    GRAVES(7),
    LARGE_VALUES(8),
    IMPORT_PROGRESS(9),
    GRAVE_REMINDERS(10),
    FOLD_PROGRESS(11),
    PURGE_CLOCK(12);

    private final int tag;

    Section(int tag) {
      this.tag = tag;
    }

    Bytes in(int space) {
      return new ByteSink(SECTION_LENGTH).putInt(space).putByte(tag).view();
    }
  }

  /** The keys from {@code from} up to but not including {@code to}. */
  record Span(Bytes from, Bytes to) {
    boolean isEmpty() {
      return from.compareTo(to) >= 0;
    }

    static Span ofSpace(int space) {
      return new Span(Bytes.ofInt(space), Bytes.ofInt(space + 1));
    }

    /** All that start with {@code prefix}, which is not all ff. */
    static Span under(Bytes prefix) {
      int last = prefix.length() - 1;
      while (prefix.get(last) == (byte) 0xff) {
        last--;
      }
      Bytes next = new ByteSink().put(prefix.slice(0, last)).putByte(prefix.get(last) + 1).view();
      return new Span(prefix, next);
    }

    /** The keys that consist of {@code prefix}, a row in {@code range}, and anything more. */
    static Span ofRows(Bytes prefix, KeyRange range) {
      Position last = range.last();
      Span end = under(last == null ? prefix : row(prefix, last));
      return new Span(row(prefix, range.first()), end.to);
    }
  }

  private Keys() {}

  static Bytes join(Bytes first, Bytes second) {
    return new ByteSink(first.length() + second.length()).put(first).put(second).view();
  }

  static Bytes join(Bytes first, Bytes second, Bytes third) {
    int length = first.length() + second.length() + third.length();
    return new ByteSink(length).put(first).put(second).put(third).view();
  }

  static int spaceOf(Bytes key) {
    return key.getInt(0);
  }

  /** A row, after {@code prefix}. */
  static Bytes row(Bytes prefix, Position position) {
    ByteSink row = new ByteSink().put(prefix).putEscaped(position.token().ordered());
    Bytes key = position.key();
    return key == null
        ? row.putByte(AFTER_ALL_ROWS_OF_TOKEN).view()
        : row.putByte(ROW_KEY_FOLLOWS).putEscaped(key).view();
  }

  /** The row that starts at {@code offset} of a key, still encoded. */
  static Bytes rowAt(Bytes key, int offset) {
    return key.slice(offset, endOfEscaped(key, endOfEscaped(key, offset) + 1));
  }

  /** What all runs of this one's row start with. */
  static Bytes prefixOfRun(Bytes runKey) {
    return runKey.slice(0, SECTION_LENGTH + rowAt(runKey, SECTION_LENGTH).length());
  }

  static Token tokenOfRow(Bytes row) {
    return new Token(unescape(row, 0));
  }

  static Bytes keyOfRow(Bytes row) {
    return unescape(row, endOfEscaped(row, 0) + 1);
  }

  private static int endOfEscaped(Bytes bytes, int offset) {
    int position = offset;
    while (bytes.get(position) != 0 || bytes.get(position + 1) != 0) {
      position++;
    }
    return position + 2;
  }

  private static Bytes unescape(Bytes bytes, int offset) {
    int end = endOfEscaped(bytes, offset) - 2;
    byte[] plain = new byte[end - offset];
    int length = 0;
    for (int i = offset; i < end; i += bytes.get(i) == 0 ? 2 : 1) {
      plain[length++] = bytes.get(i);
    }
    return Bytes.wrap(plain, 0, length);
  }
}
