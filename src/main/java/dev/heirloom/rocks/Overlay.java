package dev.heirloom.rocks;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lays one tombstone over others, which it meets in order, and cuts them so that none overlaps
 * another and the newest holds at each place.
 */
final class Overlay {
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
