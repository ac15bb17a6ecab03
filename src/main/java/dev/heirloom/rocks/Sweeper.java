package dev.heirloom.rocks;

import dev.heirloom.model.RequestException;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import java.util.Collection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the {@link Reminder}s that are due. It moves expired cells to their row's graves, a whole
 * run at a time, and removes graves and tombstones once gc_grace has passed.
 */
final class Sweeper {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

  /** After this many it lets others have their turn. */
  private static final int REMINDERS_FOR_A_TURN = 512;

  private final Journal journal;
  private final ImportProgress imports;

  @FunctionalInterface
  private interface Chore {
    void perform(EditSession session, Reminder reminder, long due);
  }

  Sweeper(Journal journal, ImportProgress imports) {
    this.journal = journal;
    this.imports = imports;
  }

  /** Does all that is due by {@code now}, unless the thread is interrupted. */
  void sweep(Collection<TableSpace> tables, long now) {
    // A write that arrived in time must still meet the deletion that covers it.
    journal.fold();
    for (TableSpace table : tables) {
      long graceEnded = now - table.definition().options().gcGraceSeconds();
      try {
        follow(Section.EXPIRY_REMINDERS, now, table, Sweeper::buryExpired);
        follow(Section.GRAVE_REMINDERS, graceEnded, table, Sweeper::removeGraves);
        follow(Section.TOMBSTONE_REMINDERS, graceEnded, table, Sweeper::removeTombstone);
      } catch (RequestException e) {
        LOG.error("Could not sweep {}: {}", table.definition(), e.getMessage());
      }
    }
  }

  private void follow(Section kind, long due, TableSpace table, Chore chore) {
    Span span = Reminder.upTo(due, kind, table);
    try (KeyScanner reminders = journal.database().scan(span)) {
      reminders.seek(span.from());
      while (reminders.isValid() && mayGoOn(table)) {
        journal.edit(
            session -> {
              for (int i = 0;
                  i < REMINDERS_FOR_A_TURN && reminders.isValid() && mayGoOn(table);
                  i++) {
                Reminder reminder = Reminder.decode(reminders.key(), kind, table);
                session.edit(reminder.row());
                session.batch().delete(reminders.key());
                chore.perform(session, reminder, due);
                session.finishStep();
                reminders.next();
              }
            });
      }
    }
  }

  /** A table that has changed or gone since the sweep began is left for the next one. */
  @SuppressWarnings("ReferenceEquality")
  private boolean mayGoOn(TableSpace table) {
    TableSpace current = journal.tableIn(table.space());
    return (current == table || table.equals(current))
        && !imports.exists(table)
        && !Thread.currentThread().isInterrupted();
  }

  /** An expired cell still beats older writes, so it is deleted as of the time it was written. */
  private static void buryExpired(EditSession session, Reminder reminder, long now) {
    RowEditor editor = new RowEditor(session, reminder.row());
    RowEditor.StoredRun stored = editor.locate(Section.RUNS, reminder.place());
    Run run = editor.decode(stored);
    Run graves =
        run.rewritten(
            (entry, out) -> {
              if (!entry.isLiveAt(now)) {
                Entry.encodeDeletion(
                    entry.name(), entry.timestamp(), entry.expiresAt() - entry.ttl(), out);
              }
            });
    if (graves.isEmpty()) {
      editor.remind(Section.RUNS, stored.reach(), run);
    } else {
      editor.write(graves);
    }
  }

  private static void removeGraves(EditSession session, Reminder reminder, long graceEnded) {
    RowEditor editor = new RowEditor(session, reminder.row());
    RowEditor.StoredRun stored = editor.locate(Section.GRAVES, reminder.place());
    if (stored.exists() && editor.remove(stored, grave -> grave.expiresAt() <= graceEnded)) {
      forgetIfLast(session, reminder.row(), Section.GRAVES, stored.reach());
    }
  }

  private static void removeTombstone(EditSession session, Reminder reminder, long graceEnded) {
    StoredRow row = reminder.row();
    RowDeletions deletions = new RowDeletions(row, session::scanner);
    Tombstone tombstone = deletions.startingAt(reminder.place());
    if (tombstone != null && tombstone.madeAt() <= graceEnded) {
      deletions.remove(tombstone, session.batch());
      session.noteFreed(row, 2L * row.key(Section.TOMBSTONES, tombstone.from()).length());
      forgetIfLast(session, row, Section.TOMBSTONES, tombstone.from());
    }
  }

  /** As in Cassandra, scans list a deleted row for as long as anything remembers its deletion. */
  private static void forgetIfLast(
      EditSession session, StoredRow row, Section section, NameKey removed) {
    RowDeletions deletions = new RowDeletions(row, session::scanner);
    // The sweeper works forwards, so looking from the start would cross all that it has removed.
    if (deletions.hasAnyFrom(removed.successor(), section)) {
      return;
    }
    RowEditor editor = session.edit(row);
    if (!deletions.hasAnyFrom(NameKey.START, Section.TOMBSTONES)
        && !deletions.hasAnyFrom(NameKey.START, Section.GRAVES)) {
      editor.forgetDeletions();
    }
  }
}
