package dev.heirloom.gateway;

import dev.heirloom.model.Change;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts slices into {@link ClusteringRange}s. CQL compares tuples by value, not in stored order, so
 * a slice of names with n components takes up to 2n - 1 spans: down from its first bound, across,
 * and down to its last.
 *
 * @param types those of the clustering columns
 * @param splitsNames whether each column holds a component, rather than one column the whole name
 * @param hasShortNames whether a name may have fewer components than there are columns
 */
record SliceCutter(List<DataType> types, boolean splitsNames, boolean hasShortNames) {
  /** Keeps each statement well within the size that the protocol allows. */
  private static final int MOST_NAMES = 200;

  /** A name's value for each clustering column that it reaches. */
  Composite split(Bytes name) {
    return splitsNames ? Composite.decode(name) : Composite.of(name);
  }

  /** The spans of ordered slices, in that order. */
  List<ClusteringRange> cut(List<Slice> slices) {
    List<ClusteringRange> spans = new ArrayList<>();
    for (Slice slice : slices) {
      cut(
          List.of(),
          slice.first() == null ? null : split(slice.first()),
          slice.last() == null ? null : split(slice.last()),
          spans);
    }
    return spans;
  }

  /** The spans of a deletion, without the bounds that it spares. */
  List<ClusteringRange> cut(Change.DeleteSlice deletion) {
    Composite first = deletion.slice().first() == null ? null : split(deletion.slice().first());
    Composite last = deletion.slice().last() == null ? null : split(deletion.slice().last());
    if (first != null && deletion.sparesFirst() && first.end() == Composite.EXACT) {
      if (first.components().size() < types.size()) {
        throw RequestException.invalid(
            "CQL cannot delete the names that extend a name, and spare that name");
      }
      first = first.withEnd(Composite.AFTER);
    }
    if (last != null && deletion.sparesLast() && last.end() == Composite.EXACT) {
      last = last.withEnd(Composite.BEFORE);
    }
    List<ClusteringRange> spans = new ArrayList<>();
    cut(List.of(), first, last, spans);
    return spans;
  }

  /** Adds the names under {@code prefix} between two bounds, which extend it unless null. */
  private void cut(
      List<Bytes> prefix,
      @Nullable Composite first,
      @Nullable Composite last,
      List<ClusteringRange> spans) {
    int depth = prefix.size();
    if (first != null && first.components().size() == depth) {
      if (first.end() <= Composite.EXACT) {
        cut(prefix, null, last, spans);
      }
    } else if (last != null && last.components().size() == depth) {
      if (takesAllUnder(last)) {
        cut(prefix, first, null, spans);
      } else if (last.end() == Composite.EXACT && first == null && hasShortNames && depth > 0) {
        spans.add(new ClusteringRange.ShortName(prefix));
      }
    } else if (depth == types.size()) {
      addName(prefix, spans);
    } else {
      cutAtNextColumn(prefix, first, last, spans);
    }
  }

  private void cutAtNextColumn(
      List<Bytes> prefix,
      @Nullable Composite first,
      @Nullable Composite last,
      List<ClusteringRange> spans) {
    int depth = prefix.size();
    if (first != null && last != null) {
      int order = types.get(depth).compare(at(first, depth), at(last, depth));
      if (order == 0) {
        cut(first.components().subList(0, depth + 1), first, last, spans);
      }
      if (order >= 0) {
        return;
      }
    }
    ClusteringRange.Bound lower = null;
    if (first != null) {
      boolean whole = first.components().size() == depth + 1 && first.end() <= Composite.EXACT;
      lower = new ClusteringRange.Bound(at(first, depth), whole);
      if (!whole) {
        cut(first.components().subList(0, depth + 1), first, null, spans);
      }
    }
    if (last == null) {
      spans.add(new ClusteringRange.Range(prefix, lower, null));
      return;
    }
    boolean whole = last.components().size() == depth + 1 && takesAllUnder(last);
    spans.add(
        new ClusteringRange.Range(
            prefix, lower, new ClusteringRange.Bound(at(last, depth), whole)));
    if (!whole) {
      cut(last.components().subList(0, depth + 1), null, last, spans);
    }
  }

  private boolean takesAllUnder(Composite last) {
    return last.end() > Composite.EXACT
        || (last.end() == Composite.EXACT && last.components().size() == types.size());
  }

  /** Names that follow each other and differ in their last component share a span. */
  private static void addName(List<Bytes> name, List<ClusteringRange> spans) {
    List<Bytes> prefix = name.subList(0, name.size() - 1);
    Bytes last = name.get(prefix.size());
    if (!spans.isEmpty()
        && spans.get(spans.size() - 1) instanceof ClusteringRange.Names names
        && names.prefix().equals(prefix)
        && names.lasts().size() < MOST_NAMES) {
      names.lasts().add(last);
    } else {
      spans.add(new ClusteringRange.Names(prefix, new ArrayList<>(List.of(last))));
    }
  }

  private static Bytes at(Composite bound, int depth) {
    return bound.components().get(depth);
  }
}
