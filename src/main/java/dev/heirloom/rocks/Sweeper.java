package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the {@link Reminder}s that are due, and removes expired cells and old tombstones. */
final class Sweeper {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

  private final Database database;
  private final RocksCatalog catalog;
  private final RowLocks locks;
  private final EditCommitter writes;
  private final Reclaimer reclaimer;
  private final Timestamps clock;

  @FunctionalInterface
  private interface Chore {
    void perform(Reminder reminder, long due, KeyBatch batch);
  }

  Sweeper(
      Database database,
      RocksCatalog catalog,
      RowLocks locks,
      EditCommitter writes,
      Reclaimer reclaimer,
      Timestamps clock) {
    this.database = database;
    this.catalog = catalog;
    this.locks = locks;
    this.writes = writes;
    this.reclaimer = reclaimer;
    this.clock = clock;
  }

  /** Does all that is due, unless the thread is interrupted. */
  void sweep(ImportProgress imports) {
    for (TableSpace table : catalog.forWriting().tables().values()) {
      if (imports.exists(table)) {
        continue;
      }
      long now = clock.epochSecond();
      long graceEnded = now - table.definition().options().gcGraceSeconds();
      try {
        follow(Section.EXPIRY_REMINDERS, now, table, this::removeExpired);
        follow(Section.TOMBSTONE_REMINDERS, graceEnded, table, this::removeTombstone);
      } catch (RequestException e) {
        LOG.error("Could not sweep {}: {}", table.definition(), e.getMessage());
      }
    }
  }

  private void follow(Section kind, long due, TableSpace table, Chore chore) {
    Span span = Reminder.upTo(due, kind, table);
    try (KeyScanner reminders = database.scan(span)) {
      reminders.seek(span.from());
      for (; reminders.isValid() && !Thread.currentThread().isInterrupted(); reminders.next()) {
        Reminder reminder = Reminder.decode(reminders.key(), kind, table);
        try (RowLocks.Held held = locks.lock(reminder.row().key());
            KeyBatch batch = new KeyBatch()) {
          if (!table.equals(catalog.forWriting().tables().get(table.definition().id()))) {
            return;
          }
          batch.delete(reminders.key());
          chore.perform(reminder, due, batch);
        }
      }
    }
  }

  /** An expired cell still beats older writes, so it is deleted as of the time it was written. */
  private void removeExpired(Reminder reminder, long now, KeyBatch batch) {
    StoredRow row = reminder.row();
    RowEdit edit = new RowEdit(row);
    try (KeyScanner runs = database.scan()) {
      runs.seek(row.runKey(reminder.place()));
      if (runs.isUnder(row.runsPrefix())) {
        long nextExpiry = Cell.NEVER;
        for (Cell cell : Run.decode(runs.value(), row.definition())) {
          if (cell.isLiveAt(now)) {
            nextExpiry = Math.min(nextExpiry, cell.expiresAt());
          } else {
            edit.delete(cell.name(), cell.timestamp(), cell.expiresAt() - cell.ttl());
          }
        }
        if (nextExpiry != Cell.NEVER) {
          NameKey run = row.reachOf(runs.key());
          batch.put(Reminder.ofExpiry(row, run, nextExpiry), Bytes.EMPTY);
        }
      }
    }
    // The outline counts on the reminder that this batch deletes.
    writes.forget(row);
    writes.commit(List.of(edit), batch);
  }

  private void removeTombstone(Reminder reminder, long graceEnded, KeyBatch batch) {
    StoredRow row = reminder.row();
    RowTombstones tombstones = new RowTombstones(database, row);
    Tombstone tombstone = tombstones.startingAt(reminder.place());
    if (tombstone != null && tombstone.madeAt() <= graceEnded) {
      tombstones.remove(tombstone, batch);
      reclaimer.noteFreed(row.table().space(), 2L * row.tombstoneKey(tombstone.from()).length());
      if (tombstones.isOnly(tombstone)) {
        batch.delete(row.tombstonesPrefix());
        removeIfEmpty(row, batch);
        writes.forget(row);
      }
    }
    database.write(batch);
  }

  /** As in Cassandra, scans list a deleted row for as long as its tombstones last. */
  private void removeIfEmpty(StoredRow row, KeyBatch batch) {
    try (KeyScanner runs = database.scan(Span.under(row.runsPrefix()))) {
      runs.seek(row.runsPrefix());
      if (runs.isValid() && runs.value().isEmpty()) {
        batch.delete(runs.key());
      }
    }
  }
}
