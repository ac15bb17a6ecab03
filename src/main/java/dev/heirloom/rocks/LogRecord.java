package dev.heirloom.rocks;

import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/**
 * One atomic write, in the bytes that the log and the buffer both hold. They are frozen like {@link
 * Keys}. Each part but the kind comes after its length, of four bytes.
 *
 * <pre>
 * header  01  (row's key prefix, entries, (tombstone's first place, tombstone)...)...
 * header  02  a batch of RocksDB's
 * </pre>
 */
final class LogRecord {
  private static final int ROWS = 1;
  private static final int KEYS = 2;
  private static final int ROW_OVERHEAD = 3 * Integer.BYTES;

  private final ByteSink out;

  /** What a record does to one row, still encoded. */
  record RowPart(Bytes runsPrefix, Bytes entries, Bytes tombstones) {
    List<Tombstone> decodeTombstones() {
      List<Tombstone> decoded = new ArrayList<>();
      for (int at = 0; at < tombstones.length(); ) {
        Bytes from = sizedAt(tombstones, at);
        Bytes rest = sizedAt(tombstones, at + Integer.BYTES + from.length());
        decoded.add(Tombstone.decode(new NameKey(from), rest));
        at += 2 * Integer.BYTES + from.length() + rest.length();
      }
      return decoded;
    }
  }

  private LogRecord(int kind, int capacity) {
    out = new ByteSink(CommitLog.HEADER_BYTES + 1 + capacity);
    out.reserve(CommitLog.HEADER_BYTES);
    out.putByte(kind);
  }

  /** An empty record of rows. It grows if {@code capacity} proves too small. */
  static LogRecord ofRows(int capacity) {
    return new LogRecord(ROWS, capacity);
  }

  static LogRecord ofKeys(KeyBatch batch) {
    Bytes encoded = batch.encode();
    LogRecord record = new LogRecord(KEYS, encoded.length());
    record.out.put(encoded);
    return record;
  }

  /** The capacity that a row needs besides its entries and tombstones. */
  static int overheadOf(StoredRow row) {
    return ROW_OVERHEAD + row.runsPrefix().length();
  }

  static boolean holdsRows(Bytes payload) {
    return payload.get(0) == ROWS;
  }

  static KeyBatch keysOf(Bytes payload) {
    return new KeyBatch(payload.slice(1, payload.length()));
  }

  static void forEachRow(Bytes payload, Consumer<RowPart> action) {
    for (int at = 1; at < payload.length(); ) {
      Bytes prefix = sizedAt(payload, at);
      at += Integer.BYTES + prefix.length();
      Bytes entries = sizedAt(payload, at);
      at += Integer.BYTES + entries.length();
      Bytes tombstones = sizedAt(payload, at);
      at += Integer.BYTES + tombstones.length();
      action.accept(new RowPart(prefix, entries, tombstones));
    }
  }

  /** Adds a row. The tombstones are taken after {@code entries} has written, so it may add some. */
  LogRecord add(StoredRow row, Consumer<ByteSink> entries, Collection<Tombstone> tombstones) {
    putSized(row.runsPrefix());
    int length = out.reserve(Integer.BYTES);
    entries.accept(out);
    finishSized(length);
    length = out.reserve(Integer.BYTES);
    for (Tombstone tombstone : tombstones) {
      putSized(tombstone.from().bytes());
      putSized(tombstone.encode());
    }
    finishSized(length);
    return this;
  }

  LogRecord add(StoredRow row, RowEdit edit) {
    return add(
        row, sink -> edit.entries().forEach(entry -> entry.copyTo(sink)), edit.tombstones().all());
  }

  /** All of the record, starting with room for the log's header. */
  ByteSink bytes() {
    return out;
  }

  Bytes payload() {
    return Bytes.wrap(out.array(), CommitLog.HEADER_BYTES, out.size() - CommitLog.HEADER_BYTES);
  }

  private void putSized(Bytes bytes) {
    out.putInt(bytes.length()).put(bytes);
  }

  private void finishSized(int lengthAt) {
    out.setInt(lengthAt, out.size() - lengthAt - Integer.BYTES);
  }

  private static Bytes sizedAt(Bytes source, int at) {
    return source.slice(at + Integer.BYTES, at + Integer.BYTES + source.getInt(at));
  }
}
