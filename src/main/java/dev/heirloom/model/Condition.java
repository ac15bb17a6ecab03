package dev.heirloom.model;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.List;

/**
 * Holds when a selection yields exactly the expected cells, in order. A row is absent when {@code
 * Selection.ALL.withLimit(1)} yields none.
 */
public record Condition(Selection selection, List<Expected> expected) {
  /** A live cell's name and value. */
  public record Expected(Bytes name, Bytes value) {}

  public boolean holdsFor(List<Cell> current, DataType comparator) {
    if (current.size() != expected.size()) {
      return false;
    }
    for (int i = 0; i < current.size(); i++) {
      Cell cell = current.get(i);
      if (comparator.compare(cell.name(), expected.get(i).name) != 0
          || !cell.value().equals(expected.get(i).value)) {
        return false;
      }
    }
    return true;
  }
}
