package dev.heirloom.rocks;

import dev.heirloom.model.RequestException;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the {@link Reminder}s that are due. It moves expired cells to their row's graves, a whole
 * run at a time, and removes graves and tombstones once gc_grace has passed.
 */
record Sweeper(Journal journal, ImportProgress imports) {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

  /** After this many it lets others have their turn. */
  private static final int REMINDERS_FOR_A_TURN = 512;

  /** The neighbouring runs of a row that are dealt with together. */
  private static final int REMINDERS_AT_ONCE = 32;

  @FunctionalInterface
  private interface Chore {
    /** Follows reminders of one row, whose places ascend. */
    void perform(EditSession session, List<Reminder> reminders, long due);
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
        follow(Section.TOMBSTONE_REMINDERS, graceEnded, table, Sweeper::removeTombstones);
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
              for (int done = 0;
                  done < REMINDERS_FOR_A_TURN && reminders.isValid() && mayGoOn(table); ) {
                List<Bytes> keys = nextOfOneRow(reminders, kind, table);
                chore.perform(
                    session,
                    keys.stream().map(key -> Reminder.decode(key, kind, table)).toList(),
                    due);
                // Only now, so that a crash cannot forget work that was half done.
                keys.forEach(session.batch()::delete);
                session.finishStep();
                done += keys.size();
              }
            });
      }
    }
  }

  /** The keys of the next reminder, and of some that follow it in its row. */
  private static List<Bytes> nextOfOneRow(KeyScanner scanner, Section kind, TableSpace table) {
    List<Bytes> keys = new ArrayList<>();
    Bytes first = scanner.key();
    Bytes secondAndRow =
        first.slice(
            0, first.length() - Reminder.decode(first, kind, table).place().bytes().length());
    for (; keys.size() < REMINDERS_AT_ONCE && scanner.isUnder(secondAndRow); scanner.next()) {
      keys.add(scanner.key());
    }
    return keys;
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
  private static void buryExpired(EditSession session, List<Reminder> reminders, long now) {
    RowEditor editor = session.edit(reminders.get(0).row());
    List<Entry> graves = new ArrayList<>();
    NameKey visited = null;
    for (Reminder reminder : reminders) {
      if (visited == null || visited.isBefore(reminder.place())) {
        RowEditor.StoredRun stored = editor.locate(Section.RUNS, reminder.place());
        Run run = editor.decode(stored);
        if (!graves.addAll(gravesOfExpired(run, now))) {
          editor.remind(Section.RUNS, stored.reach(), run);
        }
        visited = stored.reach();
      }
    }
    if (!graves.isEmpty()) {
      editor.write(graves);
    }
  }

  private static Run gravesOfExpired(Run run, long now) {
    return run.rewritten(
        (entry, out) -> {
          if (!entry.isLiveAt(now)) {
            Entry.encodeDeletion(
                entry.name(), entry.timestamp(), entry.expiresAt() - entry.ttl(), out);
          }
        });
  }

  private static void removeGraves(EditSession session, List<Reminder> reminders, long graceEnded) {
    for (Reminder reminder : reminders) {
      RowEditor editor = session.edit(reminder.row());
      RowEditor.StoredRun stored = editor.locate(Section.GRAVES, reminder.place());
      if (stored.exists() && editor.remove(stored, grave -> grave.expiresAt() <= graceEnded)) {
        forgetIfLast(session, reminder.row(), Section.GRAVES, stored.reach());
      }
    }
  }

  private static void removeTombstones(
      EditSession session, List<Reminder> reminders, long graceEnded) {
    for (Reminder reminder : reminders) {
      StoredRow row = reminder.row();
      // This shows the scanners the earlier changes to the row.
      session.edit(row);
      RowDeletions deletions = new RowDeletions(row, session::scanner);
      Tombstone tombstone = deletions.startingAt(reminder.place());
      if (tombstone != null && tombstone.madeAt() <= graceEnded) {
        deletions.remove(tombstone, session.batch());
        session.noteFreed(row, 2L * row.key(Section.TOMBSTONES, tombstone.from()).length());
        forgetIfLast(session, row, Section.TOMBSTONES, tombstone.from());
      }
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
