package dev.heirloom.migrate.importing;

import dev.heirloom.migrate.nodes.SourceTable;
import dev.heirloom.migrate.nodes.SourceTable.SourceFile;
import dev.heirloom.migrate.sstable.Atom;
import dev.heirloom.migrate.sstable.CounterShards;
import dev.heirloom.migrate.sstable.Format;
import dev.heirloom.migrate.sstable.UnreadableFileException;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Table;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Works out counters' totals. All that the files say of a counter must be seen together, and
 * releases differ in the order of their names, so it is sorted first. Deleted ranges are sorted in
 * at their starts, and so are known before the counters that they cover.
 */
final class CounterMerge implements Closeable {
  private static final long SORT_MEMORY = 48 << 20;

  // What ends a sort key: where the entry lies among those of its name.
  private static final int BEFORE_NAME = 0;
  private static final int AT_NAME = 1;
  private static final int AFTER_NAME = 2;

  /** A deleted range that has started. It covers the sort keys below its end. */
  private record Cover(Bytes end, long timestamp) {}

  /** What one file says of a counter. A tombstone has no shards. */
  private record Version(
      int node, long timestamp, long lastDeletion, Bytes name, @Nullable CounterShards shards) {}

  private final Table table;
  private final List<SourceFile> files;
  private final boolean nodesAreDistinct;
  private final PartWriter out;
  private final long now;
  private final ExternalSort sort;
  private final Queue<Cover> covers =
      new PriorityQueue<>(Comparator.comparingLong(Cover::timestamp).reversed());
  private final List<Version> versions = new ArrayList<>();

  /** The first file in which each id had a local shard. */
  private final Map<Bytes, SourceFile> leaders = new HashMap<>();

  private Bytes sortKeyOfVersions = Bytes.EMPTY;

  /** From 2.1 a counter's tombstone wins whatever the timestamps. */
  private final boolean tombstonesWin;

  /**
   * In 2.1 and 2.2 the deletion of a row or range does too. It has to: {@code remove_counter} is
   * stamped in milliseconds there, and increments in microseconds.
   */
  private final boolean rangesWin;

  CounterMerge(Table table, SourceTable source, PartWriter out, long now, Path directory) {
    this.table = table;
    this.files = source.files();
    this.nodesAreDistinct = source.nodesAreDistinct();
    this.out = out;
    this.now = now;
    this.sort = new ExternalSort(directory, SORT_MEMORY);
    Format newest =
        files.stream()
            .map(file -> file.sstable().format())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    this.tombstonesWin = newest.isAtLeast(Format.KA);
    this.rangesWin = tombstonesWin && !newest.isAtLeast(Format.MA);
  }

  Atom.Sink sinkFor(SourceFile file) {
    SourceFile successor = successorOf(file);
    return new Atom.Sink() {
      private Bytes key = Bytes.EMPTY;

      @Override
      public void startRow(Bytes newKey) {
        key = newKey;
      }

      @Override
      public void add(Atom atom) throws UnreadableFileException {
        if (atom instanceof Atom.Counter counter) {
          for (Bytes id : CounterShards.parse(counter.context()).localIds()) {
            checkLocalShard(id, file, successor);
          }
          addVersion(
              key,
              file.node(),
              counter.name(),
              atom.timestamp(),
              counter.lastDeletion(),
              counter.context());
        } else if (atom instanceof Atom.Deletion deletion && deletion.ofOneCell()) {
          addVersion(
              key, file.node(), atom.names().get(0), atom.timestamp(), atom.timestamp(), null);
        } else if (atom instanceof Atom.Deletion deletion) {
          addRange(key, deletion);
        }
      }
    };
  }

  void writeTotals() {
    sort.drainTo(
        entry -> {
          if (!entry.key().equals(sortKeyOfVersions)) {
            writeCounter();
          }
          forgetCoversBefore(entry.key());
          Bytes value = entry.value();
          if (entry.key().get(entry.key().length() - 1) != AT_NAME) {
            cover(new Cover(value.slice(Long.BYTES, value.length()), value.getLong(0)));
          } else if (!isCovered(value.getLong(0))) {
            sortKeyOfVersions = entry.key();
            versions.add(decodeVersion(value));
          }
        });
    writeCounter();
  }

  @Override
  public void close() throws IOException {
    sort.close();
  }

  /** Local shards are summed within a node, so each must be seen once, and under the right node. */
  private void checkLocalShard(Bytes id, SourceFile file, @Nullable SourceFile successor)
      throws UnreadableFileException {
    if (successor != null) {
      throw new UnreadableFileException(
          "it was being compacted into %s, so its increments could count twice."
                  .formatted(successor.sstable())
              + " Start and drain the node, which removes one of the two.");
    }
    SourceFile first = leaders.computeIfAbsent(id, unseen -> file);
    if (first.node() != file.node() && !nodesAreDistinct) {
      throw new UnreadableFileException(
          "it is of the same node as %s. Join the data directories of one node with '%s'."
              .formatted(first.sstable(), File.pathSeparator));
    }
  }

