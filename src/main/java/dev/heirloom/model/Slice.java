package dev.heirloom.model;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The names from {@code first} to {@code last}, both included, in the comparator's order whichever
 * way they are read. A null bound is open; an empty one is the empty value, never open.
 */
public record Slice(@Nullable Bytes first, @Nullable Bytes last) {
  public static final Slice ALL = new Slice(null, null);

  public static Slice only(Bytes name) {
    return new Slice(name, name);
  }

  /** A composite name and all that extend it. */
  public static Slice under(Composite prefix) {
    return new Slice(
        prefix.withEnd(Composite.BEFORE).encode(), prefix.withEnd(Composite.AFTER).encode());
  }

  public boolean contains(Bytes name, DataType comparator) {
    return (first == null || comparator.compare(first, name) <= 0)
        && (last == null || comparator.compare(name, last) <= 0);
  }

  /** Whether the bounds are the wrong way round, so that no name lies between them. */
  public boolean isInverted(DataType comparator) {
    return first != null && last != null && comparator.compare(first, last) > 0;
  }
}
