package dev.heirloom.migrate.copy;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.CellBatch;
import dev.heirloom.bulk.Expiry;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.client.UnknownExpiry;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Lookahead;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings the target's cells in one share of the ring to the source's, on one thread. */
final class RangeCopy {
  private final CqlSession session;
  private final RemoteTable table;
  private final CopySettings settings;
  private final Tally tally;
  private final Consumer<Bytes> bookmark;
  private CellBatch batch;

  /** The source's row that is being copied, and the one before it. */
  private @Nullable Bytes row;

  private @Nullable Bytes finishedRow;

  /** The marker of a CQL row that the source may have deleted. The row's other cells will tell. */
  private @Nullable LiveCell doubtfulMarker;

  /**
   * Prepares to write to the target's {@code table}.
   *
   * @param bookmark hears the key of a row once it, and every row before it, is on the target
   */
  RangeCopy(
      CqlSession session,
      RemoteTable table,
      CopySettings settings,
      Tally tally,
      Consumer<Bytes> bookmark) {
    this.session = session;
    this.table = table;
    this.settings = settings;
    this.tally = tally;
    this.bookmark = bookmark;
    batch = table.newBatch();
  }

  /** Whether writing the source's cells blindly would go wrong the second time. */
  static boolean readsTarget(RemoteTable table) {
    return table.cells().isCounter()
        || (table.isCql() && table.definition().columns().stream().anyMatch(TableColumn::isList));
  }

  void copy(Cursor<CellPair> all) {
    Lookahead<CellPair> pairs = new Lookahead<>(all);
    for (CellPair pair = pairs.next(); pair != null; pair = pairs.next()) {
      meet(pair);
      Address list = table.listOf(pair.address());
      if (list == null) {
        copy(pair.source(), pair.target());
      } else {
        List<CellPair> elements = new ArrayList<>(List.of(pair));
        pairs.takeWhile(next -> list.equals(table.listOf(next.address()))).forEach(elements::add);
        elements.subList(1, elements.size()).forEach(this::meet);
        copyList(elements);
      }
      if (batch.isFull()) {
        send();
      }
    }
    removeDoubtfulMarker();
    finishedRow = row;
    send();
  }

  private void meet(CellPair pair) {
    LiveCell source = pair.source();
    LiveCell marker = doubtfulMarker;
    if (marker != null && !table.areInOneRow(marker.address(), pair.address())) {
      removeDoubtfulMarker();
    } else if (marker != null
        && source != null
        && (!marker.hasOwnTimes() || source.timestamp() <= marker.timestamp())) {
      // Only deleting the row removes a marker, and that would take this cell too.
      doubtfulMarker = null;
    }
    if (source != null) {
      if (!source.key().equals(row)) {
        finishedRow = row;
        row = source.key();
        tally.count(Tally.Count.ROWS);
      }
      tally.count(Tally.Count.CELLS);
    }
  }

  private void copy(@Nullable LiveCell source, @Nullable LiveCell target) {
    if (source == null) {
      prune(requireNonNull(target));
    } else if (table.cells().isCounter()) {
      // Adding only what the target lacks means that copying twice does not count twice.
      long lacking = source.value().getLong(0) - (target == null ? 0 : target.value().getLong(0));
      if (lacking != 0 || target == null) {
        batch.add(new LiveCell(source.address(), Bytes.ofLong(lacking), 0, Expiry.NEVER));
      }
    } else {
      write(source);
    }
  }

  /** Elements cannot be written under their own names, so a list that differs is replaced. */
  private void copyList(List<CellPair> elements) {
    if (elements.get(0).source() == null) {
      elements.forEach(pair -> prune(requireNonNull(pair.target())));
    } else if (elements.stream().anyMatch(pair -> pair.difference(Bytes::toString) != null)) {
      elements.stream().map(CellPair::target).filter(Objects::nonNull).forEach(batch::remove);
      elements.stream().map(CellPair::source).filter(Objects::nonNull).forEach(this::write);
    }
  }

  private void write(LiveCell cell) {
    Expiry expiry = cell.expiry();
    if (!expiry.expires() && table.defaultTtl() > 0) {
      throw new MoveException(
          table.name()
              + " holds cells that never expire, and its default TTL on the target would make them."
              + " Set default_time_to_live to 0 there, copy again, and then restore it");
    }
    if (expiry.basis() == Expiry.Basis.AT_MOST && !keepsUnknownExpiry(cell)) {
      return;
    }
    if (expiry.basis() == Expiry.Basis.ESTIMATED) {
      tally.count(Tally.Count.ESTIMATED);
    }
    if (!cell.hasOwnTimes()) {
      tally.count(Tally.Count.TIMED_BY_ROW);
    }
    if (!expiry.hasPassed()) {
      batch.add(cell);
    }
  }

  private boolean keepsUnknownExpiry(LiveCell cell) {
    if (settings.unknownExpiry() == UnknownExpiry.STOP) {
      throw new MoveException(table.askAboutExpiry(cell));
    }
    boolean restarts = settings.unknownExpiry() == UnknownExpiry.RESTART;
    tally.count(restarts ? Tally.Count.RESTARTED : Tally.Count.SKIPPED);
    return restarts;
  }

  private void prune(LiveCell cell) {
    if (!settings.prunes()) {
      return;
    }
    if (table.isMarker(cell.address())) {
      doubtfulMarker = cell;
    } else {
      remove(cell);
    }
  }

  private void removeDoubtfulMarker() {
    if (doubtfulMarker != null) {
      remove(doubtfulMarker);
      doubtfulMarker = null;
    }
  }

  private void remove(LiveCell cell) {
    batch.remove(cell);
    tally.count(Tally.Count.PRUNED);
  }

  private void send() {
    batch.send(session);
    batch = table.newBatch();
    if (finishedRow != null) {
      bookmark.accept(finishedRow);
    }
  }
}
