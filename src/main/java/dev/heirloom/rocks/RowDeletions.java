package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a stored row remembers of its deletions: tombstones for ranges, and graves for single cells.
 * Their cells are already gone, so they serve only to judge writes that arrive late.
 */
final class RowDeletions {
  private final StoredRow row;
  private final Function<Section, KeyScanner> scanners;

  /** The run of graves that was read last, and its bytes, by which it is known again. */
  private List<Entry> graves = List.of();

  private Bytes encodedGraves = Bytes.EMPTY;

  RowDeletions(StoredRow row, Function<Section, KeyScanner> scanners) {
    this.row = row;
    this.scanners = scanners;
  }

  boolean covers(Entry entry, RowSummary summary) {
    if (entry.timestamp() > summary.newestDeletion()) {
      return false;
    }
    OptionalLong deleted = newestOf(entry.name());
    return deleted.isPresent() && entry.timestamp() <= deleted.getAsLong();
  }

  /** The timestamp of the newest deletion that includes a name. */
  OptionalLong newestOf(Bytes name) {
    NameKey place = row.placeOf(name);
    Tombstone nearest = lastStartingBy(place);
    Entry grave = graveOf(name, place);
    if (nearest == null || !nearest.covers(place, Long.MIN_VALUE)) {
      return grave == null ? OptionalLong.empty() : OptionalLong.of(grave.timestamp());
    }
    return OptionalLong.of(
        Math.max(nearest.timestamp(), grave == null ? Long.MIN_VALUE : grave.timestamp()));
  }

  @Nullable Tombstone startingAt(NameKey place) {
    KeyScanner scanner = scanners.apply(Section.TOMBSTONES);
    scanner.seek(row.key(Section.TOMBSTONES, place));
    Tombstone next = tombstoneAt(scanner);
    return next != null && next.from().equals(place) ? next : null;
  }

  private @Nullable Tombstone lastStartingBy(NameKey place) {
    KeyScanner scanner = scanners.apply(Section.TOMBSTONES);
    scanner.seekBackwards(row.key(Section.TOMBSTONES, place));
    return tombstoneAt(scanner);
  }

  /** Lays {@code fresh} over the stored tombstones, of which there are none unless {@code any}. */
  void add(Tombstones fresh, boolean any, KeyBatch batch) {
    NameKey searched = NameKey.START;
    Tombstone reachingOn = null;
    for (Tombstone added : fresh.all()) {
      Tombstones.Overlay overlay =
          new Tombstones.Overlay(added, old -> remove(old, batch), piece -> put(piece, batch));
      if (any) {
        // The scanner does not see the batch, where an earlier round may have cut this one.
        Tombstone earlier = lastStartingBy(added.from());
        overlay.meet(earlier == null || earlier.from().isBefore(searched) ? reachingOn : earlier);
        KeyScanner scanner = scanners.apply(Section.TOMBSTONES);
        scanner.seek(row.key(Section.TOMBSTONES, added.from().successor()));
        for (Tombstone old = tombstoneAt(scanner);
            old != null && old.from().isBefore(added.to());
            old = tombstoneAt(scanner)) {
          overlay.meet(old);
          scanner.next();
        }
      }
      reachingOn = overlay.finish();
      searched = added.to();
    }
  }

  void remove(Tombstone tombstone, KeyBatch batch) {
    batch.delete(row.key(Section.TOMBSTONES, tombstone.from()));
  }

  /** Whether a tombstone, or a run of graves, has its key at {@code place} or later. */
  boolean hasAnyFrom(NameKey place, Section section) {
    KeyScanner scanner = scanners.apply(section);
    scanner.seek(row.key(section, place));
    return scanner.isUnder(row.prefix(section));
  }

  private void put(Tombstone tombstone, KeyBatch batch) {
    batch.put(row.key(Section.TOMBSTONES, tombstone.from()), tombstone.encode());
    batch.put(
        Reminder.key(Section.TOMBSTONE_REMINDERS, tombstone.madeAt(), row, tombstone.from()),
        Bytes.EMPTY);
  }

  private @Nullable Tombstone tombstoneAt(KeyScanner scanner) {
    // The prefix alone is the key of the row's summary.
    Bytes prefix = row.prefix(Section.TOMBSTONES);
    return scanner.isUnder(prefix) && scanner.key().length() > prefix.length()
        ? Tombstone.decode(row.placeIn(scanner.key()), scanner.value())
        : null;
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable Entry graveOf(Bytes name, NameKey place) {
    if (!hasAnyFrom(place, Section.GRAVES)) {
      return null;
    }
    Bytes encoded = scanners.apply(Section.GRAVES).value();
    if (encoded != encodedGraves) {
      graves = Run.decode(encoded, row.definition());
      encodedGraves = encoded;
    }
    return Run.find(graves, name, row.definition().comparator());
  }
}
