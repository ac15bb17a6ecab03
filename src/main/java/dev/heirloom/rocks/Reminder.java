package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;

/**
 * A note that leads the {@link Sweeper} to a run or a tombstone, so that it never has to search.
 * One that has become stale is harmless.
 */
record Reminder(StoredRow row, NameKey place) {
  /** Times are rounded up to this many seconds, so that one visit serves many cells. */
  private static final int INTERVAL = 10;

  /** The keys of a table's reminders of one kind, up to and including {@code second}. */
  static Span upTo(long second, Section kind, TableSpace table) {
    return new Span(kind.in(table.space()), prefix(kind, table, second + 1));
  }

  static Reminder decode(Bytes key, Section kind, TableSpace table) {
    int rowOffset = prefix(kind, table, 0).length();
    StoredRow row = StoredRow.inKey(table, key, rowOffset);
    return new Reminder(row, NameKey.inKey(key, rowOffset + row.encoded().length()));
  }

  static Bytes key(Section kind, long second, StoredRow row, NameKey place) {
    long due = Math.floorDiv(second + INTERVAL - 1, INTERVAL) * INTERVAL;
    return Keys.join(prefix(kind, row.table(), due), row.encoded(), place.bytes());
  }

  private static Bytes prefix(Section kind, TableSpace table, long second) {
    return Keys.join(kind.in(table.space()), Bytes.ofLong(second ^ Long.MIN_VALUE));
  }
}
