package dev.heirloom.cql.plan;

import static java.util.Objects.requireNonNull;

import dev.heirloom.cql.Result;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The answer to EXPLAIN: one row for each fact about a query that has run. */
final class Explanation {

  private final CqlTable table;
  private final Partitioner partitioner;
  private final List<List<@Nullable Bytes>> facts = new ArrayList<>();

  Explanation(CqlTable table, Partitioner partitioner) {
    this.table = table;
    this.partitioner = partitioner;
  }

  static List<Result.Column> columns(Table table) {
    return List.of(
        new Result.Column(table, "property", ScalarType.UTF8),
        new Result.Column(table, "value", ScalarType.UTF8));
  }

  Result of(AccessPath path, BoundAccess target, long rowsRead, long rowsReturned) {
    List<Slice> whole = List.of(table.cellNames().between(List.of(), null, null));
    boolean sliced = !target.slices().equals(whole);
    add("access", access(target, sliced));
    BoundAccess.Probe probe = target.probe();
    if (probe != null) {
      add("index", probe.index().name() + " on " + probe.column());
    }
    if (target.keys() != null) {
      target.keys().forEach(this::addPartition);
    } else if (target.range() != null && !target.range().equals(KeyRange.ALL)) {
      addRange(target.range());
    }
    if (sliced) {
      target.slices().forEach(this::addSlice);
    }
    for (Restriction filter : path.filters()) {
      Optional<Index> index = filter.indexIn(table).map(Restriction.IndexUse::index);
      if (probe == null || !index.equals(Optional.of(probe.index()))) {
        add("filter", Column.names(filter.columns()) + " " + filter.operator());
      }
    }
    add("rows read", Long.toString(rowsRead));
    add("rows returned", Long.toString(rowsReturned));
    return new Result.Rows(columns(table.stored()), Cursor.over(facts));
  }

  private static String access(BoundAccess target, boolean sliced) {
    List<Bytes> keys = target.keys();
    if (target.probe() != null) {
      return keys == null ? "index" : "index within one partition";
    }
    if (keys == null) {
      return KeyRange.ALL.equals(target.range()) ? "full scan" : "token range scan";
    }
    String partitions = keys.size() == 1 ? "one partition" : keys.size() + " partitions";
    return sliced ? "clustering slice of " + partitions : partitions;
  }

  private void addPartition(Bytes key) {
    add("partition", table.stored().keyType().format(key));
    add("token", partitioner.format(partitioner.tokenOf(key)));
  }

  private void addSlice(Slice slice) {
    add("slice", name(slice.first(), "start") + " .. " + name(slice.last(), "end"));
  }

  private void addRange(KeyRange range) {
    KeyRange.Position first = range.first();
    KeyRange.Position last = range.last();
    String from = (first.key() == null ? "> " : ">= ") + partitioner.format(first.token());
    String to =
        last == null
            ? ""
            : (last.key() == null ? ", <= " : ", < ") + partitioner.format(last.token());
    add("tokens", from + to);
  }

  /** A bound as the shell would spell it. The one that only skips the static cells is open. */
  private String name(@Nullable Bytes bound, String open) {
    boolean isOpen =
        bound == null || bound.equals(table.cellNames().between(List.of(), null, null).first());
    return isOpen ? open : table.stored().comparator().format(requireNonNull(bound));
  }

  private void add(String property, String value) {
    facts.add(Arrays.asList(Bytes.ofUtf8(property), Bytes.ofUtf8(value)));
  }
}
