package dev.heirloom.cql.read;

import dev.heirloom.cql.table.Column;
import dev.heirloom.cql.term.Scope;
import dev.heirloom.cql.where.Combinations;
import dev.heirloom.cql.where.Restriction.IndexUse;
import dev.heirloom.cql.where.Where;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one run of a query looks, now that its values are known.
 *
 * @param keys the partitions to read, or null if they have to be found
 * @param ranges the part of the ring in which a scan or the index finds them: at most one
 * @param slices of each partition, in stored order
 */
record Target(
    @Nullable List<Bytes> keys, List<KeyRange> ranges, List<Slice> slices, @Nullable Probe probe) {

  /** A value to look up in an index. */
  record Probe(Index index, Column column, Bytes term) {}

  static Target of(Where where, AccessPath path, Partitioner partitioner, Scope scope) {
    List<KeyRange> ranges = where.token().range(scope).stream().toList();
    List<Slice> slices = where.clustering().slices(scope);
    IndexUse use = path.index();
    Probe probe =
        use == null ? null : new Probe(use.index(), use.column(), use.term().apply(scope));
    if (!path.byKey()) {
      return new Target(null, ranges, slices, probe);
    }
    List<Bytes> keys = new ArrayList<>(where.partition().keys(scope));
    if (!where.token().isEmpty()) {
      keys.removeIf(
          key ->
              ranges.isEmpty() || !ranges.get(0).contains(KeyRange.Position.of(key, partitioner)));
    }
    Combinations.check((long) keys.size() * slices.size());
    List<KeyRange> onlyKeys =
        probe == null
            ? List.of()
            : keys.stream().map(key -> KeyRange.only(key, partitioner)).toList();
    return new Target(keys, onlyKeys, slices, probe);
  }
}
