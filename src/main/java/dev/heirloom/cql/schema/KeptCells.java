package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Cell;

/**
 * Charges the cells that a statement holds to its call's memory. A collection may grow without
 * limit, one element at a time, so a single row can be larger than the heap.
 */
public final class KeptCells implements AutoCloseable {
  /** A row is also copied into a value and into the answer. */
  private static final long MOST_BYTES = Math.max(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  private static final int BYTES_PER_CELL = 128;

  private final Reservation memory = new Reservation();

  /** Counts a cell and returns it. It may wait for memory, so hold no lock. */
  public Cell add(Cell cell) {
    if (memory.used() > MOST_BYTES) {
      throw invalid(
          "A row takes more than %d MiB of memory. Leave its large collections out of the statement, or give the server more heap"
              .formatted(MOST_BYTES >> 20));
    }
    memory.add(BYTES_PER_CELL + cell.name().length() + cell.value().length());
    return cell;
  }

  /** Gives the memory back. Counting may then start again. */
  @Override
  public void close() {
    memory.close();
  }
}
