package dev.heirloom.migrate.nodes;

import dev.heirloom.model.Cell;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A row of one of Cassandra's own tables.
 *
 * @param cells those of each column: one under the empty key, or a collection's by element
 */
record SystemRow(Bytes key, List<Bytes> clustering, Map<Bytes, Map<Bytes, Cell>> cells) {
  /** The schema's tables are keyed by keyspace, and then clustered by table and by column. */
  TableName tableName() {
    return new TableName(key.toUtf8(), clustering.get(0).toUtf8());
  }

  String lastName() {
    return clustering.get(clustering.size() - 1).toUtf8();
  }

  Optional<Bytes> value(String column) {
    return Optional.ofNullable(elements(column).get(Bytes.EMPTY));
  }

  /** A value as its type prints it. */
  Optional<String> text(String column, DataType type) {
    Optional<Bytes> value = value(column).filter(bytes -> !bytes.isEmpty());
    value.ifPresent(type::validate);
    return value.map(type::format);
  }

  Optional<String> text(String column) {
    return value(column).map(Bytes::toUtf8);
  }

  /** The text of a column without which the row makes no sense. */
  String required(String column) {
    return text(column)
        .orElseThrow(() -> new InvalidValueException("its definition has no " + column));
  }

  Optional<Integer> integer(String column) {
    return text(column, ScalarType.INT32).map(Integer::valueOf);
  }

  Optional<Boolean> flag(String column) {
    return text(column, ScalarType.BOOLEAN).map(Boolean::valueOf);
  }

  /** A collection that is not frozen: the keys and values of its cells. */
  Map<Bytes, Bytes> elements(String column) {
    Map<Bytes, Bytes> elements = new HashMap<>();
    cells
        .getOrDefault(Bytes.ofUtf8(column), Map.of())
        .forEach((element, cell) -> elements.put(element, cell.value()));
    return elements;
  }

  /** A list or set of texts. */
  List<String> texts(String column) {
    if (value(column).isPresent()) {
      return frozenItems(column, CollectionType.Kind.LIST);
    }
    Map<Bytes, Bytes> byTime = new TreeMap<>(ScalarType.TIME_UUID);
    elements(column).keySet().forEach(ScalarType.TIME_UUID::validate);
    byTime.putAll(elements(column));
    return byTime.values().stream().map(Bytes::toUtf8).toList();
  }

  /** A frozen map of texts. */
  Map<String, String> textMap(String column) {
    List<String> items = frozenItems(column, CollectionType.Kind.MAP);
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < items.size(); i += 2) {
      map.put(items.get(i), items.get(i + 1));
    }
    return map;
  }

  long newestTimestamp() {
    return cells.values().stream()
        .flatMap(column -> column.values().stream())
        .mapToLong(Cell::timestamp)
        .max()
        .orElseThrow();
  }

  private List<String> frozenItems(String column, CollectionType.Kind kind) {
    List<DataType> parameters = Collections.nCopies(kind.arity(), ScalarType.UTF8);
    return new CollectionType(kind, parameters, true)
        .decode(value(column).orElse(Bytes.EMPTY)).stream().map(Bytes::toUtf8).toList();
  }
}
