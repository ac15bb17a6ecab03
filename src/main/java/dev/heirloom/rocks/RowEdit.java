package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Timestamps;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** What a write does to one row, in the store's terms: cells at places, and tombstones. */
final class RowEdit {
  final StoredRow row;
  final List<PlacedCell> cells = new ArrayList<>();
  final Tombstones tombstones = new Tombstones();

  /** A cell to write. In a counter table its value is the amount to add. */
  record PlacedCell(NameKey place, Cell cell) {}

  RowEdit(StoredRow row) {
    this.row = row;
  }

  /** Adds changes whose timestamps count from {@code origin}, which is 0 for a client's own. */
  void add(List<Change> changes, long origin, Timestamps clock) {
    Adder adder = new Adder(this, origin, clock, clock.epochSecond());
    changes.forEach(change -> change.accept(adder));
  }

  private record Adder(RowEdit edit, long origin, Timestamps clock, long now)
      implements Change.Visitor<Boolean> {
    @Override
    public Boolean put(Change.Put put) {
      long expiresAt = put.ttl() == 0 ? Cell.NEVER : now + put.ttl();
      return edit.add(
          new Cell(put.name(), put.value(), origin + put.timestamp(), put.ttl(), expiresAt));
    }

    @Override
    public Boolean increment(Change.Increment increment) {
      return edit.add(new Cell(increment.name(), Bytes.ofLong(increment.delta()), clock.next()));
    }

    @Override
    public Boolean delete(Change.Delete delete) {
      boolean isCounter = edit.row.definition().isCounter();
      edit.delete(delete.name(), isCounter ? Long.MAX_VALUE : origin + delete.timestamp(), now);
      return true;
    }

    @Override
    public Boolean deleteSlice(Change.DeleteSlice delete) {
      edit.delete(delete, origin + delete.timestamp(), now);
      return true;
    }
  }

  void delete(Bytes name, long timestamp, long madeAt) {
    NameKey place = row.placeOf(name);
    tombstones.add(new Tombstone(place, place.successor(), timestamp, madeAt));
  }

  void delete(Change.DeleteSlice range, long timestamp, long madeAt) {
    DataType comparator = row.definition().comparator();
    NameKey first = NameKey.firstOf(range.slice(), comparator);
    NameKey last = NameKey.lastOf(range.slice(), comparator);
    NameKey from = range.sparesFirst() ? first.successor() : first;
    NameKey to = range.sparesLast() ? last : last.successor();
    tombstones.add(new Tombstone(from, to, timestamp, madeAt));
  }

  boolean add(Cell cell) {
    return cells.add(new PlacedCell(row.placeOf(cell.name()), cell));
  }
}
