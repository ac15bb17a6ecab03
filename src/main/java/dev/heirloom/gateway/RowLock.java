package dev.heirloom.gateway;

import dev.heirloom.model.Change;
import dev.heirloom.type.Bytes;
import java.util.UUID;

/**
 * Stands in for the condition "this row is absent", which CQL lacks. Those who would create a row
 * take turns: each sets a cell that no client can name, checks that the row has no others, and
 * writes on condition that the cell is still its own. No other conditional write can overtake it,
 * since each expects a cell, and the row has none. A lost gateway's lock expires.
 */
record RowLock(Bytes holder) {
  static final Bytes NAME = Bytes.EMPTY;

  private static final int SECONDS = 10;

  /** A lock for one attempt, or a refusal if the table has no room for it. */
  static RowLock on(FamilyMapping family) {
    RowLock lock = new RowLock(Bytes.ofUtf8(UUID.randomUUID().toString()));
    if (family.stored().isDense() || family.stored().splitsNames() || !lock.fits(family)) {
      throw DriverErrors.unsupported(
          family.table(),
          "CQL cannot test atomically that a row of this table is absent; expect a column instead");
    }
    return lock;
  }

  Change take() {
    return new Change.Put(NAME, holder, 0, SECONDS);
  }

  Change release() {
    return new Change.Delete(NAME, 0);
  }

  private boolean fits(FamilyMapping family) {
    return family.clustering().get(0).type().accepts(NAME) && family.value().type().accepts(holder);
  }
}
