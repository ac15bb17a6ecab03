package dev.heirloom.store.rocks;

import dev.heirloom.store.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stored tombstones of one row. Only the holder of the row's lock uses this. */
final class RowTombstones implements AutoCloseable {
  private final Database database;
  private final StoredRow row;
  private @Nullable Scanner scanner;

  RowTombstones(Database database, StoredRow row) {
    this.database = database;
    this.row = row;
  }

  /** No tombstone of the row is newer than this, so a newer write need not look at them. */
  OptionalLong newestTimestamp() {
    Bytes stored = database.get(row.tombstonesPrefix());
    return stored == null ? OptionalLong.empty() : OptionalLong.of(stored.getLong(0));
  }

  boolean covers(Place place, long timestamp) {
    Tombstone nearest = lastStartingBy(place);
    return nearest != null && nearest.covers(place, timestamp);
  }

  @Nullable Tombstone startingAt(Place place) {
    Bytes stored = database.get(row.tombstoneKey(place));
    return stored == null ? null : Tombstone.decode(place, stored);
  }

  /** Lays {@code fresh} over what is stored, and returns the row's newest timestamp. */
  long add(Tombstones fresh, OptionalLong newestBefore, Batch batch) {
    Set<Tombstone> stored = new HashSet<>();
    if (newestBefore.isPresent()) {
      fresh.all().forEach(tombstone -> collectOverlapping(tombstone, stored));
    }
    Tombstones merged = new Tombstones();
    stored.forEach(merged::add);
    fresh.all().forEach(merged::add);

    Set<Tombstone> kept = new HashSet<>(merged.all());
    stored.stream().filter(old -> !kept.contains(old)).forEach(old -> remove(old, batch));
    long newest = newestBefore.orElse(Long.MIN_VALUE);
    for (Tombstone tombstone : merged.all()) {
      newest = Math.max(newest, tombstone.timestamp());
      if (!stored.contains(tombstone)) {
        batch.put(row.tombstoneKey(tombstone.from()), tombstone.encode());
        batch.put(Reminder.ofTombstone(row, tombstone), Bytes.EMPTY);
      }
    }
    batch.put(row.tombstonesPrefix(), Bytes.ofLong(newest));
    return newest;
  }

  void remove(Tombstone tombstone, Batch batch) {
    batch.delete(row.tombstoneKey(tombstone.from()));
  }

  /** Whether the row has no tombstone but {@code only}. */
  boolean isOnly(Tombstone only) {
    // The sweeper removes tombstones from the start, so looking back would cross all that it
    // removed.
    scanner().seek(row.tombstoneKey(only.from().successor()));
    if (scanner().isValid()) {
      return false;
    }
    scanner().seek(row.tombstoneKey(Place.START));
    return only.equals(current());
  }

  @Override
  public void close() {
    if (scanner != null) {
      scanner.close();
    }
  }

  private void collectOverlapping(Tombstone fresh, Set<Tombstone> found) {
    Tombstone earlier = lastStartingBy(fresh.from());
    if (earlier != null && fresh.from().isBefore(earlier.to())) {
      found.add(earlier);
    }
    scanner().seek(row.tombstoneKey(fresh.from()));
    for (Tombstone next = current();
        next != null && next.from().isBefore(fresh.to());
        next = current()) {
      found.add(next);
      scanner().next();
    }
  }

  private @Nullable Tombstone lastStartingBy(Place place) {
    scanner().seekBackwards(row.tombstoneKey(place));
    return current();
  }

  private @Nullable Tombstone current() {
    if (!scanner().isValid()) {
      return null;
    }
    Place from = Place.inKey(scanner().key(), row.tombstonesPrefix().length());
    return Tombstone.decode(from, scanner().value());
  }

  private Scanner scanner() {
    if (scanner == null) {
      scanner =
          database.scan(
              new Span(row.tombstoneKey(Place.START), row.tombstoneKey(Place.END.successor())));
    }
    return scanner;
  }
}
