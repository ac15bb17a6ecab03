package dev.heirloom.migrate.copy;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.Expiry;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.Messages;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Lookahead;
import dev.heirloom.type.Bytes;
import org.jspecify.annotations.Nullable;

/** Counts the differences in one share of the ring, on one thread. */
final class RangeComparison {
  private final RemoteTable table;
  private final Tally tally;
  private Bytes row = Bytes.EMPTY;

  RangeComparison(RemoteTable table, Tally tally) {
    this.table = table;
    this.tally = tally;
  }

  void compare(Cursor<CellPair> all) {
    Lookahead<CellPair> pairs = new Lookahead<>(all);
    for (CellPair pair = pairs.next(); pair != null; pair = pairs.next()) {
      if (!isAssumedMarker(pair, pairs.peek())) {
        compare(pair);
      }
    }
  }

  /** Read with CQL, every row has a marker. The other side may rightly hold the row without one. */
  private boolean isAssumedMarker(CellPair pair, @Nullable CellPair next) {
    LiveCell lone =
        pair.source() == null ? pair.target() : pair.target() == null ? pair.source() : null;
    return lone != null
        && !lone.hasOwnTimes()
        && table.isMarker(lone.address())
        && next != null
        && table.areInOneRow(lone.address(), next.address());
  }

  private void compare(CellPair pair) {
    LiveCell source = pair.source();
    LiveCell target = pair.target();
    if (source != null) {
      if (!source.key().equals(row)) {
        row = source.key();
        tally.count(Tally.Count.ROWS);
      }
      tally.count(Tally.Count.CELLS);
    }
    if (source == null || target == null) {
      if (requireNonNull(source == null ? target : source).expiry().isImminent()) {
        return;
      }
    } else if (hidesTimes(source) || hidesTimes(target)) {
      tally.count(Tally.Count.PARTLY_COMPARED);
    }
    String difference =
        pair.difference(value -> Messages.quote(table.valueType(pair.address()), value));
    if (difference != null) {
      tally.countDifference(() -> table.describe(pair.address()) + ": " + difference);
    }
  }

  private static boolean hidesTimes(LiveCell cell) {
    return !cell.hasOwnTimes() || cell.expiry().basis() == Expiry.Basis.AT_MOST;
  }
}
