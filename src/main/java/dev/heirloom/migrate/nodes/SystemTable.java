package dev.heirloom.migrate.nodes;

import dev.heirloom.migrate.sstable.Atom;
import dev.heirloom.migrate.sstable.CellShape;
import dev.heirloom.migrate.sstable.Sstable;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** One of Cassandra's own tables, merged in memory from the files of any number of nodes. */
final class SystemTable {
  /** As the number of clustering columns: the table is compact, and its names are plain. */
  static final int COMPACT = -1;

  private final String keyspace;
  private final String name;
  private final int clusteringWidth;
  private final DataType nameType;
  private final Map<Bytes, List<Atom>> atoms = new TreeMap<>();

  SystemTable(String keyspace, String name, int clusteringWidth) {
    this.keyspace = keyspace;
    this.name = name;
    this.clusteringWidth = clusteringWidth;
    // After the clustering values come the column's name and an element's key.
    this.nameType =
        clusteringWidth == COMPACT
            ? ScalarType.BYTES
            : new CompositeType(Collections.nCopies(clusteringWidth + 2, ScalarType.BYTES));
  }

  /** The live rows. A file that cannot be read is reported and left out. */
  List<SystemRow> read(List<NodeFolder> nodes, Findings findings) {
    for (NodeFolder node : nodes) {
      for (Path file : node.systemFiles(keyspace, name)) {
        try {
          readFile(file);
        } catch (IOException e) {
          findings.unreadable(file, e);
        }
      }
    }
    List<SystemRow> rows = new ArrayList<>();
    atoms.forEach((key, ofKey) -> rows.addAll(toRows(key, liveCells(ofKey))));
    return rows;
  }

  private void readFile(Path file) throws IOException {
    boolean isCompact = clusteringWidth == COMPACT;
    Atom.Sink sink =
        new Atom.Sink() {
          private List<Atom> row = new ArrayList<>();

          @Override
          public void startRow(Bytes key) {
            row = atoms.computeIfAbsent(key, missing -> new ArrayList<>());
          }

          @Override
          public void add(Atom atom) {
            atom.names().forEach(nameType::validate);
            row.add(atom);
          }
        };
    Sstable.open(file)
        .read(
            new CellShape(isCompact ? Layout.STATIC : Layout.CQL, !isCompact, Set.of()),
            sink,
            bytesRead -> {});
  }

  private Collection<Cell> liveCells(List<Atom> ofKey) {
    NavigableMap<Bytes, Cell> cells = new TreeMap<>(nameType);
    for (Atom atom : ofKey) {
      if (atom instanceof Atom.Value value) {
        cells.merge(value.name(), value.cell(), (a, b) -> a.timestamp() > b.timestamp() ? a : b);
      }
    }
    for (Atom atom : ofKey) {
      if (atom instanceof Atom.Deletion deletion) {
        within(cells, deletion.range()).removeIf(cell -> cell.timestamp() <= atom.timestamp());
      }
    }
    return cells.values();
  }

  private Collection<Cell> within(NavigableMap<Bytes, Cell> cells, Change.DeleteSlice range) {
    Slice slice = range.slice();
    if (slice.isInverted(nameType)) {
      return new ArrayList<>();
    }
    var from = slice.first() == null ? cells : cells.tailMap(slice.first(), true);
    return (slice.last() == null ? from : from.headMap(slice.last(), true)).values();
  }

  private Collection<SystemRow> toRows(Bytes key, Collection<Cell> cells) {
    int width = Math.max(0, clusteringWidth);
    Map<List<Bytes>, SystemRow> rows = new LinkedHashMap<>();
    for (Cell cell : cells) {
      List<Bytes> parts =
          clusteringWidth == COMPACT
              ? List.of(cell.name())
              : Composite.decode(cell.name()).components();
      if (parts.size() > width) {
        rows.computeIfAbsent(
                parts.subList(0, width),
                clustering -> new SystemRow(key, clustering, new HashMap<>()))
            .cells()
            .computeIfAbsent(parts.get(width), column -> new HashMap<>())
            .put(parts.size() > width + 1 ? parts.get(width + 1) : Bytes.EMPTY, cell);
      }
    }
    return rows.values();
  }
}
