package dev.heirloom.migrate.copy;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.TableReader;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Lookahead;
import dev.heirloom.type.Bytes;
import java.util.Comparator;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A cell on the source and on the target. A side that lacks it is null. */
record CellPair(@Nullable LiveCell source, @Nullable LiveCell target) {
  /** The source's cells, where the target's do not matter. */
  static Cursor<CellPair> unpaired(Cursor<LiveCell> sources) {
    return sources.map(cell -> new CellPair(cell, null));
  }

  /** Pairs two runs of cells that are in the same order. */
  static Cursor<CellPair> merge(
      Cursor<LiveCell> ofSource, Cursor<LiveCell> ofTarget, Comparator<Address> order) {
    Lookahead<LiveCell> sources = new Lookahead<>(ofSource);
    Lookahead<LiveCell> targets = new Lookahead<>(ofTarget);
    return () -> {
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
    };
  }

  /** Pairs each row of a scan with the row that {@code target} finds for its key. */
  static Cursor<CellPair> bySourceRow(
      Cursor<LiveCell> scan, TableReader target, Comparator<Address> order) {
    return byRow(scan, (key, cells) -> merge(cells, target.row(key), order));
  }

  /** The cells of those rows of a scan of the target that the source lacks altogether. */
  static Cursor<CellPair> ofExtraRows(Cursor<LiveCell> scan, TableReader source) {
    return byRow(
        scan,
        (key, cells) -> {
          boolean isExtra = source.row(key).next() == null;
          return cells.map(cell -> isExtra ? new CellPair(null, cell) : null);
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
  private static LiveCell next(Lookahead<LiveCell> cells, Comparator<Address> order) {
    LiveCell cell = requireNonNull(cells.next());
    LiveCell following = cells.peek();
    if (following != null && order.compare(cell.address(), following.address()) >= 0) {
      throw new MoveException(
          "A server gave the cells of row " + following.key() + " out of order");
    }
    return cell;
  }

  /** Gives {@code pairing} each row's key and cells, which it must take to their end. */
  private static Cursor<CellPair> byRow(
      Cursor<LiveCell> scan, BiFunction<Bytes, Cursor<LiveCell>, Cursor<CellPair>> pairing) {
    Lookahead<LiveCell> cells = new Lookahead<>(scan);
    Cursor<LiveCell> firstOfEachRow = cells::peek;
    return firstOfEachRow
        .map(LiveCell::key)
        .flatMap(key -> pairing.apply(key, cells.takeWhile(cell -> cell.key().equals(key))));
  }
}
