package dev.heirloom.migrate.copy;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.Feed;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.TableReader;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.type.Bytes;
import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A cell on the source and on the target. A side that lacks it is null. */
record CellPair(@Nullable LiveCell source, @Nullable LiveCell target) {
  /** The source's cells, where the target's do not matter. */
  static Feed<CellPair> unpaired(Feed<LiveCell> sources) {
    return sources.map(cell -> new CellPair(cell, null));
  }

  /** Pairs two runs of cells that are in the same order. */
  static Feed<CellPair> merge(
      Feed<LiveCell> sources, Feed<LiveCell> targets, Comparator<Address> order) {
    return new Feed<>(
        () -> {
          LiveCell source = sources.peek();
          LiveCell target = targets.peek();
          if (source == null && target == null) {
            return null;
          }
          int lead =
              source == null
                  ? 1
                  : target == null ? -1 : order.compare(source.address(), target.address());
          return new CellPair(
              lead <= 0 ? next(sources, order) : null, lead >= 0 ? next(targets, order) : null);
        });
  }

  /** Pairs each row of a scan with the row that {@code target} finds for its key. */
  static Feed<CellPair> bySourceRow(
      Feed<LiveCell> scan, TableReader target, Comparator<Address> order) {
    return keys(scan).flatMap(key -> merge(row(scan, key), target.row(key), order));
  }

  /** The cells of those rows of a scan of the target that the source lacks altogether. */
  static Feed<CellPair> ofExtraRows(Feed<LiveCell> scan, TableReader source) {
    return keys(scan)
        .flatMap(
            key -> {
              boolean isExtra = source.row(key).peek() == null;
              return row(scan, key).map(cell -> isExtra ? new CellPair(null, cell) : null);
            });
  }

  Address address() {
    return requireNonNull(source != null ? source : target).address();
  }

  /** How the sides differ, or null if they do not, as far as they show. */
  @Nullable String difference(Function<Bytes, String> valueText) {
    if (source == null || target == null) {
      return source == null ? "only on the target" : "missing from the target";
    }
    if (!source.value().equals(target.value())) {
      return contrast("value", valueText.apply(source.value()), valueText.apply(target.value()));
    }
    if (!source.hasOwnTimes() || !target.hasOwnTimes()) {
      return null;
    }
    if (source.timestamp() != target.timestamp()) {
      return contrast("timestamp", source.timestamp(), target.timestamp());
    }
    return source.expiry().agreesWith(target.expiry())
        ? null
        : contrast("expires", source.expiry(), target.expiry());
  }

  private static String contrast(String what, Object original, Object copy) {
    return "%s %s on the source, %s on the target".formatted(what, original, copy);
  }

  /** A cell that came twice would be paired with nothing, and a counter would be doubled. */
  private static LiveCell next(Feed<LiveCell> cells, Comparator<Address> order) {
    LiveCell cell = requireNonNull(cells.take());
    LiveCell following = cells.peek();
    if (following != null && order.compare(cell.address(), following.address()) >= 0) {
      throw new MoveException(
          "A server gave the cells of row " + following.key() + " out of order");
    }
    return cell;
  }

  private static Feed<Bytes> keys(Feed<LiveCell> scan) {
    return new Feed<>(
        () -> {
          LiveCell first = scan.peek();
          return first == null ? null : first.key();
        });
  }

  private static Feed<LiveCell> row(Feed<LiveCell> scan, Bytes key) {
    return scan.takeWhile(cell -> cell.key().equals(key));
  }
}
