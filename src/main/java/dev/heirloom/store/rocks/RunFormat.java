package dev.heirloom.store.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.util.List;

/**
 * The bytes of a run, which are frozen like {@link Keys}: sorted cells, then any that were appended
 * since, in their order of arrival.
 *
 * <pre>
 * flags  varint name  varint value  timestamp(8)  [ttl(4) expiresAt(8)]
 * </pre>
 */
final class RunFormat {
  private static final int EXPIRING = 1;
  private static final int APPENDED = 2;
  private static final int USUAL_OVERHEAD = 3 + Long.BYTES;

  private final Bytes encoded;
  private int position;

  RunFormat(Bytes encoded) {
    this.encoded = encoded;
  }

  static Bytes encodeSorted(List<Cell> cells) {
    return encode(cells, 0);
  }

  /** Bytes to add to the end of a run, without regard to what it holds. */
  static Bytes encodeAppended(List<Cell> cells) {
    return encode(cells, APPENDED);
  }

  /** Close enough for deciding where to split. */
  static int approximateSize(Cell cell) {
    return cell.name().length() + cell.value().length() + USUAL_OVERHEAD;
  }

  static int approximateSize(List<Cell> cells) {
    int size = 0;
    for (Cell cell : cells) {
      size += approximateSize(cell);
    }
    return size;
  }

  boolean hasNext() {
    return position < encoded.length();
  }

  boolean nextIsAppended() {
    return (encoded.get(position) & APPENDED) != 0;
  }

  Cell next() {
    int flags = encoded.get(position++);
    Bytes name = nextSized();
    Bytes value = nextSized();
    long timestamp = encoded.getLong(position);
    position += Long.BYTES;
    if ((flags & EXPIRING) == 0) {
      return new Cell(name, value, timestamp);
    }
    int ttl = encoded.getInt(position);
    long expiresAt = encoded.getLong(position + Integer.BYTES);
    position += Integer.BYTES + Long.BYTES;
    return new Cell(name, value, timestamp, ttl, expiresAt);
  }

  private Bytes nextSized() {
    int length = 0;
    for (int shift = 0, octet = -1; octet < 0; shift += 7) {
      octet = encoded.get(position++);
      length |= (octet & 0x7f) << shift;
    }
    position += length;
    return encoded.slice(position - length, position);
  }

  private static Bytes encode(List<Cell> cells, int flags) {
    ByteSink out = new ByteSink(approximateSize(cells));
    for (Cell cell : cells) {
      boolean expires = cell.expiresAt() != Cell.NEVER;
      out.putByte(expires ? flags | EXPIRING : flags);
      putSized(cell.name(), out);
      putSized(cell.value(), out);
      out.putLong(cell.timestamp());
      if (expires) {
        out.putInt(cell.ttl()).putLong(cell.expiresAt());
      }
    }
    return out.view();
  }

  private static void putSized(Bytes bytes, ByteSink out) {
    int rest = bytes.length();
    for (; rest > 0x7f; rest >>>= 7) {
      out.putByte(rest | 0x80);
    }
    out.putByte(rest).put(bytes);
  }
}
