package dev.heirloom.migrate.importing;

import dev.heirloom.migrate.sstable.Atom;
import dev.heirloom.migrate.sstable.UnreadableFileException;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Passes on what Cassandra would have served from a file, once it is known to suit the table. Names
 * that do not suit it throw {@link InvalidValueException}.
 */
final class AtomFilter implements Atom.Sink {
  private static final Bytes STATIC_MARKER =
      new Composite(List.of(), Composite.EXACT, true).encode();

  private final Table table;
  private final Predicate<Bytes> isReplicaOf;
  private final long now;
  private final TableCounts counts;
  private final Atom.Sink next;
  private final DataType staticNames;
  private final DataType untypedNames;

  /** The timestamp up to which each dropped column's cells are gone. */
  private final Map<Bytes, Long> droppedUntil = new HashMap<>();

  private boolean isForeignRow;

  AtomFilter(
      Table table, Predicate<Bytes> isReplicaOf, long now, TableCounts counts, Atom.Sink next) {
    this.table = table;
    this.isReplicaOf = isReplicaOf;
    this.now = now;
    this.counts = counts;
    this.next = next;
    this.staticNames = table.layout() == Layout.CQL ? withAnyClustering(table) : table.comparator();
    this.untypedNames =
        new CompositeType(Collections.nCopies(table.nameTypes().size() + 1, ScalarType.BYTES));
    table
        .options()
        .droppedColumns()
        .forEach(
            (column, time) -> {
              Bytes name = Bytes.ofUtf8(column);
              droppedUntil.put(name, table.columns().containsKey(name) ? time : Long.MAX_VALUE);
            });
  }

  @Override
  public void startRow(Bytes key) throws IOException {
    isForeignRow = !isReplicaOf.test(key);
    (isForeignRow ? counts.foreignRows : counts.rows).increment();
    next.startRow(key);
  }

  @Override
  public void add(Atom atom) throws IOException {
    if (isForeignRow || isOfDroppedColumn(atom)) {
      return;
    }
    for (Bytes name : atom.names()) {
      (name.startsWith(STATIC_MARKER) ? staticNames : table.comparator()).validate(name);
    }
    if (isMarkerAmongCounters(atom)) {
      return;
    }
    Atom served = served(atom);
    if (served instanceof Atom.Deletion) {
      counts.deletions.increment();
    } else if (served instanceof Atom.Counter == table.isCounter()) {
      counts.cells.increment();
    } else {
      throw new UnreadableFileException("it and its table disagree on whether cells are counters");
    }
    next.add(served);
  }

  private Atom served(Atom atom) throws UnreadableFileException {
    if (atom instanceof Atom.Value value && value.cell().expiresAt() != Cell.NEVER) {
      return unlessExpired(value);
    }
    // Cassandra took a range whose ends are the wrong way round for its start alone.
    if (atom instanceof Atom.Deletion deletion
        && deletion.range().slice().isInverted(table.comparator())) {
      return Atom.Deletion.ofRange(
          Slice.only(atom.names().get(0)), atom.timestamp(), deletion.second());
    }
    return atom;
  }

  /** An expired cell still hides older values. */
  private Atom unlessExpired(Atom.Value value) throws UnreadableFileException {
    Cell cell = value.cell();
    if (cell.ttl() <= 0) {
      throw new UnreadableFileException("it is damaged: a cell has the TTL " + cell.ttl());
    }
    if (cell.isLiveAt(now)) {
      return value;
    }
    if (cell.expiresAt() < 0) {
      counts.overflowedCells.increment();
    }
    return Atom.Deletion.ofCell(cell.name(), cell.timestamp(), cell.expiresAt() - cell.ttl());
  }

  /** 1.2 marks the rows of a CQL table of counters with a plain cell, as it does all others. */
  private boolean isMarkerAmongCounters(Atom atom) {
    return table.isCounter()
        && table.layout() == Layout.CQL
        && atom instanceof Atom.Value value
        && table.cells().columnNameIn(value.name()).isEmpty();
  }

  /** This comes before validation, since the table no longer has a type for such a cell. */
  private boolean isOfDroppedColumn(Atom atom) {
    if (droppedUntil.isEmpty()
        || table.layout() != Layout.CQL
        || (atom instanceof Atom.Deletion deletion && !deletion.ofOneCell())) {
      return false;
    }
    Bytes name = atom.names().get(0);
    untypedNames.validate(name);
    Long until = droppedUntil.get(table.cells().columnNameIn(name));
    return until != null && atom.timestamp() <= until;
  }

  /** A static cell has empty clustering values, which some types refuse. */
  private static DataType withAnyClustering(Table table) {
    List<DataType> types = new ArrayList<>(table.nameTypes());
    Collections.fill(types.subList(0, table.cells().clusteringWidth()), ScalarType.BYTES);
    return new CompositeType(types);
  }
}
