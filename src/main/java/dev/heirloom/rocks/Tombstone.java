package dev.heirloom.rocks;

import dev.heirloom.model.Change;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;

/**
 * The memory of a deletion: of a slice, or of the whole row.
 *
 * @param from the first place covered
 * @param to the first place after it that is not
 * @param timestamp the newest that it covers
 * @param madeAt the second, by the server's clock, from which gc_grace counts
 */
record Tombstone(NameKey from, NameKey to, long timestamp, long madeAt) {
  static Tombstone of(Change.DeleteSlice range, StoredRow row, long timestamp, long madeAt) {
    NameKey first = NameKey.firstOf(range.slice(), row.definition().comparator());
    NameKey last = NameKey.lastOf(range.slice(), row.definition().comparator());
    NameKey from = range.sparesFirst() ? first.successor() : first;
    return new Tombstone(from, range.sparesLast() ? last : last.successor(), timestamp, madeAt);
  }

  static Tombstone decode(NameKey from, Bytes value) {
    NameKey to = NameKey.inKey(value, 2 * Long.BYTES);
    return new Tombstone(from, to, value.getLong(0), value.getLong(Long.BYTES));
  }

  /** The stored value, frozen like {@link Keys}, which has {@code from} in its key. */
  Bytes encode() {
    return new ByteSink().putLong(timestamp).putLong(madeAt).put(to.bytes()).view();
  }

  boolean covers(NameKey place, long cellTimestamp) {
    return cellTimestamp <= timestamp && !place.isBefore(from) && place.isBefore(to);
  }

  boolean supersedes(Tombstone other) {
    return timestamp != other.timestamp ? timestamp > other.timestamp : madeAt >= other.madeAt;
  }

  Tombstone cutTo(NameKey newFrom, NameKey newTo) {
    return new Tombstone(newFrom, newTo, timestamp, madeAt);
  }
}
