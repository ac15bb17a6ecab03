package dev.heirloom.cql.write;

import dev.heirloom.cql.table.CellNames;
import dev.heirloom.cql.table.CqlTable;
import dev.heirloom.cql.term.Scope;
import dev.heirloom.cql.where.ClusteringRestrictions;
import dev.heirloom.cql.where.Restriction;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The changes of a DELETE without columns: of a partition, of rows, or of a range of rows. */
record RowDeletion(CqlTable table, ClusteringRestrictions clustering, Write.Reader reader) {
  List<Change> of(Bytes key, long timestamp, Scope scope) {
    if (clustering.isEmpty()) {
      return List.of(new Change.DeleteSlice(Slice.ALL, timestamp));
    }
    CellNames names = table.cellNames();
    List<Change> changes = new ArrayList<>();
    if (names.isDense() && clustering.unlisted().isEmpty()) {
      for (List<Bytes> row : clustering.prefixes(scope)) {
        changes.add(new Change.Delete(names.marker(row), timestamp));
      }
      return changes;
    }
    for (Slice slice : clustering.slices(scope)) {
      Optional<Slice> exact =
          names.hasExclusiveBounds()
              ? Optional.of(slice)
              : withoutExcludedBounds(key, slice, scope);
      exact.ifPresent(cells -> changes.add(new Change.DeleteSlice(cells, timestamp)));
    }
    return changes;
  }

  /**
   * A slice of plain names includes its bounds. Where the statement does not, the bound moves in to
   * the nearest cell that exists.
   */
  private Optional<Slice> withoutExcludedBounds(Bytes key, Slice slice, Scope scope) {
    DataType comparator = table.stored().comparator();
    Slice narrowed = slice;
    for (Restriction bound : clustering.range()) {
      if (bound.operator().accepts(0)) {
        continue;
      }
      boolean atEnd = bound.operator().isLowerBound() == bound.column().isDescending();
      Bytes excluded = bound.operand(scope).get(0);
      Optional<Bytes> nearest =
          reader
              .read(table.stored(), key, new Selection(List.of(narrowed), atEnd, 2))
              .toList()
              .stream()
              .map(Cell::name)
              .filter(name -> comparator.compare(name, excluded) != 0)
              .findFirst();
      if (nearest.isEmpty()) {
        return Optional.empty();
      }
      narrowed =
          atEnd
              ? new Slice(narrowed.first(), nearest.get())
              : new Slice(nearest.get(), narrowed.last());
    }
    return Optional.of(narrowed);
  }
}
