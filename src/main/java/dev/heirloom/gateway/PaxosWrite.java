package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverErrors.unsupported;

import com.datastax.oss.driver.api.core.cql.DefaultBatchType;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Store.CasResult;
import dev.heirloom.type.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A compare-and-set on one row, through Cassandra's Paxos. A step is taken again only after
 * Cassandra has answered that it did not apply; any failure ends the whole attempt.
 */
record PaxosWrite(
    ClusterSession cluster,
    FamilyMapping family,
    Bytes key,
    Consistency serial,
    Consistency commit) {
  private static final CasResult APPLIED = new CasResult(true, List.of());
  private static final int LONGEST_PAUSE_MILLIS = 50;

  /** Whether the table has room for a {@link RowLock}. */
  static boolean holdsLocks(FamilyMapping family) {
    return !family.stored().isDense()
        && !family.stored().splitsNames()
        && family.clustering().get(0).type().accepts(RowLock.NAME)
        && family.value().type().accepts(RowLock.newHolder());
  }

  CasResult run(Condition condition, List<Change> changes) {
    if (!changes.stream().allMatch(PaxosWrite::isAtTheChosenTime)) {
      throw unsupported(family.table(), "a conditional batch has only one timestamp");
    }
    boolean needsAbsentRow =
        condition.expected().isEmpty() && condition.selection().slices().equals(List.of(Slice.ALL));
    long deadline = System.nanoTime() + DriverSetup.REQUEST_LIMIT.toNanos();
    List<StoredColumn> unset = List.of();
    while (System.nanoTime() - deadline < 0) {
      if (!needsAbsentRow && apply(conditionsOn(condition, unset), changes)) {
        return APPLIED;
      }
      // Paxos answers with values alone, and the client is owed their timestamps too.
      List<Cell> current = read(condition);
      if (!condition.holdsFor(current, family.table().comparator())) {
        return new CasResult(false, current);
      }
      if (needsAbsentRow && applyUnderLock(condition, changes)) {
        return APPLIED;
      }
      if (!needsAbsentRow) {
        // An expected value may be from before its name was declared.
        unset = reads(condition).unsetDeclared(key);
      }
      ClusterSession.pause(
          Duration.ofMillis(ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_MILLIS)));
    }
    throw new RequestException(
        RequestException.Kind.TIMED_OUT, "Other conditional writes kept changing the row");
  }

  private boolean applyUnderLock(Condition absent, List<Change> changes) {
    RowLock lock = RowLock.on(family);
    List<Change> changesAndRelease = new ArrayList<>(changes);
    changesAndRelease.add(lock.release());
    // Refuses what cannot be written now, rather than with the lock held.
    statements().of(changes);
    if (!apply(List.of(statements().condition(RowLock.NAME, null)), List.of(lock.take()))) {
      return false;
    }
    List<CqlBuilder> stillHeld = List.of(statements().condition(RowLock.NAME, lock.holder()));
    if (read(absent).isEmpty()) {
      return apply(stillHeld, changesAndRelease);
    }
    apply(stillHeld, List.of(lock.release()));
    return false;
  }

  /** The declared columns that are {@code unset} have their cells among the undeclared ones. */
  private List<CqlBuilder> conditionsOn(Condition condition, List<StoredColumn> unset) {
    Map<Bytes, Bytes> expected = new TreeMap<>(family.table().comparator());
    condition.expected().forEach(cell -> expected.put(cell.name(), cell.value()));
    List<CqlBuilder> conditions = new ArrayList<>();
    for (Slice slice : condition.selection().slices()) {
      Bytes name = slice.first();
      if (name == null || !name.equals(slice.last())) {
        throw unsupported(family.table(), "CQL has no condition on a range of cells");
      }
      Bytes value = expected.get(name);
      if (value != null && unset.contains(family.columnOf(name))) {
        conditions.addAll(statements().conditionOnUndeclared(name, value));
      } else {
        conditions.add(statements().condition(name, value));
      }
    }
    return conditions;
  }

  private boolean apply(List<CqlBuilder> conditions, List<Change> changes) {
    List<CqlBuilder> batch = new ArrayList<>(conditions);
    batch.addAll(statements().of(changes));
    ClusterSession session = cluster.showing(family.view());
    try {
      return session
          .execute(
              Batches.of(session, DefaultBatchType.UNLOGGED, batch)
                  .setSerialConsistencyLevel(DriverValues.level(serial))
                  .setConsistencyLevel(DriverValues.level(commit))
                  .setIdempotent(false))
          .wasApplied();
    } catch (RequestException e) {
      throw DriverErrors.ofConditional(e, commit);
    }
  }

  private List<Cell> read(Condition condition) {
    return reads(condition).start(key).toList();
  }

  private CellReader reads(Condition condition) {
    return new CellReader(cluster, family, condition.selection(), serial);
  }

  private RowStatements statements() {
    return new RowStatements(family, key, /* stamped= */ false);
  }

  private static boolean isAtTheChosenTime(Change change) {
    return (change instanceof Change.Put put && put.timestamp() == 0)
        || (change instanceof Change.Delete delete && delete.timestamp() == 0)
        || (change instanceof Change.DeleteSlice slice && slice.timestamp() == 0);
  }

  /**
   * Stands in for the condition "this row is absent", which CQL lacks. Those who would create a row
   * take turns: each sets a cell that no client can name, checks that the row has no others, and
   * writes on condition that the cell is still its own. No other conditional write can overtake it,
   * since each expects a cell, and the row has none. A lost gateway's lock expires.
   */
  private record RowLock(Bytes holder) {
    static final Bytes NAME = Bytes.EMPTY;

    private static final int SECONDS = 10;

    /** A lock for one attempt, or a refusal if the table has no room for it. */
    static RowLock on(FamilyMapping family) {
      if (!holdsLocks(family)) {
        throw DriverErrors.unsupported(
            family.table(),
            "CQL cannot test atomically that a row of this table is absent; expect a column instead");
      }
      return new RowLock(newHolder());
    }

    static Bytes newHolder() {
      return Bytes.ofUtf8(UUID.randomUUID().toString());
    }

    Change take() {
      return new Change.Put(NAME, holder, 0, SECONDS);
    }

    Change release() {
      return new Change.Delete(NAME, 0);
    }
  }
}
