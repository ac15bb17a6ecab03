package dev.heirloom.bulk;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.model.Partitioner;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Lookahead;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads cells through Thrift, and finds out when they expire. Cassandra reports a TTL as it was
 * written. The time left comes from CQL's {@code ttl()}; or else from a cell of the same CQL row
 * that has the same timestamp and TTL; or else from the timestamp.
 */
final class TimedReader implements TableReader {
  /** A cell looks for its like among this many of its row. */
  private static final int LARGEST_GROUP = 10_000;

  /** When this many cells lie between two that expire, a new query is cheaper than reading on. */
  private static final int LONGEST_SKIP = 2_000;

  private record Write(long timestamp, int ttl) {
    static Write of(LiveCell cell) {
      return new Write(cell.timestamp(), cell.expiry().ttl());
    }
  }

  private final CqlSession session;
  private final RemoteTable table;
  private final Readers.Times times;
  private final ThriftReader thrift;
  private final PageSize querySize;
  private boolean isRefused;

  TimedReader(CqlSession session, RemoteTable table, Readers.Times times, Throttle throttle) {
    this.session = session;
    this.table = table;
    this.times = times;
    thrift = new ThriftReader(session, table, new PageSize(throttle));
    querySize = new PageSize(throttle);
  }

  @Override
  public Cursor<LiveCell> scan(RingShare share) {
    Function<Bytes, Cursor<LiveCell>> query =
        key -> share.ring() == null ? ttls().row(key) : ttls().scanFrom(share, key);
    return new Run(thrift.scan(share), share.ring(), query).cells();
  }

  @Override
  public Cursor<LiveCell> row(Bytes key) {
    return new Run(thrift.row(key), null, same -> ttls().row(same)).cells();
  }

  private CqlReader ttls() {
    return new CqlReader(session, table, querySize, false);
  }

  /** One pass through Thrift's cells, with CQL's answers following alongside. */
  private final class Run {
    private final Lookahead<LiveCell> stored;
    private final @Nullable Partitioner ring;
    private final Comparator<Address> order;
    private final Function<Bytes, Cursor<LiveCell>> query;
    private @Nullable Lookahead<LiveCell> shown;
    private Bytes shownKey = Bytes.EMPTY;

    Run(
        Cursor<LiveCell> read,
        @Nullable Partitioner ring,
        Function<Bytes, Cursor<LiveCell>> query) {
      this.stored = new Lookahead<>(table.isCql() ? read.map(new ListNumbers()::apply) : read);
      this.ring = ring;
      this.order = table.order(ring);
      this.query = query;
    }

    Cursor<LiveCell> cells() {
      return times == Readers.Times.AS_REPORTED
          ? stored
          : stored.flatMap(first -> Cursor.over(resolve(groupFrom(first))));
    }

    private List<LiveCell> groupFrom(LiveCell first) {
      List<LiveCell> group = new ArrayList<>(List.of(first));
      if (table.isCql()) {
        stored
            .takeWhile(
                cell ->
                    group.size() < LARGEST_GROUP
                        && table.areInOneRow(first.address(), cell.address()))
            .forEach(group::add);
      }
      return group;
    }

    private List<LiveCell> resolve(List<LiveCell> group) {
      if (group.stream().noneMatch(TimedReader::isOpen)) {
        return group;
      }
      Map<Write, Expiry> known = new HashMap<>();
      group.replaceAll(
          cell -> {
            Expiry exact = isOpen(cell) ? lookUp(cell) : null;
            if (exact == null) {
              return cell;
            }
            known.put(Write.of(cell), exact);
            return cell.with(exact);
          });
      group.replaceAll(
          cell ->
              isOpen(cell) ? cell.with(known.getOrDefault(Write.of(cell), estimate(cell))) : cell);
      // CQL may have missed a cell only because it expired between the two reads.
      group.removeIf(cell -> isOpen(cell) && isShown(cell) && !thrift.holds(cell.address()));
      return group;
    }

    private Expiry estimate(LiveCell cell) {
      return times == Readers.Times.ESTIMATED
          ? cell.expiry().estimatedFrom(cell.timestamp())
          : cell.expiry();
    }

    private @Nullable Expiry lookUp(LiveCell cell) {
      if (!isShown(cell)) {
        return null;
      }
      try {
        LiveCell twin =
            seek(cell.address()).takeIf(each -> order.compare(each.address(), cell.address()) == 0);
        return twin != null && twin.timestamp() == cell.timestamp() && twin.expiry().expires()
            ? twin.expiry()
            : null;
      } catch (HeirloomException e) {
        if (e.kind() != HeirloomException.Kind.INVALID_REQUEST) {
          throw e;
        }
        // What CQL can select from a family differs from release to release.
        isRefused = true;
        return null;
      }
    }

    private Lookahead<LiveCell> seek(Address address) {
      boolean isNewRow = !address.key().equals(shownKey);
      shownKey = address.key();
      if (shown == null || (isNewRow && (ring == null || !skip(shown, address, LONGEST_SKIP)))) {
        shown = new Lookahead<>(query.apply(address.key()));
      }
      skip(shown, address, Long.MAX_VALUE);
      return shown;
    }

    /** Returns whether it got as far as the address. */
    private boolean skip(Lookahead<LiveCell> cells, Address address, long most) {
      for (long skipped = 0; skipped < most; skipped++) {
        if (cells.takeIf(cell -> order.compare(cell.address(), address) < 0) == null) {
          return true;
        }
      }
      return false;
    }
  }

  private boolean isShown(LiveCell cell) {
    return !isRefused && table.showsTimes(cell.address());
  }

  private static boolean isOpen(LiveCell cell) {
    return cell.expiry().basis() == Expiry.Basis.AT_MOST;
  }

  /** Names a CQL table's list elements by position, and drops cells that belong to no column. */
  private final class ListNumbers {
    private @Nullable Address list;
    private int index;

    @Nullable LiveCell apply(LiveCell cell) {
      RemoteTable.Position position = table.position(cell.address());
      // Cassandra 1.2 gives rows of counters a marker, which later releases cannot hold.
      if (position == null || (position.column() == null && table.cells().isCounter())) {
        return null;
      }
      Address owner = table.listOf(cell.address());
      index = Objects.equals(owner, list) ? index + 1 : 0;
      list = owner;
      if (owner == null) {
        return cell;
      }
      RemoteTable.Position numbered =
          new RemoteTable.Position(
              position.row(), position.column(), RemoteTable.listElement(index));
      return cell.at(table.address(cell.key(), numbered));
    }
  }
}
