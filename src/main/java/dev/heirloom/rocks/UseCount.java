package dev.heirloom.rocks;

import dev.heirloom.model.RequestException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Counts the users of native memory, so that it is never freed under one. */
final class UseCount {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final AtomicInteger users = new AtomicInteger();
  private final AtomicBoolean closed = new AtomicBoolean();

  void enter() {
    users.incrementAndGet();
    if (closed.get()) {
      exit();
      throw new RequestException(RequestException.Kind.UNAVAILABLE, "The store is closed");
    }
  }

  void exit() {
    users.decrementAndGet();
  }

  /** Returns true to the first caller alone, once the last user has left. */
  boolean refuseNewAndAwaitNone() {
    if (closed.getAndSet(true)) {
      return false;
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (users.get() > 0) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException(users + " cursors or calls still use the store");
      }
      LockSupport.parkNanos(1_000_000);
    }
    return true;
  }
}
