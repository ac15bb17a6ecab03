package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies one kind of change to a stored row. It visits each run that the change touches once, in
 * order, and keeps the row's summary, indexes, reminders and large values in step.
 */
final class RowEditor {
  /** Each reader sorts a run's appended entries in, so there must be few. */
  private static final int MOST_APPENDED = 16;

  private static final int LARGEST_WITH_APPENDED = 6_144;

  /** Appending is worth that cost only where a rewrite would write this many times as much. */
  private static final int APPENDING_SAVES = 6;

  private final EditSession session;
  private final KeyBatch batch;
  private final StoredRow row;
  private @Nullable RowSummary summary;

  /**
   * A run as it is stored, or an empty one where the row has none yet.
   *
   * @param section that of cells, or of graves
   * @param reach the last place that belongs to it
   */
  record StoredRun(Section section, NameKey reach, Bytes encoded, boolean exists) {}

  RowEditor(EditSession session, StoredRow row) {
    this.session = session;
    this.batch = session.batch();
    this.row = row;
  }

  /** Writes cells, and deletions of single cells, which are sorted and have distinct names. */
  void write(List<Entry> entries) {
    boolean isNew = isNew();
    List<Entry> dead = new ArrayList<>();
    List<Entry> effective = new ArrayList<>(entries.size());
    RowDeletions deletions = deletions();
    for (Entry entry : entries) {
      if (entry.isDeleted()) {
        dead.add(entry);
      }
      if (entry.isDeleted() || isNew || !deletions.covers(entry, summary())) {
        effective.add(entry);
      }
    }
    if (isNew) {
      merge(new StoredRun(Section.RUNS, NameKey.END, Bytes.EMPTY, false), effective);
    }
    // Graves come before their cells go, so that an older write is never without both.
    if (!dead.isEmpty()) {
      update(summary().withDeletion(newestOf(dead)));
      merge(Section.GRAVES, dead);
    }
    if (!isNew) {
      if (summary().newestCell().isPresent()) {
        update(summary().withCell(newestOf(effective)));
      }
      merge(Section.RUNS, effective);
    }
  }

  /**
   * Stores tombstones and removes the cells that they cover.
   *
   * @param mustStop asked now and then during a long removal
   * @return the parts whose cells are still to be removed
   */
  Tombstones delete(Tombstones tombstones, BooleanSupplier mustStop) {
    if (isNew()) {
      batch.put(row.runKey(NameKey.END), Bytes.EMPTY);
      remember(tombstones, false);
      session.finishStep();
      return Tombstones.NONE;
    }
    remember(tombstones, true);
    int visited = 0;
    for (NameKey place = tombstones.firstCoveredFrom(NameKey.START); place != null; ) {
      StoredRun run = locate(Section.RUNS, place);
      remove(run, entry -> tombstones.covers(entry, row));
      if (run.reach.equals(NameKey.END)) {
        break;
      }
      NameKey next = run.reach.successor();
      place = tombstones.firstCoveredFrom(next);
      if (++visited % session.portions().runsDeletedSingly() == 0) {
        NameKey beyond = deleteUnread(tombstones.at(next), next);
        if (beyond != null) {
          place = beyond;
        } else if (mustStop.getAsBoolean()) {
          return tombstones.from(next);
        }
      }
    }
    return Tombstones.NONE;
  }

  /** The run that a place belongs to. */
  StoredRun locate(Section section, NameKey place) {
    KeyScanner scanner = session.scanner(section);
    scanner.seek(row.key(section, place));
    return scanner.isUnder(row.prefix(section))
        ? new StoredRun(section, row.placeIn(scanner.key()), scanner.value(), true)
        : new StoredRun(section, NameKey.END, Bytes.EMPTY, false);
  }

  /** Rewrites a run without some entries, and says whether that has left it empty. */
  boolean remove(StoredRun stored, Predicate<Entry> unwanted) {
    Run old = decode(stored);
    Run kept =
        old.rewritten(
            (entry, out) -> {
              if (unwanted.test(entry)) {
                discard(entry);
              } else {
                entry.copyTo(out);
              }
            });
    if (kept.size() < old.size()) {
      replace(stored, kept);
    } else {
      remind(stored.section, stored.reach, old);
    }
    session.finishStep();
    return kept.isEmpty();
  }

