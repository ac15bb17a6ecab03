package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.util.OptionalLong;

/**
 * The newest timestamps in a stored row, which let most writes and deletions skip a search. A row
 * of one run without deletions stores none.
 *
 * @param newestDeletion no tombstone or grave is newer, so a newer cell need not look at them
 * @param newestCell no cell is newer, so a deletion that is as new can remove runs unread. It is
 *     present if the row has ever had several runs.
 */
record RowSummary(long newestDeletion, OptionalLong newestCell) {
  static final RowSummary NONE = new RowSummary(Long.MIN_VALUE, OptionalLong.empty());

  static RowSummary read(Database database, StoredRow row) {
    Bytes stored = database.get(row.prefix(Section.TOMBSTONES));
    if (stored == null) {
      return NONE;
    }
    boolean isWide = stored.length() > Long.BYTES;
    return new RowSummary(
        stored.getLong(0),
        isWide ? OptionalLong.of(stored.getLong(Long.BYTES)) : OptionalLong.empty());
  }

  void write(StoredRow row, KeyBatch batch) {
    ByteSink value = new ByteSink(2 * Long.BYTES).putLong(newestDeletion);
    newestCell.ifPresent(value::putLong);
    batch.put(row.prefix(Section.TOMBSTONES), value.view());
  }

  RowSummary withDeletion(long timestamp) {
    return new RowSummary(Math.max(newestDeletion, timestamp), newestCell);
  }

  RowSummary withCell(long timestamp) {
    return new RowSummary(
        newestDeletion, OptionalLong.of(Math.max(newestCell.orElse(timestamp), timestamp)));
  }

  boolean hasNoCellNewerThan(long timestamp) {
    return newestCell.orElse(Long.MAX_VALUE) <= timestamp;
  }
}
