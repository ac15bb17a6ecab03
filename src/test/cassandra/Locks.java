package org.apache.cassandra.utils.concurrent;

import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;

/** Replaces the class through which 2.2 and 3.11 call Unsafe.monitorEnter, gone since Java 9. */
public final class Locks {
  private static final ReentrantLock[] STRIPES = new ReentrantLock[1024];

  static {
    Arrays.setAll(STRIPES, i -> new ReentrantLock());
  }

  private Locks() {}

  public static void monitorEnterUnsafe(Object row) {
    stripe(row).lock();
  }

  public static void monitorExitUnsafe(Object row) {
    stripe(row).unlock();
  }

  private static ReentrantLock stripe(Object row) {
    return STRIPES[System.identityHashCode(row) & (STRIPES.length - 1)];
  }
}
