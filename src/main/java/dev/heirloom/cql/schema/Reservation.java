package dev.heirloom.cql.schema;

import dev.heirloom.store.CallContext;

/**
 * Memory that a statement takes bit by bit, charged to its call's budget. One connection may run
 * hundreds of statements at once, so a limit on each is not enough. What is not given back here
 * goes back when the call ends.
 */
public final class Reservation implements AutoCloseable {
  /** Less than this is not worth a visit to the budget, which all calls share. */
  private static final int STEP_BYTES = 64 << 10;

  private long used;
  private long reserved;

  /** This may wait for memory, so hold no lock. */
  public void add(long bytes) {
    used += bytes;
    if (used - reserved >= STEP_BYTES) {
      CallContext.current().reserve(used - reserved);
      reserved = used;
    }
  }

  /** Frees bytes for a later {@link #add}. They stay reserved. */
  public void remove(long bytes) {
    used -= bytes;
  }

  long used() {
    return used;
  }

  /** Gives all memory back. Counting may then start again. */
  @Override
  public void close() {
    if (reserved > 0) {
      CallContext.current().release(reserved);
    }
    used = 0;
    reserved = 0;
  }
}