  /** For a row whose last tombstone or grave has gone. If it has no cells either, it goes too. */
  void forgetDeletions() {
    StoredRun first = locate(Section.RUNS, NameKey.START);
    boolean isEmpty = first.reach.equals(NameKey.END) && first.encoded.isEmpty();
    if (isEmpty) {
      batch.delete(row.runKey(NameKey.END));
    }
    if (isEmpty || summary().newestCell().isEmpty()) {
      batch.delete(row.prefix(Section.TOMBSTONES));
    } else {
      update(new RowSummary(Long.MIN_VALUE, summary().newestCell()));
    }
  }

  Run decode(StoredRun stored) {
    return Run.decode(stored.encoded, row.definition());
  }

  private RowDeletions deletions() {
    return new RowDeletions(row, session::scanner);
  }

  /** Adds an entry to a run that is being written, with its value apart if that is large. */
  void copy(Entry entry, ByteSink out) {
    if (LargeValues.belongsApart(entry)) {
      LargeValues.put(row, entry, batch);
      entry.copyWithoutValueTo(out);
    } else {
      entry.copyTo(out);
    }
  }

  /** Every row has a last run. A missing key costs only a look at RocksDB's filters. */
  private boolean isNew() {
    boolean isNew = session.database().get(row.runKey(NameKey.END)) == null;
    summary = isNew ? RowSummary.NONE : null;
    return isNew;
  }

  private RowSummary summary() {
    if (summary == null) {
      summary = RowSummary.read(session.database(), row);
    }
    return summary;
  }

  private void update(RowSummary changed) {
    if (!changed.equals(summary())) {
      summary = changed;
      changed.write(row, batch);
    }
  }

  private void remember(Tombstones tombstones, boolean rowExists) {
    deletions().add(tombstones, rowExists, batch);
    update(summary().withDeletion(tombstones.newest()));
  }

  /**
   * Deletes the runs from {@code from} on that a tombstone covers wholly, if it is known to cover
   * all their cells and no index needs to see them. Returns the place whose run must be cleared
   * next, in the same step.
   */
  private @Nullable NameKey deleteUnread(@Nullable Tombstone tombstone, NameKey from) {
    if (tombstone == null
        || !row.table().indexes().isEmpty()
        || !summary().hasNoCellNewerThan(tombstone.timestamp())) {
      return null;
    }
    NameKey to = tombstone.to().isBefore(NameKey.END) ? tombstone.to() : NameKey.END;
    if (!from.isBefore(to)) {
      return null;
    }
    for (Section section : List.of(Section.RUNS, Section.LARGE_VALUES)) {
      Span span = new Span(row.key(section, from), row.key(section, to));
      session.noteFreed(row, session.database().approximateBytes(span));
      batch.delete(span, session.database().keysInMemory(span));
    }
    return to;
  }

  private void merge(Section section, List<Entry> entries) {
    for (int done = 0; done < entries.size(); ) {
      StoredRun run = locate(section, row.placeOf(entries.get(done).name()));
      int end =
          run.reach.equals(NameKey.END)
              ? entries.size()
              : row.countBefore(run.reach.successor(), entries, done + 1);
      merge(run, entries.subList(done, end));
      done = end;
    }
  }

  private void merge(StoredRun stored, List<Entry> arriving) {
    if (canAppend(stored, arriving)) {
      ByteSink appended = new ByteSink(256);
      arriving.forEach(entry -> entry.appendTo(appended));
      batch.append(row.key(stored.section, stored.reach), appended.view());
      remind(stored.section, stored.reach, arriving);
    } else {
      boolean keepsDeletions = stored.section == Section.GRAVES;
      Run run =
          decode(stored)
              .with(
                  arriving,
                  (present, entry, out) -> reconcile(present, entry, keepsDeletions, out));
      if (!stored.exists || !run.encoded().equals(stored.encoded)) {
        replace(stored, run);
      }
    }
    session.finishStep();
  }

