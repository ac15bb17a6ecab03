package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;

/** What a write asks of one stored row. */
record RowChanges(StoredRow row, List<Change> changes) {
  /** What a put takes besides its name and value, when both are short. */
  private static final int PUT_OVERHEAD = 3 + Long.BYTES;

  private static final int USUAL_OTHER_BYTES = 64;

  /**
   * One record of all the changes, whose increments must have been turned into totals.
   *
   * @param origin what their timestamps count from, which is 0 for a client's own
   */
  static LogRecord encode(List<RowChanges> rows, long origin, long now) {
    int capacity = 0;
    for (RowChanges each : rows) {
      capacity += each.estimateBytes();
    }
    LogRecord record = LogRecord.ofRows(capacity);
    for (RowChanges each : rows) {
      if (!each.changes.isEmpty()) {
        List<Tombstone> tombstones = new ArrayList<>();
        record.add(
            each.row,
            out -> each.encode(new Encoder(each.row, origin, now, out, tombstones)),
            tombstones);
      }
    }
    return record;
  }

  private void encode(Encoder encoder) {
    for (Change change : changes) {
      change.accept(encoder);
    }
  }

  /** The buffer keeps the record's array, so it should be no larger than need be. */
  private int estimateBytes() {
    int bytes = LogRecord.overheadOf(row);
    for (Change change : changes) {
      if (change instanceof Change.Put put) {
        int length = put.name().length() + put.value().length();
        bytes += length + (length < 128 && put.ttl() == 0 ? PUT_OVERHEAD : Entry.LARGEST_OVERHEAD);
      } else {
        bytes += USUAL_OTHER_BYTES;
      }
    }
    return bytes;
  }

  /** Writes entries to {@code out}, and collects the deletions of ranges. */
  record Encoder(StoredRow row, long origin, long now, ByteSink out, List<Tombstone> tombstones)
      implements Change.Visitor<ByteSink> {
    @Override
    public ByteSink put(Change.Put put) {
      long expiresAt = put.ttl() == 0 ? Cell.NEVER : now + put.ttl();
      Entry.encode(
          new Cell(put.name(), put.value(), origin + put.timestamp(), put.ttl(), expiresAt), out);
      return out;
    }

    @Override
    public ByteSink increment(Change.Increment increment) {
      throw new IllegalArgumentException("The log takes a counter's total, never an increment");
    }

    @Override
    public ByteSink delete(Change.Delete delete) {
      boolean isCounter = row.definition().isCounter();
      Entry.encodeDeletion(
          delete.name(), isCounter ? Long.MAX_VALUE : origin + delete.timestamp(), now, out);
      return out;
    }

    @Override
    public ByteSink deleteSlice(Change.DeleteSlice delete) {
      Bytes name = delete.slice().first();
      long timestamp = origin + delete.timestamp();
      if (name != null
          && name.equals(delete.slice().last())
          && !delete.sparesFirst()
          && !delete.sparesLast()) {
        Entry.encodeDeletion(name, timestamp, now, out);
      } else {
        tombstones.add(Tombstone.of(delete, row, timestamp, now));
      }
      return out;
    }
  }
}
