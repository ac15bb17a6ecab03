package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row at one moment: its stored runs, with the edits that the buffers hold laid over them. */
final class RowView {
  private final ReadView snapshot;
  private final StoredRow row;

  /** Most rows have none, and are read straight from their runs. */
  private final List<RowEdit> edits;

  private @Nullable RowSummary summary;

  RowView(ReadView snapshot, StoredRow row, List<RowEdit> edits) {
    this.snapshot = snapshot;
    this.row = row;
    this.edits = edits;
  }

  StoredRow row() {
    return row;
  }

  Cursor<Cell> cells(Selection selection) {
    return new CellCursor(this, entries(selection), selection.limit(), snapshot.now());
  }

  /** The timestamp that a cell must exceed to take this name, if anything stands in its way. */
  long newestUnder(Bytes name) {
    Entry present = entries(Selection.of(Slice.only(name))).next();
    return Math.max(present == null ? Long.MIN_VALUE : present.timestamp(), newestDeletionOf(name));
  }

  long newestDeletionOf(Bytes name) {
    long newest = Long.MIN_VALUE;
    if (summary().newestDeletion() > newest) {
      newest = storedDeletions().newestOf(name).orElse(newest);
    }
    for (RowEdit edit : edits) {
      Tombstone range = edit.tombstones().at(row.placeOf(name));
      Entry entry = edit.find(name, row.definition().comparator());
      newest = Math.max(newest, range == null ? newest : range.timestamp());
      newest = Math.max(newest, entry != null && entry.isDeleted() ? entry.timestamp() : newest);
    }
    return newest;
  }

  /** The newest timestamp among a slice's cells, or {@code floor} if none is newer. */
  long newestIn(Slice slice, long floor) {
    Selection selection = Selection.of(slice);
    List<Cursor<Entry>> sources = new ArrayList<>();
    edits.forEach(edit -> sources.add(edit.select(selection, row.definition().comparator())));
    if (!summary().hasNoCellNewerThan(floor)) {
      sources.add(new RunCursor(this, snapshot.scanner(), selection));
    }
    long newest = floor;
    for (Cursor<Entry> source : sources) {
      for (Entry entry = source.next(); entry != null; entry = source.next()) {
        newest = Math.max(newest, entry.timestamp());
      }
    }
    return newest;
  }

  Cell cellOf(Entry entry) {
    return entry.toCell(snapshot.valueOf(row, entry));
  }

  /**
   * The buffered tombstone at a run's reach, or {@code justAfter} it, if it is at least as new as
   * every stored cell of the row.
   */
  @Nullable Tombstone emptying(Bytes runKey, boolean justAfter) {
    for (RowEdit edit : edits) {
      if (!edit.tombstones().isEmpty()) {
        NameKey reach = row.placeIn(runKey);
        Tombstone tombstone = edit.tombstones().at(justAfter ? reach.successor() : reach);
        if (tombstone != null && summary().hasNoCellNewerThan(tombstone.timestamp())) {
          return tombstone;
        }
      }
    }
    return null;
  }

  void noteProgress() {
    snapshot.checkClient();
  }

  /** Notes that a reader had to pass over an entry, which it would not after a fold. */
  void noteHidden(Entry entry) {
    if (!edits.isEmpty()) {
      snapshot.noteDetour(50 + entry.length() / 2);
    }
  }

  /** The winning version under each name, which may be expired or a deletion. */
  private Cursor<Entry> entries(Selection selection) {
    Cursor<Entry> entries = new RunCursor(this, snapshot.scanner(), selection);
    if (edits.isEmpty()) {
      return entries;
    }
    DataType comparator = row.definition().comparator();
    int direction = selection.reversed() ? -1 : 1;
    Comparator<Entry> order =
        (a, b) -> direction * Integer.signum(comparator.compare(a.name(), b.name()));
    RowDeletions deletions = storedDeletions();
    for (RowEdit edit : edits) {
      // Writes do not read, so a buffered cell may be older than a stored deletion.
      Cursor<Entry> buffered =
          edit.select(selection, comparator)
              .filter(entry -> entry.isDeleted() || !deletions.covers(entry, summary()));
      entries = entries.merge(buffered, order, this::newest);
    }
    for (RowEdit edit : edits) {
      if (!edit.tombstones().isEmpty()) {
        entries = entries.filter(entry -> survives(entry, edit.tombstones()));
      }
    }
    return entries;
  }

  private Entry newest(Entry older, Entry newer) {
    return newer.supersedes(older, entry -> snapshot.valueOf(row, entry)) ? newer : older;
  }

  private boolean survives(Entry entry, Tombstones tombstones) {
    boolean covered = tombstones.covers(entry, row);
    if (covered) {
      noteHidden(entry);
    }
    return !covered;
  }

  private RowDeletions storedDeletions() {
    return new RowDeletions(row, section -> snapshot.scanner());
  }

  /** It may be newer than the snapshot. That is safe, since its timestamps are upper bounds. */
  private RowSummary summary() {
    if (summary == null) {
      summary = RowSummary.read(snapshot.database(), row);
    }
    return summary;
  }
}
