package dev.heirloom.rocks;

import static java.util.Comparator.comparing;

import dev.heirloom.model.Cell;
import dev.heirloom.rocks.RowEdit.PlacedCell;
import dev.heirloom.rocks.RowOutline.Extent;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Turns one {@link RowEdit} into changes to keys, under the row's lock. It visits each run that the
 * edit touches once, in order, and either appends to it unread or rewrites it.
 */
final class RowWriter {
  private final Database database;
  private final KeyBatch batch;
  private final RowEdit edit;
  private final StoredRow row;
  private final RowOutline outline;
  private long freedBytes;

  /** The run being visited, once it has been read. */
  private @Nullable Run loaded;

  RowWriter(Database database, KeyBatch batch, RowEdit edit, RowOutline outline) {
    this.database = database;
    this.batch = batch;
    this.edit = edit;
    this.row = edit.row;
    this.outline = outline;
  }

  /** Fills the batch, and returns roughly how many bytes of cells it deletes. */
  long write() {
    List<PlacedCell> cells = edit.cells;
    cells.sort(comparing(PlacedCell::place));
    settleTombstones();
    int written = 0;
    for (NameKey place = nextPlace(NameKey.START, 0); place != null; ) {
      Extent run = locate(place);
      List<Cell> arriving = new ArrayList<>();
      while (written < cells.size() && !run.last.isBefore(cells.get(written).place())) {
        arriving.add(cells.get(written++).cell());
      }
      if (canAppend(run, arriving)) {
        append(run, arriving);
      } else {
        rewrite(run, arriving);
      }
      place = run.last.equals(NameKey.END) ? null : nextPlace(run.last.successor(), written);
    }
    return freedBytes;
  }

  /** Drops the cells that are already deleted, and stores the edit's own tombstones. */
  private void settleTombstones() {
    OptionalLong newest = outline.newestTombstone();
    if (newest.isEmpty() && edit.tombstones.isEmpty()) {
      return;
    }
    RowTombstones stored = new RowTombstones(database, row);
    List<PlacedCell> surviving = new ArrayList<>();
    NameKey searched = NameKey.START;
    Tombstone nearest = null;
    for (PlacedCell placed : edit.cells) {
      long timestamp = placed.cell().timestamp();
      if (newest.isPresent() && timestamp <= newest.getAsLong()) {
        Tombstone nearer = stored.lastStartingWithin(searched, placed.place());
        nearest = nearer == null ? nearest : nearer;
        searched = placed.place();
      }
      if ((nearest == null || !nearest.covers(placed.place(), timestamp))
          && !edit.tombstones.covers(placed.place(), timestamp)) {
        surviving.add(placed);
      }
    }
    edit.cells.clear();
    edit.cells.addAll(surviving);
    if (!edit.tombstones.isEmpty()) {
      outline.setNewestTombstone(stored.add(edit.tombstones, newest, batch));
    }
  }

  /** The first place from {@code from} on where the edit writes or deletes. */
  private @Nullable NameKey nextPlace(NameKey from, int nextCell) {
    NameKey deleted = edit.tombstones.firstCoveredFrom(from);
    if (nextCell == edit.cells.size()) {
      return deleted;
    }
    NameKey written = edit.cells.get(nextCell).place();
    return deleted != null && deleted.isBefore(written) ? deleted : written;
  }

  /** Finds the run that a place belongs to. A row that does not exist yet has one, of no bytes. */
  private Extent locate(NameKey place) {
    loaded = null;
    Extent known = outline.find(place);
    if (known != null) {
      return known;
    }
    try (KeyScanner scanner = database.scan()) {
      scanner.seek(row.runKey(place));
      boolean exists = scanner.isUnder(row.runsPrefix());
      Bytes encoded = exists ? scanner.value() : Bytes.EMPTY;
      loaded = Run.decode(encoded, row.definition());
      NameKey firstCell = loaded.isEmpty() ? place : row.placeOf(loaded.name(0));
      NameKey first = !exists ? NameKey.START : firstCell.isBefore(place) ? firstCell : place;
      NameKey last = exists ? row.reachOf(scanner.key()) : NameKey.END;
      Extent found =
          new Extent(
              first, last, encoded.length(), Run.countAppended(encoded), loaded.firstExpiry());
      outline.remember(found);
      return found;
    }
  }

