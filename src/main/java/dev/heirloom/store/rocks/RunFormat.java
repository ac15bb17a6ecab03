package dev.heirloom.store.rocks;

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
    return sized(run, entry + 1);
  }

  static Cell cell(Bytes run, int entry) {
    int value = endOfSized(run, entry + 1);
    int timestamp = endOfSized(run, value);
    int ttl = timestamp + Long.BYTES;
    boolean expires = expires(run, entry);
    return new Cell(
        name(run, entry),
        sized(run, value),
        run.getLong(timestamp),
        expires ? run.getInt(ttl) : 0,
        expiresAt(run, entry));
  }

  static long expiresAt(Bytes run, int entry) {
    return expires(run, entry) ? run.getLong(after(run, entry) - Long.BYTES) : Cell.NEVER;
  }

  private static boolean expires(Bytes run, int entry) {
    return (run.get(entry) & EXPIRING) != 0;
  }

  private static Bytes sized(Bytes run, int varint) {
    int start = varint + 1;
    while (run.get(start - 1) < 0) {
      start++;
    }
    return run.slice(start, endOfSized(run, varint));
  }

  private static int endOfSized(Bytes run, int varint) {
    int position = varint;
    int octet = run.get(position++);
    int length = octet & 0x7f;
    for (int shift = 7; octet < 0; shift += 7) {
      octet = run.get(position++);
      length |= (octet & 0x7f) << shift;
    }
    return position + length;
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
