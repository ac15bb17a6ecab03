package dev.heirloom.migrate.copy;

import dev.heirloom.client.Cell;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.RowScan;
import dev.heirloom.client.ScannedRow;
import dev.heirloom.client.bulk.Retries;
import dev.heirloom.client.bulk.WriteBatch;
import dev.heirloom.client.bulk.WriteBatch.Address;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies the rows of one scan, on one thread. */
final class RangeCopy {
  private final HeirloomClient target;
  private final FamilyDefinition family;
  private final boolean hasDefaultTtl;
  private final Tally tally;
  private WriteBatch batch;

  RangeCopy(HeirloomClient target, FamilyDefinition family, boolean hasDefaultTtl, Tally tally) {
    this.target = target;
    this.family = family;
    this.hasDefaultTtl = hasDefaultTtl;
    this.tally = tally;
    batch = new WriteBatch(family);
  }

  void copy(RowScan rows) {
    for (ScannedRow row : Retries.paging(rows)) {
      tally.countRow();
      Iterable<Cell> counters =
          family.isCounter() ? target.family(family).storedRow(row.key()).slice() : List.of();
      RowPairs.walk(
          row,
          counters,
          (parent, source, existing) -> {
            if (source != null) {
              Bytes superColumn = parent == null ? null : parent.name();
              copy(new Address(row.key(), superColumn, source.name()), source, existing);
            }
          });
    }
    batch.send(target);
  }

  private void copy(Address address, Cell source, @Nullable Cell existing) {
    tally.countCell(source.ttl());
    if (family.isCounter()) {
      level(address, source, existing);
    } else if (hasDefaultTtl && source.ttl() == 0) {
      throw new MoveException(
          family.name()
              + " holds cells that never expire, and its default TTL on the target would make them."
              + " Set default_time_to_live to 0 there, copy again, and then restore it");
    } else {
      batch.add(address, source.value(), source.timestamp(), source.ttl());
    }
    if (batch.isFull()) {
      batch.send(target);
      batch = new WriteBatch(family);
    }
  }

  /** Adds only what the target lacks, so that copying twice does not count twice. */
  private void level(Address address, Cell source, @Nullable Cell existing) {
    long lacking = source.value().getLong(0) - (existing == null ? 0 : existing.value().getLong(0));
    if (lacking != 0 || existing == null) {
      batch.add(address, Bytes.ofLong(lacking), 0, 0);
    }
  }
}
