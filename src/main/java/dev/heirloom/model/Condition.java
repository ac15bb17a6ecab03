package dev.heirloom.model;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Holds when a selection yields exactly the expected cells, in order. A row is absent when {@code
 * Selection.ALL.withLimit(1)} yields none.
 */
public record Condition(Selection selection, List<Expected> expected) {
  /** A live cell's name and value. */
  public record Expected(Bytes name, Bytes value) {
    private boolean is(Cell cell, DataType comparator) {
      return comparator.compare(cell.name(), name) == 0 && cell.value().equals(value);
    }
  }

  public boolean holdsFor(List<Cell> current, DataType comparator) {
    return current.size() == expected.size()
        && IntStream.range(0, current.size())
            .allMatch(i -> expected.get(i).is(current.get(i), comparator));
  }
}
