package dev.heirloom.cql.plan;

import dev.heirloom.cql.plan.Restriction.IndexUse;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one run of a query looks, now that its values are known.
 *
 * @param keys the partitions to read, or null if they have to be found
 * @param range the part of the ring in which a scan or the index looks, or null for none
 * @param slices of each partition, in stored order
 */
record BoundAccess(
    @Nullable List<Bytes> keys,
    @Nullable KeyRange range,
    List<Slice> slices,
    @Nullable Probe probe) {

  /** A value to look up in an index. */
  record Probe(Index index, Column column, Bytes term) {}

  static BoundAccess of(Where where, AccessPath path, Partitioner partitioner, Scope scope) {
    KeyRange tokens = where.token().range(scope).orElse(null);
    List<Slice> slices = where.clustering().slices(scope);
    IndexUse use = path.index();
    Probe probe =
        use == null ? null : new Probe(use.index(), use.column(), use.term().apply(scope));
    if (!path.byKey()) {
      return new BoundAccess(null, tokens, slices, probe);
    }
    List<Bytes> keys = where.partition().keys(scope);
    if (!where.token().isEmpty()) {
      keys =
          keys.stream()
              .filter(
                  key -> tokens != null && tokens.contains(KeyRange.Position.of(key, partitioner)))
              .toList();
    }
    Combinations.check((long) keys.size() * slices.size());
    // An index is never combined with IN, so it looks in one partition at most.
    KeyRange range =
        probe == null || keys.isEmpty() ? null : KeyRange.only(keys.get(0), partitioner);
    return new BoundAccess(keys, range, slices, probe);
  }

  /**
   * The part that starts with the partition of this key, in which an earlier page ended. The key
   * came from the client, so it is refused unless this query could have reached it.
   */
  BoundAccess startingAt(Bytes key, Partitioner partitioner) {
    if (keys != null && keys.contains(key)) {
      return new BoundAccess(keys.subList(keys.indexOf(key), keys.size()), range, slices, probe);
    }
    KeyRange.Position position = KeyRange.Position.of(key, partitioner);
    if (keys != null || range == null || !range.contains(position)) {
      throw PagingState.refusal();
    }
    return new BoundAccess(null, new KeyRange(position, range.last()), slices, probe);
  }

  /** The same without its first key, if it has keys. */
  BoundAccess withoutFirstKey() {
    return keys == null ? this : new BoundAccess(keys.subList(1, keys.size()), null, slices, probe);
  }

  /** Whether it names no partition, or no row of one. */
  boolean isEmpty() {
    return slices.isEmpty() || (keys != null && keys.isEmpty());
  }
}
