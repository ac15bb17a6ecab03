package dev.heirloom.cql.plan;

import static java.util.Comparator.comparing;

import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Table;
import dev.heirloom.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The bind markers of one statement, which learn their names and types as it is planned. */
final class Variables {
  private final SortedMap<Integer, Result.Column> byIndex = new TreeMap<>();
  private final Map<Column, Integer> ofPartitionKey = new HashMap<>();
  private int keyWidth;

  void declare(Term.Marker marker, Table table, String defaultName, DataType type) {
    String name = marker.name() == null ? defaultName : marker.name();
    byIndex.put(marker.index(), new Result.Column(table, name, type));
  }

  /** Notes that a marker gives the value of one of the columns of a table's partition key. */
  void givesKey(Term.Marker marker, Column column, CqlTable table) {
    ofPartitionKey.put(column, marker.index());
    keyWidth = table.partitionKey().size();
  }

  List<Result.Column> all() {
    return List.copyOf(byIndex.values());
  }

  /** For a statement on one table, the markers of its partition key if they give all of it. */
  List<Integer> partitionKeyPositions() {
    return ofPartitionKey.size() < keyWidth
        ? List.of()
        : ofPartitionKey.entrySet().stream()
            .sorted(Map.Entry.comparingByKey(comparing(Column::position)))
            .map(Map.Entry::getValue)
            .toList();
  }
}