  /** Deleting a cell, or moving its index entry, takes knowing what is there. */
  private boolean canAppend(Extent run, List<Cell> arriving) {
    if (!edit.tombstones.isEmpty() || run.bytes == 0) {
      return false;
    }
    for (Cell cell : arriving) {
      if (row.table().isIndexed(cell.name())) {
        return false;
      }
    }
    return run.hasRoomFor(arriving.size(), RunFormat.approximateSize(arriving));
  }

  private void append(Extent run, List<Cell> arriving) {
    Bytes encoded = RunFormat.encodeAppended(arriving);
    batch.append(row.runKey(run.last), encoded);
    run.bytes += encoded.length();
    run.appendedCells += arriving.size();
    long expiry = Cell.NEVER;
    for (Cell cell : arriving) {
      expiry = Math.min(expiry, cell.expiresAt());
    }
    if (expiry < run.firstExpiry) {
      run.firstExpiry = expiry;
      batch.put(Reminder.ofExpiry(row, run.last, expiry), Bytes.EMPTY);
    }
  }

  private void rewrite(Extent extent, List<Cell> arriving) {
    Run old = loaded != null ? loaded : read(extent);
    Run kept = edit.tombstones.isEmpty() ? old : old.without(this::isDeleted);
    if (kept.size() == old.size() && arriving.isEmpty() && extent.bytes > 0) {
      return;
    }
    freedBytes += old.encoded().length() - kept.encoded().length();
    Run run = kept.with(arriving);
    updateIndexes(indexEntries(old), indexEntries(run));
    if (run.isEmpty() && !extent.last.equals(NameKey.END)) {
      batch.delete(row.runKey(extent.last));
      outline.forget(extent.last);
    } else {
      List<Run> pieces = run.pieces();
      if (extent.last.equals(NameKey.END) && pieces.size() > 1 && kept.size() < arriving.size()) {
        // A row that grows by whole runs keeps its last one empty, so the next write rewrites
        // nothing.
        pieces.add(Run.decode(Bytes.EMPTY, row.definition()));
      }
      put(pieces, extent);
    }
  }

  private Run read(Extent extent) {
    Bytes encoded = extent.bytes == 0 ? null : database.get(row.runKey(extent.last));
    return Run.decode(encoded == null ? Bytes.EMPTY : encoded, row.definition());
  }

  private boolean isDeleted(Cell cell) {
    return edit.tombstones.covers(row.placeOf(cell.name()), cell.timestamp());
  }

  /** The last piece keeps the run's key, and each other reaches almost to the next. */
  private void put(List<Run> pieces, Extent whole) {
    NameKey first = whole.first;
    for (int i = 0; i < pieces.size(); i++) {
      Run piece = pieces.get(i);
      NameKey last = i == pieces.size() - 1 ? whole.last : border(piece, pieces.get(i + 1));
      Bytes encoded = piece.encoded();
      batch.put(row.runKey(last), encoded);
      long expiry = piece.firstExpiry();
      if (expiry != Cell.NEVER) {
        batch.put(Reminder.ofExpiry(row, last, expiry), Bytes.EMPTY);
      }
      outline.remember(new Extent(first, last, encoded.length(), 0, expiry));
      first = last.successor();
    }
  }

  /** As late as can be, or each write just ahead of a huge cell would have to rewrite it. */
  private NameKey border(Run piece, Run next) {
    NameKey last = row.placeOf(piece.name(piece.size() - 1));
    NameKey justAhead = next.isEmpty() ? last : row.placeOf(next.name(0)).shortened();
    return last.isBefore(justAhead) ? justAhead : last;
  }

  private Map<Bytes, Bytes> indexEntries(Run run) {
    return StoredIndex.entriesOf(row.table().indexes(), row, run);
  }

  private void updateIndexes(Map<Bytes, Bytes> before, Map<Bytes, Bytes> after) {
    after.forEach(
        (key, name) -> {
          if (!name.equals(before.remove(key))) {
            batch.put(key, name);
          }
        });
    before.keySet().forEach(batch::delete);
  }
}
