package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * One version of a cell, or its deletion, as the bytes from {@code start} to {@code end} of a run
 * or a log record. The encoding is frozen like {@link Keys}.
 *
 * <pre>
 * flags  varint name  varint value  timestamp(8)  [ttl(4) expiresAt(8)]
 * </pre>
 */
record Entry(Bytes source, int start, int end) {
  /** The most that an entry takes besides its name and value. */
  static final int LARGEST_OVERHEAD = 29;

  private static final int EXPIRING = 1;

  /** It was added to the end of its run, out of order. */
  private static final int APPENDED = 2;

  /** Its value is kept by {@link LargeValues}, and it holds only the length. */
  private static final int APART = 4;

  /** It has no value, and expires at the second when the cell was deleted. */
  private static final int DELETED = 8;

  private static final int EXPIRY_BYTES = Integer.BYTES + Long.BYTES;

  static Entry at(Bytes source, int start) {
    return new Entry(source, start, endOf(source, start));
  }

  static int endOf(Bytes source, int start) {
    int timestamp = endOfSized(source, endOfSized(source, start + 1));
    return timestamp + Long.BYTES + ((source.get(start) & EXPIRING) == 0 ? 0 : EXPIRY_BYTES);
  }

  /** Adds the entries that fill {@code source} to a list. */
  static void split(Bytes source, List<Entry> entries) {
    for (int start = 0; start < source.length(); ) {
      Entry entry = at(source, start);
      entries.add(entry);
      start = entry.end;
    }
  }

  /** Sorts entries by name, and leaves one for each name, which {@code reconcile} picks. */
  static void sortAndReconcile(
      List<Entry> entries, DataType comparator, BinaryOperator<Entry> reconcile) {
    Comparator<Entry> byName = (a, b) -> comparator.compare(a.name(), b.name());
    int size = Math.min(1, entries.size());
    while (size < entries.size() && byName.compare(entries.get(size - 1), entries.get(size)) < 0) {
      size++;
    }
    if (size == entries.size()) {
      return;
    }
    entries.sort(byName);
    size = 1;
    for (int i = 1; i < entries.size(); i++) {
      Entry last = entries.get(size - 1);
      Entry next = entries.get(i);
      if (byName.compare(last, next) == 0) {
        entries.set(size - 1, reconcile.apply(last, next));
      } else {
        entries.set(size++, next);
      }
    }
    entries.subList(size, entries.size()).clear();
  }

  static void encode(Cell cell, ByteSink out) {
    encode(cell, 0, out);
  }

  static void encodeDeletion(Bytes name, long timestamp, long madeAt, ByteSink out) {
    encode(new Cell(name, Bytes.EMPTY, timestamp, 0, madeAt), DELETED, out);
  }

  Bytes name() {
    return source.slice(startOfSized(source, start + 1), endOfSized(source, start + 1));
  }

  /** The value, or its length if it {@link #isApart}. */
  Bytes value() {
    return source.slice(startOfSized(source, endOfSized(source, start + 1)), timestampOffset());
  }

  long timestamp() {
    return source.getLong(timestampOffset());
  }

  int ttl() {
    return has(EXPIRING) ? source.getInt(end - EXPIRY_BYTES) : 0;
  }

  long expiresAt() {
    return has(EXPIRING) ? source.getLong(end - Long.BYTES) : Cell.NEVER;
  }

  int length() {
    return end - start;
  }

  boolean isAppended() {
    return has(APPENDED);
  }

  boolean isApart() {
    return has(APART);
  }

  boolean isDeleted() {
    return has(DELETED);
  }

  boolean isLiveAt(long epochSecond) {
    return !isDeleted() && epochSecond < expiresAt();
  }

  Cell toCell(Bytes value) {
    return new Cell(name(), value, timestamp(), ttl(), expiresAt());
  }

  /** The one of two versions that survives, when neither is apart. */
  Entry newest(Entry other) {
    return other.supersedes(this, Entry::value) ? other : this;
  }

  /** The rule of {@link dev.heirloom.model.Change}. Values are fetched only to break a tie. */
  boolean supersedes(Entry other, Function<Entry, Bytes> values) {
    int order = Long.compare(timestamp(), other.timestamp());
    if (order == 0) {
      order = Boolean.compare(isDeleted(), other.isDeleted());
    }
    if (order == 0) {
      order = values.apply(this).compareSigned(values.apply(other));
    }
    return order == 0 ? expiresAt() > other.expiresAt() : order > 0;
  }

  void copyTo(ByteSink out) {
    copyTo(out, source.get(start) & ~APPENDED);
  }

  void appendTo(ByteSink out) {
    copyTo(out, source.get(start) | APPENDED);
  }

  void copyWithoutValueTo(ByteSink out) {
    encode(toCell(Bytes.ofInt(value().length())), APART, out);
  }

  private void copyTo(ByteSink out, int flags) {
    int first = out.size();
    out.put(source.slice(start, end)).setByte(first, flags);
  }

  private boolean has(int flag) {
    return (source.get(start) & flag) != 0;
  }

  private int timestampOffset() {
    return end - Long.BYTES - (has(EXPIRING) ? EXPIRY_BYTES : 0);
  }

  private static int startOfSized(Bytes source, int varint) {
    return source.get(varint) >= 0 ? varint + 1 : startOfSized(source, varint + 1);
  }

  private static int endOfSized(Bytes source, int varint) {
    int first = source.get(varint);
    return first >= 0
        ? varint + 1 + first
        : startOfSized(source, varint) + varintAt(source, varint);
  }

  private static int varintAt(Bytes source, int position) {
    int octet = source.get(position);
    return octet >= 0 ? octet : (octet & 0x7f) | varintAt(source, position + 1) << 7;
  }

  private static void encode(Cell cell, int flags, ByteSink out) {
    boolean expires = cell.expiresAt() != Cell.NEVER;
    out.putByte(expires ? flags | EXPIRING : flags);
    putSized(cell.name(), out);
    putSized(cell.value(), out);
    out.putLong(cell.timestamp());
    if (expires) {
      out.putInt(cell.ttl()).putLong(cell.expiresAt());
    }
  }

  private static void putSized(Bytes bytes, ByteSink out) {
    int rest = bytes.length();
    for (; rest > 0x7f; rest >>>= 7) {
      out.putByte(rest | 0x80);
    }
    out.putByte(rest).put(bytes);
  }
}
