package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Cell;
import dev.heirloom.store.CallContext;

/**
 * Charges the cells that a statement holds to its call's memory. A collection may grow without
 * limit, one element at a time, so a single row can be larger than the heap.
 */
public final class KeptCells implements AutoCloseable {
  /** A row is also copied into a value and into the answer. */
  private static final long MOST_BYTES = Math.max(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  /** Less than this is not worth a visit to the budget, which all calls share. */
  private static final int STEP_BYTES = 64 << 10;

  private static final int BYTES_PER_CELL = 128;

  private long bytes;
  private long reserved;

  /** Counts a cell and returns it. It may wait for memory, so hold no lock. */
  public Cell add(Cell cell) {
    bytes += BYTES_PER_CELL + cell.name().length() + cell.value().length();
    if (bytes - reserved >= STEP_BYTES) {
      if (bytes > MOST_BYTES && reserved > 0) {
        throw invalid(
            "A row takes more than %d MiB of memory. Leave its large collections out of the statement, or give the server more heap"
                .formatted(MOST_BYTES >> 20));
      }
      CallContext.current().reserve(bytes - reserved);
      reserved = bytes;
    }
    return cell;
  }

  /** Gives the memory back. Counting may then start again. */
  @Override
  public void close() {
    if (reserved > 0) {
      CallContext.current().release(reserved);
    }
    bytes = 0;
    reserved = 0;
  }
}
