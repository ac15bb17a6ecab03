package dev.heirloom.cql.schema;

import dev.heirloom.cql.schema.CqlRow.Element;
import dev.heirloom.model.Cell;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cells of one row, or a partition's static ones, by column. */
final class ColumnCells {
  static final ColumnCells NONE = new ColumnCells(0);

  private final int width;

  /** Those of the single-cell columns, by position. Empty until there is one. */
  private @Nullable Cell[] singles = new Cell[0];

  private Map<String, List<Element>> elements = Map.of();

  /** {@code width} is the number of columns outside the primary key. */
  ColumnCells(int width) {
    this.width = width;
  }

  void add(Column column, Bytes elementKey, Cell cell) {
    if (column.isMultiCell()) {
      elements = elements.isEmpty() ? new HashMap<>() : elements;
      elements
          .computeIfAbsent(column.name(), name -> new ArrayList<>())
          .add(new Element(elementKey, cell));
    } else {
      singles = singles.length == 0 ? new Cell[width] : singles;
      singles[column.position()] = cell;
    }
  }

  /** Puts elements that were read backwards into their stored order. */
  void reverse() {
    elements.values().forEach(Collections::reverse);
  }

  boolean isEmpty() {
    return singles.length == 0 && elements.isEmpty();
  }

  @Nullable Cell cell(Column column) {
    return singles.length == 0 ? null : singles[column.position()];
  }

  List<Element> elements(Column column) {
    return elements.getOrDefault(column.name(), List.of());
  }
}
