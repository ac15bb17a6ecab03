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
    boolean holds = current.size() == expected.size();
    for (int i = 0; holds && i < current.size(); i++) {
      holds =
          comparator.compare(current.get(i).name(), expected.get(i).name) == 0
              && current.get(i).value().equals(expected.get(i).value);
    }
    return holds;
  }
}
