package dev.heirloom.rocks;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Keeps other writers off a row between the read and the write of a counter or a condition. A lock
 * is held only while a write is logged, never while its work is done, and readers need none.
 */
final class RowLocks {
  private static final int STRIPES = 1_024;

  private final Lock[] stripes = new Lock[STRIPES];

  /** Locks that are held until closed. */
  interface Held extends AutoCloseable {
    @Override
    void close();
  }

  RowLocks() {
    Arrays.setAll(stripes, stripe -> new ReentrantLock());
  }

  /** All writers take their locks in one order, so none waits for another in a circle. */
  Held lock(List<RowChanges> writes) {
    int[] chosen = new int[writes.size()];
    Arrays.setAll(chosen, i -> Math.floorMod(writes.get(i).row().runsPrefix().hashCode(), STRIPES));
    Arrays.sort(chosen);
    for (int stripe : chosen) {
      stripes[stripe].lock();
    }
    return () -> {
      for (int stripe : chosen) {
        stripes[stripe].unlock();
      }
    };
  }
}
