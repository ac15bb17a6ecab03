package dev.heirloom.bulk;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.TableDefinition;
import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pages through a table with CQL. Thrift carries no paging state, and old releases cannot compare
 * tuples, so after a full page the rest is asked for in steps: the later rows under the same
 * clustering values, then under ever fewer of them, and then the later partitions.
 */
final class RowCursor {
  private record Step(List<String> conditions, List<Bytes> values, boolean isPaged) {
    Step(List<String> conditions, List<Bytes> values) {
      this(conditions, values, true);
    }
  }

  private final CqlSession session;
  private final TableDefinition table;
  private final String selection;
  private final PageSize size;
  private final List<TableColumn> key;
  private final int partitionColumns;
  private final boolean isSuper;
  private final Deque<Step> steps = new ArrayDeque<>();
  private final Deque<CqlRowRead> page = new ArrayDeque<>();

  /** Null while only one partition is read. */
  private @Nullable RingShare share;

  private List<Bytes> lastKey = List.of();

  /** The values of a row, which start with its primary key, and the second before it was read. */
  record CqlRowRead(List<@Nullable Bytes> values, long second) {}

  RowCursor(CqlSession session, RemoteTable remote, List<String> selectors, PageSize size) {
    this.session = session;
    table = remote.definition();
    isSuper = remote.cells().isSuper();
    this.size = size;
    key = table.primaryKey();
    partitionColumns = table.columns(Role.PARTITION_KEY).size();
    selection =
        Stream.concat(key.stream().map(TableColumn::quoted), selectors.stream())
            .collect(joining(", "));
  }

  Cursor<CqlRowRead> partition(List<Bytes> partitionKey) {
    steps.add(under(partitionKey));
    return this::next;
  }

  /** Reads a share, or its rest from a partition on. */
  Cursor<CqlRowRead> scan(RingShare scanned, @Nullable List<Bytes> firstPartition) {
    share = scanned;
    if (firstPartition != null) {
      steps.add(from(scanned, ">=", firstPartition));
    } else if (scanned.ring() == null || scanned.after().isMinimum()) {
      steps.add(within(scanned, List.of(), List.of()));
    } else {
      Bytes after = scanned.ring().toValue(scanned.after());
      steps.add(within(scanned, List.of(token() + " > ?"), List.of(after)));
    }
    return this::next;
  }

  private @Nullable CqlRowRead next() {
    while (page.isEmpty() && !steps.isEmpty()) {
      if (size.fetch(() -> fetch(steps.element())) && !page.isEmpty()) {
        planRest();
      } else {
        steps.remove();
      }
    }
    return page.poll();
  }

  /** Returns whether the page was full. */
  private boolean fetch(Step step) {
    int limit = step.isPaged ? size.cells() : Integer.MAX_VALUE;
    long second = Expiry.now();
    String where =
        step.conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", step.conditions);
    String query =
        "SELECT %s FROM %s%s LIMIT %d".formatted(selection, table.quoted(), where, limit);
    List<List<@Nullable Bytes>> rows = session.execute(query, step.values).rows();
    long bytes = 0;
    for (List<@Nullable Bytes> row : rows) {
      for (Bytes value : row) {
        bytes += Integer.BYTES + (value == null ? 0 : value.length());
      }
      List<Bytes> rowKey = keyOf(row, key.size());
      // A step may find the last row again, or a partition's static cells alone.
      if (rowKey.size() > lastKey.size() || !rowKey.equals(lastKey.subList(0, rowKey.size()))) {
        page.add(new CqlRowRead(row, second));
        lastKey = rowKey;
      }
    }
    size.answered(rows.size(), bytes, rows.size() >= limit);
    return rows.size() >= limit;
  }

  /** The first values of a row, up to a null. A family's short composite name ends in nulls. */
  static List<Bytes> keyOf(List<@Nullable Bytes> row, int columns) {
    List<Bytes> values = new ArrayList<>();
    for (int i = 0; i < columns && row.get(i) != null; i++) {
      values.add(requireNonNull(row.get(i)));
    }
    return values;
  }

  private void planRest() {
    steps.clear();
    if (lastKey.size() > partitionColumns && lastKey.size() < key.size()) {
      steps.add(under(lastKey));
    }
    for (int fixed = lastKey.size() - 1; fixed >= partitionColumns; fixed--) {
      if (isSuper && fixed > partitionColumns) {
        // Cassandra 3 fails to send an open range of subcolumns to another node, so the super
        // column is read again whole. Only TTLs are read this way, and their reader skips repeats.
        Step whole = under(lastKey.subList(0, fixed));
        steps.add(new Step(whole.conditions, whole.values, false));
        continue;
      }
      TableColumn next = key.get(fixed);
      String beyond = next.quoted() + (next.type().isDescending() ? " < ?" : " > ?");
      steps.add(
          new Step(
              List.of(TableDefinition.equalities(key.subList(0, fixed)), beyond),
              lastKey.subList(0, fixed + 1)));
    }
    if (share != null) {
      steps.add(from(share, ">", lastKey.subList(0, partitionColumns)));
    }
  }

  private Step under(List<Bytes> prefix) {
    return new Step(List.of(TableDefinition.equalities(key.subList(0, prefix.size()))), prefix);
  }

  private Step from(RingShare scanned, String operator, List<Bytes> partition) {
    String markers = String.join(", ", Collections.nCopies(partitionColumns, "?"));
    return within(
        scanned, List.of("%s %s token(%s)".formatted(token(), operator, markers)), partition);
  }

  private Step within(RingShare scanned, List<String> start, List<Bytes> startValues) {
    Step step = new Step(new ArrayList<>(start), new ArrayList<>(startValues));
    if (scanned.ring() != null && !scanned.last().isMinimum()) {
      step.conditions.add(token() + " <= ?");
      step.values.add(scanned.ring().toValue(scanned.last()));
    }
    return step;
  }

  private String token() {
    return "token(" + TableDefinition.names(key.subList(0, partitionColumns)) + ")";
  }
}
