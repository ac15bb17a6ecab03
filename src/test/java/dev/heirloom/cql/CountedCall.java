package dev.heirloom.cql;

import dev.heirloom.store.CallContext;

/** The calling thread's context while it is open. It grants all memory, and counts it. */
public final class CountedCall extends CallContext implements AutoCloseable {
  private long reserved;
  private long peak;

  public CountedCall() {
    attach();
  }

  public long reserved() {
    return reserved;
  }

  long peak() {
    return peak;
  }

  @Override
  public void checkClient() {}

  @Override
  public void reserve(long bytes) {
    reserved += bytes;
    peak = Math.max(peak, reserved);
  }

  @Override
  public void release(long bytes) {
    reserved -= bytes;
  }

  @Override
  public void close() {
    detach();
  }
}
