package dev.heirloom.cql.plan;

import dev.heirloom.cql.schema.CellNames;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Change;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;

/** The changes of a DELETE without columns: of a partition, of rows, or of a range of rows. */
record RowDeletion(CqlTable table, ClusteringRestrictions clustering) {
  List<Change> of(long timestamp, Scope scope) {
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
      changes.add(new Change.DeleteSlice(slice, spares(false), spares(true), timestamp));
    }
    return changes;
  }

  /** A composite bound says whether it is included. A plain name cannot, so the deletion must. */
  private boolean spares(boolean lastBound) {
    return !table.cellNames().hasExclusiveBounds()
        && clustering.range().stream()
            .filter(
                bound ->
                    lastBound == (bound.operator().isLowerBound() == bound.column().isDescending()))
            .anyMatch(bound -> !bound.operator().accepts(0));
  }
}
