package dev.heirloom.model;

import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsFirst;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Which cells of a row to read. A column asked for by name is a slice of that name alone.
 *
 * @param slices in the comparator's order, without overlaps, also when {@code reversed}
 * @param limit the most live cells to yield for each row
 */
public record Selection(List<Slice> slices, boolean reversed, int limit) {
  public static final int NO_LIMIT = Integer.MAX_VALUE;
  public static final Selection ALL = of(Slice.ALL);

  public static Selection of(Slice slice) {
    return new Selection(List.of(slice), false, NO_LIMIT);
  }

  /** Whatever lies in any of the slices, which may come in any order and overlap. */
  public static Selection union(Collection<Slice> slices, DataType comparator) {
    List<Slice> sorted = new ArrayList<>(slices);
    sorted.removeIf(slice -> slice.isInverted(comparator));
    sorted.sort(comparing(Slice::first, nullsFirst(comparator)));
    List<Slice> merged = new ArrayList<>();
    for (Slice next : sorted) {
      Slice previous = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (previous == null || new Slice(next.first(), previous.last()).isInverted(comparator)) {
        merged.add(next);
      } else if (next.last() == null || !previous.contains(next.last(), comparator)) {
        merged.set(merged.size() - 1, new Slice(previous.first(), next.last()));
      }
    }
    return new Selection(merged, false, NO_LIMIT);
  }

  public static Selection names(Collection<Bytes> names, DataType comparator) {
    return union(names.stream().map(Slice::only).toList(), comparator);
  }

  public Selection withReversed(boolean backwards) {
    return new Selection(slices, backwards, limit);
  }

  public Selection withLimit(int cells) {
    return new Selection(slices, reversed, cells);
  }
}
