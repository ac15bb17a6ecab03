package dev.heirloom.gateway;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive cell names that one CQL statement can address: those that begin with {@code prefix}.
 */
sealed interface ClusteringRange {
  /** The values of the first clustering columns. */
  List<Bytes> prefix();

  /** Whole names, each the prefix and one of {@code lasts}. */
  record Names(List<Bytes> prefix, List<Bytes> lasts) implements ClusteringRange {}

  /** The one name that is the prefix itself, and so has fewer components than it might. */
  record ShortName(List<Bytes> prefix) implements ClusteringRange {}

  /**
   * Names whose next component lies between two bounds, in stored order. A null bound is open, and
   * an open lower one takes in the prefix itself.
   */
  record Range(List<Bytes> prefix, @Nullable Bound lower, @Nullable Bound upper)
      implements ClusteringRange {
    boolean contains(Bytes next, DataType type) {
      return (lower == null || lower.admits(type.compare(next, lower.value)))
          && (upper == null || upper.admits(type.compare(upper.value, next)));
    }
  }

  /** One end of a {@link Range}. */
  record Bound(Bytes value, boolean inclusive) {
    private boolean admits(int distanceInside) {
      return distanceInside > 0 || (inclusive && distanceInside == 0);
    }
  }
}
