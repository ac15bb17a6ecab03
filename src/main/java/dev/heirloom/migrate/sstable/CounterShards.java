package dev.heirloom.migrate.sstable;

import static dev.heirloom.migrate.sstable.UnreadableFileException.damaged;

import dev.heirloom.type.Bytes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A counter as Cassandra keeps it: a shard for each node that has led an increment. Up to 2.0 that
 * node stores each increment as a local shard, and others store its running total as a remote one.
 * From 2.1 all store the running total, as a global shard.
 */
public final class CounterShards {
  private static final int ID_SIZE = 16;
  private static final int SHARD_SIZE = ID_SIZE + 2 * Long.BYTES;

  /** A later kind replaces an earlier one. */
  private enum Kind {
    REMOTE,
    LOCAL,
    GLOBAL
  }

  private record Shard(Kind kind, long clock, long count) {
    Shard merge(Shard other) {
      if (kind != other.kind) {
        return kind.compareTo(other.kind) > 0 ? this : other;
      }
      if (kind == Kind.LOCAL) {
        return new Shard(kind, clock + other.clock, count + other.count);
      }
      if (clock == other.clock) {
        return count > other.count ? this : other;
      }
      // Old releases retire a shard by giving it a negative clock, of which the lowest wins.
      boolean retired = kind == Kind.REMOTE && (clock < 0 || other.clock < 0);
      return (clock > other.clock) != retired ? this : other;
    }
  }

  private final Map<Bytes, Shard> byId = new HashMap<>();

  /** Takes apart a counter cell's value. */
  public static CounterShards parse(Bytes context) throws UnreadableFileException {
    CounterShards shards = new CounterShards();
    if (context.length() < Short.BYTES) {
      return shards;
    }
    int marks = (short) context.getUnsignedShort(0);
    int start = Short.BYTES * (1 + Math.abs(marks));
    if (start > context.length() || (context.length() - start) % SHARD_SIZE != 0) {
      throw damaged("a counter's value has " + context.length() + " bytes");
    }
    Map<Integer, Kind> kinds = new HashMap<>();
    for (int position = Short.BYTES; position < start; position += Short.BYTES) {
      int mark = (short) context.getUnsignedShort(position);
      if (mark < 0) {
        kinds.put(mark - Short.MIN_VALUE, Kind.GLOBAL);
      } else if (marks > 0) {
        // A negative number of marks means that the local shards came from another node.
        kinds.put(mark, Kind.LOCAL);
      }
    }
    for (int position = start; position < context.length(); position += SHARD_SIZE) {
      shards.add(
          context.slice(position, position + ID_SIZE),
          new Shard(
              kinds.getOrDefault((position - start) / SHARD_SIZE, Kind.REMOTE),
              context.getLong(position + ID_SIZE),
              context.getLong(position + ID_SIZE + Long.BYTES)));
    }
    return shards;
  }

  /** The ids of the local shards. Reading them twice would count their increments twice. */
  public List<Bytes> localIds() {
    return byId.entrySet().stream()
        .filter(entry -> entry.getValue().kind == Kind.LOCAL)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Merges what another file of the same node holds. */
  public void addFile(CounterShards other) {
    other.byId.forEach(this::add);
  }

  /** Merges all that another node holds, to which its local shards are running totals. */
  public void addNode(CounterShards node) {
    node.byId.forEach(
        (id, shard) ->
            add(
                id,
                shard.kind == Kind.LOCAL
                    ? new Shard(Kind.REMOTE, shard.clock, shard.count)
                    : shard));
  }

  public long total() {
    return byId.values().stream().mapToLong(Shard::count).sum();
  }

  private void add(Bytes id, Shard shard) {
    byId.merge(id, shard, Shard::merge);
  }
}
