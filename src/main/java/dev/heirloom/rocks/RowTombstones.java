package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.rocks.Tombstones.Overlay;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The stored tombstones of one row, for the holder of its lock. A row may have millions, and as
 * many deleted keys among them, so each search is confined to the stretch where its answer can lie.
 */
final class RowTombstones {
  private static final NameKey BEYOND = NameKey.END.successor();

  private final Database database;
  private final StoredRow row;

  RowTombstones(Database database, StoredRow row) {
    this.database = database;
    this.row = row;
  }

  /** No tombstone of the row is newer than this, so a newer write need not look at them. */
  OptionalLong newestTimestamp() {
    Bytes stored = database.get(row.tombstonesPrefix());
    return stored == null ? OptionalLong.empty() : OptionalLong.of(stored.getLong(0));
  }

  @Nullable Tombstone startingAt(NameKey place) {
    Bytes stored = database.get(row.tombstoneKey(place));
    return stored == null ? null : Tombstone.decode(place, stored);
  }

  /** The last tombstone that starts from {@code earliest} up to and including {@code latest}. */
  @Nullable Tombstone lastStartingWithin(NameKey earliest, NameKey latest) {
    try (KeyScanner scanner = scan(earliest, latest.successor())) {
      scanner.seekBackwards(row.tombstoneKey(latest));
      return scanner.isValid() ? current(scanner) : null;
    }
  }

  /** Lays {@code fresh} over what is stored, and returns the row's newest timestamp. */
  long add(Tombstones fresh, OptionalLong newestBefore, KeyBatch batch) {
    long newest = newestBefore.orElse(Long.MIN_VALUE);
    NameKey searched = NameKey.START;
    Tombstone reachingOn = null;
    for (Tombstone added : fresh.all()) {
      Overlay overlay = new Overlay(added, old -> remove(old, batch), piece -> put(piece, batch));
      if (newestBefore.isPresent()) {
        Tombstone earlier = lastStartingWithin(searched, added.from());
        overlay.meet(earlier == null ? reachingOn : earlier);
        try (Cursor<Tombstone> inside = startingWithin(added.from().successor(), added.to())) {
          for (Tombstone old = inside.next(); old != null; old = inside.next()) {
            overlay.meet(old);
          }
        }
      }
      reachingOn = overlay.finish();
      searched = added.to();
      newest = Math.max(newest, added.timestamp());
    }
    batch.put(row.tombstonesPrefix(), Bytes.ofLong(newest));
    return newest;
  }

  void remove(Tombstone tombstone, KeyBatch batch) {
    batch.delete(row.tombstoneKey(tombstone.from()));
  }

  boolean isOnly(Tombstone only) {
    // The sweeper works forwards, so looking back would cross all that it has removed.
    return noneStartsWithin(only.to(), BEYOND) && noneStartsWithin(NameKey.START, only.from());
  }

  private void put(Tombstone tombstone, KeyBatch batch) {
    batch.put(row.tombstoneKey(tombstone.from()), tombstone.encode());
    batch.put(Reminder.ofTombstone(row, tombstone), Bytes.EMPTY);
  }

  private boolean noneStartsWithin(NameKey from, NameKey to) {
    try (Cursor<Tombstone> tombstones = startingWithin(from, to)) {
      return tombstones.next() == null;
    }
  }

  private Cursor<Tombstone> startingWithin(NameKey from, NameKey to) {
    if (!from.isBefore(to)) {
      return () -> null;
    }
    return scan(from, to).entriesFrom(row.tombstoneKey(from)).map(this::current);
  }

  private KeyScanner scan(NameKey from, NameKey to) {
    return database.scan(new Span(row.tombstoneKey(from), row.tombstoneKey(to)));
  }

  private Tombstone current(KeyScanner scanner) {
    NameKey from = NameKey.inKey(scanner.key(), row.tombstonesPrefix().length());
    return Tombstone.decode(from, scanner.value());
  }
}
