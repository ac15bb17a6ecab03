package dev.heirloom.gateway;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.heirloom.model.Cell;
import dev.heirloom.model.CellLayout;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Selection;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the same cells from any number of a family's rows. */
final class CellReader {
  private static final int COLUMNS_PER_CELL = 3;

  private final ClusterSession cluster;
  private final FamilyMapping family;
  private final Selection selection;
  private final Consistency consistency;
  private final List<ClusteringRange> spans;
  private final List<StoredColumn> declared;

  CellReader(
      ClusterSession cluster, FamilyMapping family, Selection selection, Consistency consistency) {
    this.cluster = cluster.showing(family.view());
    this.family = family;
    this.selection = selection;
    this.consistency = consistency;
    spans = inReadingOrder(family.spansOf(selection.slices()));
    declared = inReadingOrder(family.declaredIn(selection.slices()));
  }

  /** Reads several rows at a time, as many as their weight allows. */
  <T> Cursor<T> startAll(Cursor<Bytes> keys, BiFunction<Bytes, Cursor<Cell>, T> row) {
    return Cursors.ahead(
        keys.map(key -> row.apply(key, start(key))),
        () -> queriesInFlight() / Math.max(1, spans.size()));
  }

  /** Sends a row's queries, and returns without waiting for their answers. */
  Cursor<Cell> start(Bytes key) {
    if (selection.limit() == 0) {
      return Cursor.over(List.of());
    }
    Cursor<Cell> cells =
        Cursors.concat(
            Cursors.ahead(Cursor.over(spans).map(span -> start(key, span)), this::queriesInFlight));
    if (!declared.isEmpty()) {
      // A cell that was written before its name was declared is among the undeclared ones.
      cells =
          startDeclared(key)
              .merge(
                  cells,
                  readingOrder(),
                  (own, earlier) -> own.timestamp() >= earlier.timestamp() ? own : earlier);
    }
    return cells.limit(selection.limit());
  }

  /** The selected declared columns that have no value in this row. */
  List<StoredColumn> unsetDeclared(Bytes key) {
    if (declared.isEmpty()) {
      return declared;
    }
    List<Bytes> set = startDeclared(key).map(Cell::name).toList();
    return declared.stream().filter(column -> !set.contains(column.name())).toList();
  }

  private Cursor<Cell> start(Bytes key, ClusteringRange span) {
    return family.stored().isSuper() ? startInOldSuperFamily(key, span) : startSelect(key, span);
  }

  /**
   * Cassandra 3.11 loses cells when asked for a range of subcolumns, and never reverses them. So
   * whole super columns are read, and are cut and sorted here.
   */
  private Cursor<Cell> startInOldSuperFamily(Bytes key, ClusteringRange span) {
    Cursor<Cell> cells;
    if (span instanceof ClusteringRange.Range range && !range.prefix().isEmpty()) {
      DataType subcolumns = family.clustering().get(1).type();
      cells =
          startSelect(key, new ClusteringRange.Range(range.prefix(), null, null))
              .filter(cell -> range.contains(CellLayout.subcolumnIn(cell.name()), subcolumns));
    } else {
      cells = startSelect(key, span);
    }
    return Cursors.runs(cells, cell -> CellLayout.superColumnIn(cell.name()))
        .flatMap(superColumn -> Cursor.over(superColumn.stream().sorted(readingOrder()).toList()));
  }

  private Comparator<Cell> readingOrder() {
    DataType comparator = family.table().comparator();
    return Comparator.comparing(
        Cell::name, selection.reversed() ? comparator.reversed() : comparator);
  }

  private Cursor<Cell> startSelect(Bytes key, ClusteringRange span) {
    CqlBuilder select =
        select(FamilyMapping.list(family.clustering()) + ", " + cellColumns(family.value()))
            .add(family.where(key, span));
    if (span instanceof ClusteringRange.ShortName) {
      // If it exists it comes first, with a null where the names that extend it go on.
      return query(select.add(" LIMIT 1"), 1)
          .map(row -> row.isNull(span.prefix().size()) ? undeclaredCell(row) : null);
    }
    if (selection.reversed()) {
      StoredColumn first = family.clustering().get(0);
      select.add(" ORDER BY " + first.cql() + (first.isDescending() ? " ASC" : " DESC"));
    }
    // The page's size carries the limit. LIMIT would also count CQL rows that are not cells.
    return query(select, selection.limit()).map(this::undeclaredCell);
  }

  private Cursor<Cell> startDeclared(Bytes key) {
    CqlBuilder select =
        select(declared.stream().map(CellReader::cellColumns).collect(joining(", ")))
            .add(family.where(key))
            .add(" LIMIT 1");
    List<Integer> places = IntStream.range(0, declared.size()).boxed().toList();
    return query(select, 1)
        .flatMap(
            row ->
                Cursor.over(places)
                    .map(i -> cellAt(row, i * COLUMNS_PER_CELL, declared.get(i).name())));
  }

  private Cursor<Row> query(CqlBuilder select, int limit) {
    return new Pages(cluster, cluster.repeatable(select, consistency), limit, family.weight());
  }

  private long queriesInFlight() {
    return family.weight().queriesInFlight(selection.limit());
  }

  private CqlBuilder select(String columns) {
    return new CqlBuilder("SELECT " + columns + " FROM " + family.stored().cql());
  }

  /**
   * No cell has an empty name: that row is the lock of a {@link PaxosWrite}, or carries only static
   * columns.
   */
  private @Nullable Cell undeclaredCell(Row row) {
    Bytes name = family.nameIn(row);
    return name.isEmpty() ? null : cellAt(row, family.clustering().size(), name);
  }

  private static String cellColumns(StoredColumn column) {
    String name = column.cql();
    return name + ", writetime(" + name + "), ttl(" + name + ")";
  }

  /** CQL tells only the time that a cell has left, not the TTL that it was written with. */
  private static @Nullable Cell cellAt(Row row, int first, Bytes name) {
    Bytes value = DriverValues.bytesAt(row, first);
    if (value == null) {
      return null;
    }
    long timestamp = row.getLong(first + 1);
    int left = row.getInt(first + 2);
    return left == 0
        ? new Cell(name, value, timestamp)
        : new Cell(name, value, timestamp, left, Instant.now().getEpochSecond() + left);
  }

  private <T> List<T> inReadingOrder(List<T> ascending) {
    List<T> ordered = new ArrayList<>(ascending);
    if (selection.reversed()) {
      Collections.reverse(ordered);
    }
    return ordered;
  }
}
