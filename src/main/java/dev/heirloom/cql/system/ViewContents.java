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
import dev.heirloom.type.Uuids;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a view's rows into cells, so that it is queried just as a stored table is. */
final class ViewContents implements PartitionSource {
  private final CqlTable table;
  private final DataType comparator;
  private final Partitioner partitioner;
  private final NavigableMap<KeyRange.Position, List<View.Group>> partitions = new TreeMap<>();

  ViewContents(CqlTable table, Partitioner partitioner, Stream<View.Group> groups) {
    this.table = table;
    this.comparator = table.stored().comparator();
    this.partitioner = partitioner;
    groups.forEach(
        group ->
            partitions
                .computeIfAbsent(place(encode(group.prefix().get(0))), key -> new ArrayList<>())
                .add(group));
  }

  @Override
  public Cursor<Cell> read(Bytes key, Selection selection) {
    NavigableMap<Bytes, Cell> cells = new TreeMap<>(comparator);
    for (View.Group group : partitions.getOrDefault(place(key), List.of())) {
      List<Bytes> prefix = group.prefix().stream().skip(1).map(ViewContents::encode).toList();
      Slice extent = table.cellNames().between(prefix, null, null);
      if (selection.slices().stream().anyMatch(slice -> overlap(slice, extent))) {
        group.rows().get().forEach(row -> addRow(prefix, row, cells));
      }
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

  private KeyRange.Position place(Bytes key) {
    return KeyRange.Position.of(key, partitioner);
  }

  private boolean overlap(Slice a, Slice b) {
    return inOrder(a.first(), b.last()) && inOrder(b.first(), a.last());
  }

  private boolean inOrder(@Nullable Bytes first, @Nullable Bytes last) {
    return first == null || last == null || comparator.compare(first, last) <= 0;
  }

  private void addRow(List<Bytes> prefix, Map<String, Object> values, Map<Bytes, Cell> cells) {
    List<Bytes> row = new ArrayList<>(prefix);
    for (Column column : table.clustering().subList(prefix.size(), table.clustering().size())) {
      row.add(encode(requireNonNull(values.get(column.name())), column.type()));
    }
    BiConsumer<Bytes, Bytes> put = (name, value) -> cells.put(name, new Cell(name, value, 0));
    CellNames names = table.cellNames();
    if (names.isDense()) {
      put.accept(names.marker(row), Bytes.EMPTY);
    }
    values.forEach(
        (name, value) -> {
          Column column = table.column(name);
          if (column.isMultiCell()) {
            (column.is(CollectionType.Kind.LIST) ? items((List<?>) value) : elements(value))
                .forEach((key, content) -> put.accept(names.ofElement(row, column, key), content));
          } else if (!column.isPrimaryKey()) {
            put.accept(names.of(row, column), encode(value, column.type()));
          }
        });
  }

  /** The items of a list, under keys that keep them in order. */
  private static Map<Bytes, Bytes> items(List<?> list) {
    Map<Bytes, Bytes> items = new HashMap<>();
    list.forEach(item -> items.put(Uuids.toBytes(Uuids.timeBased(items.size(), 0)), encode(item)));
    return items;
  }

  /** The entries of a map, or the members of a set, in the order that text keys have. */
  private static Map<Bytes, Bytes> elements(Object collection) {
    Map<Bytes, Bytes> elements = new TreeMap<>();
    if (collection instanceof Map<?, ?> map) {
      map.forEach((key, value) -> elements.put(encode(key), encode(value)));
    } else {
      ((Collection<?>) collection).forEach(member -> elements.put(encode(member), Bytes.EMPTY));
    }
    return elements;
  }

  private static Bytes encode(Object value, DataType type) {
    if (!(type instanceof CollectionType collection)) {
      return encode(value);
    }
    return collection.encode(
        switch (collection.kind()) {
          case LIST -> ((List<?>) value).stream().map(ViewContents::encode).toList();
          case SET -> List.copyOf(elements(value).keySet());
          case MAP ->
              elements(value).entrySet().stream()
                  .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                  .toList();
        });
  }

  private static Bytes encode(Object value) {
    if (value instanceof String text) {
      return Bytes.ofUtf8(text);
    } else if (value instanceof Integer number) {
      return Bytes.ofInt(number);
    } else if (value instanceof Long number) {
      return Bytes.ofLong(number);
    } else if (value instanceof Double number) {
      return Bytes.ofLong(Double.doubleToLongBits(number));
    } else if (value instanceof Boolean flag) {
      return Bytes.wrap(new byte[] {(byte) (flag ? 1 : 0)});
    } else if (value instanceof UUID id) {
      return Uuids.toBytes(id);
    }
    return (Bytes) value;
  }
}
