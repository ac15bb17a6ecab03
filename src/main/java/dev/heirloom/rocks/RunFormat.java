package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.util.List;

/**
 * The bytes of a run, which are frozen like {@link Keys}: entries for sorted cells, then for any
 * that were appended since, in their order of arrival.
 *
 * <pre>
 * flags  varint name  varint value  timestamp(8)  [ttl(4) expiresAt(8)]
 * </pre>
 */
final class RunFormat {
  private static final int EXPIRING = 1;
  private static final int APPENDED = 2;
  private static final int USUAL_OVERHEAD = 3 + Long.BYTES;
  private static final int EXPIRY_BYTES = Integer.BYTES + Long.BYTES;

  private RunFormat() {}

  /** Bytes to add to the end of a run, without regard to what it holds. */
  static Bytes encodeAppended(List<Cell> cells) {
    ByteSink out = new ByteSink(approximateSize(cells));
    cells.forEach(cell -> put(cell, APPENDED, out));
    return out.view();
  }

  static void putSorted(Cell cell, ByteSink out) {
    put(cell, 0, out);
  }

  static int approximateSize(List<Cell> cells) {
    int size = 0;
    for (Cell cell : cells) {
      size += cell.name().length() + cell.value().length() + USUAL_OVERHEAD;
    }
    return size;
  }

  static boolean isAppended(Bytes run, int entry) {
    return (run.get(entry) & APPENDED) != 0;
  }

  /** Where the next entry starts. */
  static int after(Bytes run, int entry) {
    int timestamp = endOfSized(run, endOfSized(run, entry + 1));
    return timestamp + Long.BYTES + (expires(run, entry) ? EXPIRY_BYTES : 0);
  }

  static Bytes name(Bytes run, int entry) {
    return run.slice(startOfSized(run, entry + 1), endOfSized(run, entry + 1));
  }

  /** The cell of the entry that ends at {@code end}. */
  static Cell cell(Bytes run, int entry, int end) {
    int value = endOfSized(run, entry + 1);
    boolean expires = expires(run, entry);
    int timestamp = end - Long.BYTES - (expires ? EXPIRY_BYTES : 0);
    return new Cell(
        name(run, entry),
        run.slice(startOfSized(run, value), timestamp),
        run.getLong(timestamp),
        expires ? run.getInt(timestamp + Long.BYTES) : 0,
        expiresAt(run, entry, end));
  }

  static long expiresAt(Bytes run, int entry, int end) {
    return expires(run, entry) ? run.getLong(end - Long.BYTES) : Cell.NEVER;
  }

  private static boolean expires(Bytes run, int entry) {
    return (run.get(entry) & EXPIRING) != 0;
  }

  private static int startOfSized(Bytes run, int varint) {
    return run.get(varint) >= 0 ? varint + 1 : startOfSized(run, varint + 1);
  }

  private static int endOfSized(Bytes run, int varint) {
    return startOfSized(run, varint) + varintAt(run, varint);
  }

  private static int varintAt(Bytes run, int position) {
    int octet = run.get(position);
    return octet >= 0 ? octet : (octet & 0x7f) | varintAt(run, position + 1) << 7;
  }

  private static void put(Cell cell, int flags, ByteSink out) {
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
