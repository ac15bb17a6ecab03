package dev.heirloom.cql.system;

import static java.util.Objects.requireNonNull;

import dev.heirloom.cql.schema.CellNames;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.PartitionSource;
import dev.heirloom.model.Cell;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A table's cells in memory, so that a view is queried just as a stored table is. */
final class View implements PartitionSource {
  private final CqlTable table;
  private final Partitioner partitioner;
  private final NavigableMap<KeyRange.Position, NavigableMap<Bytes, Cell>> partitions =
      new TreeMap<>();

  View(CqlTable table, Partitioner partitioner) {
    this.table = table;
    this.partitioner = partitioner;
  }

  /** Adds a row by column name. A value is given by its text, and a set or a map as a map. */
  void add(Map<String, Object> values) {
    Function<Column, Bytes> valueOf =
        column -> parse(column.type(), requireNonNull(values.get(column.name())));
    Bytes key = table.key(table.partitionKey().stream().map(valueOf).toList());
    List<Bytes> row = table.clustering().stream().map(valueOf).toList();
    Map<Bytes, Cell> cells =
        partitions.computeIfAbsent(
            KeyRange.Position.of(key, partitioner),
            place -> new TreeMap<>(table.stored().comparator()));
    BiConsumer<Bytes, Bytes> put = (name, value) -> cells.put(name, new Cell(name, value, 0));
    CellNames names = table.cellNames();
    values.forEach(
        (name, value) -> {
          Column column = table.column(name);
          if (value instanceof Map<?, ?> elements) {
            CollectionType type = column.collection().orElseThrow();
            elements.forEach(
                (element, content) ->
                    put.accept(
                        names.ofElement(row, column, parse(type.cellKeyType(), element)),
                        parse(type.cellValueType(), content)));
          } else if (!column.isPrimaryKey()) {
            put.accept(names.of(row, column), valueOf.apply(column));
          }
        });
  }

  @Override
  public Cursor<Cell> read(Bytes key, Selection selection) {
    NavigableMap<Bytes, Cell> cells = partitions.get(KeyRange.Position.of(key, partitioner));
    if (cells == null) {
      return Cursor.over(List.of());
    }
    List<Cell> selected = new ArrayList<>();
    for (Slice slice : selection.slices()) {
      Bytes first = slice.first();
      Bytes last = slice.last();
      NavigableMap<Bytes, Cell> rest = first == null ? cells : cells.tailMap(first, true);
      selected.addAll((last == null ? rest : rest.headMap(last, true)).values());
    }
    if (selection.reversed()) {
      Collections.reverse(selected);
    }
    return Cursor.over(selected);
  }

  @Override
  public Cursor<Row> scan(KeyRange range, Selection selection) {
    return Cursor.over(partitions.keySet())
        .filter(range::contains)
        .map(place -> requireNonNull(place.key()))
        .map(key -> new Row(key, read(key, selection)));
  }

  private static Bytes parse(DataType type, Object value) {
    return type.parse(value.toString());
  }
}
