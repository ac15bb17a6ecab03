package dev.heirloom.rocks;

import dev.heirloom.type.Bytes;
import java.util.Arrays;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Lets one writer at a time change the rows of a key, in any table. Readers need no lock. */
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
  Held lock(Bytes... keys) {
    int[] chosen = new int[keys.length];
    Arrays.setAll(chosen, i -> Math.floorMod(keys[i].hashCode(), STRIPES));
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

  /** Returns once every writer that held a lock at the time of the call has finished. */
  @SuppressWarnings("LockNotBeforeTry")
  void awaitCurrentWriters() {
    for (Lock stripe : stripes) {
      stripe.lock();
      stripe.unlock();
    }
  }
}