  /** Appending is blind, so it cannot delete a cell, free a large value or move an index entry. */
  private boolean canAppend(StoredRun stored, List<Entry> arriving) {
    if (!stored.exists || arriving.size() > MOST_APPENDED || row.definition().isCounter()) {
      return false;
    }
    int bytes = 0;
    for (Entry entry : arriving) {
      bytes += entry.length();
      if (stored.section == Section.RUNS
          && (entry.isDeleted() || row.table().isIndexed(entry.name()))) {
        return false;
      }
    }
    int present = stored.encoded.length();
    return bytes <= present / APPENDING_SAVES
        && present + bytes <= LARGEST_WITH_APPENDED
        && takesAppended(stored.encoded, arriving.size());
  }

  private static boolean takesAppended(Bytes run, int count) {
    int appended = count;
    for (int start = 0; start < run.length(); ) {
      Entry entry = Entry.at(run, start);
      if (entry.isApart() || (entry.isAppended() && ++appended > MOST_APPENDED)) {
        return false;
      }
      start = entry.end();
    }
    return true;
  }

  private void reconcile(
      @Nullable Entry present, Entry arriving, boolean keepsDeletions, ByteSink out) {
    if (present != null) {
      if (!arriving.supersedes(present, this::valueOf)) {
        present.copyTo(out);
        return;
      }
      discard(present);
    }
    if (!arriving.isDeleted()) {
      if (!row.table().indexes().isEmpty()) {
        forEachIndexKey(arriving, key -> batch.put(key, arriving.name()));
      }
      copy(arriving, out);
    } else if (keepsDeletions) {
      arriving.copyTo(out);
    }
  }

  private void discard(Entry entry) {
    if (!entry.isDeleted()) {
      forEachIndexKey(entry, batch::delete);
    }
    if (entry.isApart()) {
      LargeValues.delete(row, entry, batch);
      session.noteFreed(row, LargeValues.lengthOf(entry));
    }
  }

  private void forEachIndexKey(Entry entry, Consumer<Bytes> action) {
    StoredIndex.forEachKey(
        row.table().indexes(), row, entry, () -> session.scanner(Section.LARGE_VALUES), action);
  }

  private Bytes valueOf(Entry entry) {
    return entry.isApart()
        ? LargeValues.read(row, entry, session.scanner(Section.LARGE_VALUES))
        : entry.value();
  }

  /** The last piece keeps the run's key, and each other reaches almost to the next. */
  private void replace(StoredRun stored, Run run) {
    Section section = stored.section;
    session.noteFreed(row, stored.encoded.length() - run.encoded().length());
    if (run.isEmpty() && (section == Section.GRAVES || !stored.reach.equals(NameKey.END))) {
      batch.delete(row.key(section, stored.reach));
      return;
    }
    List<Run> pieces = run.pieces();
    if (pieces.size() > 1 && section == Section.RUNS && summary().newestCell().isEmpty()) {
      update(summary().withCell(newestOf(run)));
    }
    for (int i = 0; i < pieces.size(); i++) {
      Run piece = pieces.get(i);
      NameKey reach = i == pieces.size() - 1 ? stored.reach : border(piece, pieces.get(i + 1));
      batch.put(row.key(section, reach), piece.encoded());
      remind(section, reach, piece);
    }
  }

  /** As late as can be, so that a slice which ends between the two need not read the second. */
  private NameKey border(Run piece, Run next) {
    NameKey last = row.placeOf(piece.get(piece.size() - 1).name());
    NameKey justAhead = row.placeOf(next.get(0).name()).shortened();
    return last.isBefore(justAhead) ? justAhead : last;
  }

  /** Has the sweeper visit a run when the first of these entries expires. */
  void remind(Section section, NameKey reach, List<Entry> entries) {
    long first = Cell.NEVER;
    for (int i = 0; i < entries.size(); i++) {
      first = Math.min(first, entries.get(i).expiresAt());
    }
    if (first != Cell.NEVER) {
      Section kind = section == Section.RUNS ? Section.EXPIRY_REMINDERS : Section.GRAVE_REMINDERS;
      batch.put(Reminder.key(kind, first, row, reach), Bytes.EMPTY);
    }
  }

  static long newestOf(List<Entry> entries) {
    long newest = Long.MIN_VALUE;
    for (int i = 0; i < entries.size(); i++) {
      newest = Math.max(newest, entries.get(i).timestamp());
    }
    return newest;
  }
}