  /** A crash can leave a compaction's inputs beside its output. */
  private @Nullable SourceFile successorOf(SourceFile file) {
    return files.stream()
        .filter(other -> other.node() == file.node() && !other.equals(file))
        .filter(
            other -> other.sstable().statistics().ancestors().contains(file.sstable().generation()))
        .findAny()
        .orElse(null);
  }

  private void addRange(Bytes key, Atom.Deletion deletion) {
    out.startRow(key);
    out.add(deletion);
    Change.DeleteSlice range = deletion.range();
    Bytes end = sortKey(key, range.slice().last(), range.sparesLast() ? BEFORE_NAME : AFTER_NAME);
    sort.add(
        sortKey(key, range.slice().first(), range.sparesFirst() ? AFTER_NAME : BEFORE_NAME),
        new ByteSink().putLong(range.timestamp()).put(end).view());
  }

  private void addVersion(
      Bytes key, int node, Bytes name, long timestamp, long lastDeletion, @Nullable Bytes context) {
    ByteSink value = new ByteSink().putLong(timestamp).putLong(lastDeletion).putInt(node);
    value.putInt(name.length()).put(name);
    if (context != null) {
      value.putByte(1).put(context);
    }
    sort.add(sortKey(key, name, AT_NAME), value.view().copy());
  }

  private static Version decodeVersion(Bytes value) {
    ByteBuffer in = value.toBuffer();
    long timestamp = in.getLong();
    long lastDeletion = in.getLong();
    int node = in.getInt();
    byte[] name = new byte[in.getInt()];
    in.get(name);
    try {
      CounterShards shards =
          in.hasRemaining()
              ? CounterShards.parse(Bytes.wrap(in.position(in.position() + 1)))
              : null;
      return new Version(node, timestamp, lastDeletion, Bytes.wrap(name), shards);
    } catch (UnreadableFileException e) {
      throw new IllegalStateException("It was parsed before it was sorted", e);
    }
  }

  /** The row's key, then a name's ordered key or, for an open bound, the edge of the row. */
  private Bytes sortKey(Bytes key, @Nullable Bytes name, int side) {
    ByteSink sortKey = new ByteSink().putShort(key.length()).put(key);
    if (name != null) {
      table.comparator().appendKey(name, sortKey.putByte(AT_NAME));
    }
    return sortKey.putByte(side).view().copy();
  }

  private void cover(Cover cover) {
    Cover newest = covers.peek();
    if (newest == null
        || newest.timestamp < cover.timestamp
        || newest.end.compareTo(cover.end) < 0) {
      covers.add(cover);
    }
  }

  private void forgetCoversBefore(Bytes sortKey) {
    while (!covers.isEmpty() && covers.element().end.compareTo(sortKey) < 0) {
      covers.remove();
    }
  }

  private boolean isCovered(long timestamp) {
    return !covers.isEmpty() && (rangesWin || timestamp <= covers.element().timestamp);
  }

  /** Each node's files are merged first, and then the nodes, as a read would. */
  private void writeCounter() {
    if (versions.isEmpty()) {
      return;
    }
    boolean isDeleted =
        tombstonesWin && versions.stream().anyMatch(version -> version.shards == null);
    long lastDeletion = versions.stream().mapToLong(Version::lastDeletion).max().orElseThrow();
    Map<Integer, CounterShards> byNode = new HashMap<>();
    long newest = Long.MIN_VALUE;
    for (Version version : versions) {
      if (version.shards != null && version.timestamp >= lastDeletion && !isDeleted) {
        byNode.computeIfAbsent(version.node, node -> new CounterShards()).addFile(version.shards);
        newest = Math.max(newest, version.timestamp);
      }
    }
    CounterShards merged = new CounterShards();
    byNode.values().forEach(merged::addNode);
    Bytes name = versions.get(0).name;
    out.startRow(
        sortKeyOfVersions.slice(Short.BYTES, Short.BYTES + sortKeyOfVersions.getUnsignedShort(0)));
    if (!byNode.isEmpty()) {
      out.add(new Atom.Value(new Cell(name, Bytes.ofLong(merged.total()), newest)));
    } else if (tombstonesWin) {
      // It goes on ignoring increments. An older source would have taken them, starting from 0.
      out.add(Atom.Deletion.ofCell(name, Long.MAX_VALUE, now));
    }
    versions.clear();
  }
}
