package dev.heirloom.rocks;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An immutable set of tombstones, of which none overlaps another. */
final class Tombstones {
  static final Tombstones NONE = new Tombstones(new TreeMap<>());

  private final NavigableMap<NameKey, Tombstone> byStart;

  private Tombstones(NavigableMap<NameKey, Tombstone> byStart) {
    this.byStart = byStart;
  }

  Tombstones with(List<Tombstone> added) {
    Tombstones all = new Tombstones(new TreeMap<>(byStart));
    added.forEach(all::add);
    return all;
  }

  /** What these cover from {@code place} on. */
  Tombstones from(NameKey place) {
    Tombstones rest = new Tombstones(new TreeMap<>(byStart.tailMap(place, true)));
    Tombstone across = at(place);
    if (across != null) {
      rest.add(across.cutTo(place, across.to()));
    }
    return rest;
  }

  long newest() {
    return all().stream().mapToLong(Tombstone::timestamp).max().orElse(Long.MIN_VALUE);
  }

  @Nullable Tombstone at(NameKey place) {
    Tombstone nearest = lastStartingBy(place);
    return nearest != null && place.isBefore(nearest.to()) ? nearest : null;
  }

  boolean covers(Entry entry, StoredRow row) {
    return covers(row.placeOf(entry.name()), entry.timestamp());
  }

  private void add(Tombstone added) {
    if (!added.from().isBefore(added.to())) {
      return;
    }
    List<Tombstone> inside =
        List.copyOf(byStart.subMap(added.from(), false, added.to(), false).values());
    Overlay overlay =
        new Overlay(
            added, old -> byStart.remove(old.from()), piece -> byStart.put(piece.from(), piece));
    overlay.meet(lastStartingBy(added.from()));
    inside.forEach(overlay::meet);
    overlay.finish();
  }

  boolean isEmpty() {
    return byStart.isEmpty();
  }

  /** In the row's order. */
  Collection<Tombstone> all() {
    return byStart.values();
  }

  boolean covers(NameKey place, long timestamp) {
    Tombstone nearest = lastStartingBy(place);
    return nearest != null && nearest.covers(place, timestamp);
  }

  /** The first place from {@code place} on that has a tombstone over it. */
  @Nullable NameKey firstCoveredFrom(NameKey place) {
    return covers(place, Long.MIN_VALUE) ? place : byStart.ceilingKey(place);
  }

  private @Nullable Tombstone lastStartingBy(NameKey place) {
    Map.Entry<NameKey, Tombstone> nearest = byStart.floorEntry(place);
    return nearest == null ? null : nearest.getValue();
  }

  /**
   * Lays one tombstone over others, which it meets in order, and cuts them so that none overlaps
   * another and the newest holds at each place.
   */
  static final class Overlay {
    private final Tombstone added;
    private final Consumer<Tombstone> remove;
    private final Consumer<Tombstone> keep;
    private NameKey unclaimed;
    private @Nullable Tombstone reachingOn;

    Overlay(Tombstone added, Consumer<Tombstone> remove, Consumer<Tombstone> keep) {
      this.added = added;
      this.remove = remove;
      this.keep = keep;
      this.unclaimed = added.from();
    }

    /** Takes the next tombstone that starts before the added one ends. It need not overlap. */
    void meet(@Nullable Tombstone old) {
      if (old == null || !added.from().isBefore(old.to())) {
        return;
      }
      if (added.supersedes(old)) {
        remove.accept(old);
        keepIfAny(old.cutTo(old.from(), added.from()));
        reachingOn = old.cutTo(added.to(), old.to());
        keepIfAny(reachingOn);
      } else {
        keepIfAny(added.cutTo(unclaimed, old.from()));
        unclaimed = old.to();
        reachingOn = old;
      }
    }

    /** Returns what is left of the last one met, which a later overlay may have to meet too. */
    @Nullable Tombstone finish() {
      keepIfAny(added.cutTo(unclaimed, added.to()));
      return reachingOn;
    }

    private void keepIfAny(Tombstone piece) {
      if (piece.from().isBefore(piece.to())) {
        keep.accept(piece);
      }
    }
  }
}
