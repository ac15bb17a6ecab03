package dev.heirloom.rocks;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tombstones in memory, of which none overlaps another. */
final class Tombstones {
  private final NavigableMap<NameKey, Tombstone> byStart = new TreeMap<>();

  void add(Tombstone added) {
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
}
