package dev.heirloom.store.rocks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tombstones in memory, cut so that none overlaps another and the newest holds at each place. */
final class Tombstones {
  private final NavigableMap<Place, Tombstone> byStart = new TreeMap<>();

  void add(Tombstone added) {
    Place unclaimed = added.from();
    for (Tombstone old : overlapping(added)) {
      if (added.supersedes(old)) {
        byStart.remove(old.from());
        keepIfAny(old.cutTo(old.from(), added.from()));
        keepIfAny(old.cutTo(added.to(), old.to()));
      } else {
        keepIfAny(added.cutTo(unclaimed, old.from()));
        unclaimed = old.to();
      }
    }
    keepIfAny(added.cutTo(unclaimed, added.to()));
  }

  boolean isEmpty() {
    return byStart.isEmpty();
  }

  /** In the row's order. */
  Collection<Tombstone> all() {
    return byStart.values();
  }

  boolean covers(Place place, long timestamp) {
    Map.Entry<Place, Tombstone> nearest = byStart.floorEntry(place);
    return nearest != null && nearest.getValue().covers(place, timestamp);
  }

  /** The first place from {@code place} on that has a tombstone over it. */
  @Nullable Place firstCoveredFrom(Place place) {
    return covers(place, Long.MIN_VALUE) ? place : byStart.ceilingKey(place);
  }

  private List<Tombstone> overlapping(Tombstone other) {
    List<Tombstone> found = new ArrayList<>();
    Map.Entry<Place, Tombstone> earlier = byStart.lowerEntry(other.from());
    if (earlier != null && other.from().isBefore(earlier.getValue().to())) {
      found.add(earlier.getValue());
    }
    if (other.from().isBefore(other.to())) {
      found.addAll(byStart.subMap(other.from(), other.to()).values());
    }
    return found;
  }

  private void keepIfAny(Tombstone piece) {
    if (piece.from().isBefore(piece.to())) {
      byStart.put(piece.from(), piece);
    }
  }
}
