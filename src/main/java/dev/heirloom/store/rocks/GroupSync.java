package dev.heirloom.store.rocks;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Lets concurrent writers share a sync: one does it for all who had written before it began. */
final class GroupSync {
  private final Runnable sync;
  private final Lock lock = new ReentrantLock();
  private final Condition syncEnded = lock.newCondition();
  private long requested;
  private long completed;
  private boolean syncing;

  GroupSync(Runnable sync) {
    this.sync = sync;
  }

  /** Returns once a sync that began after this call has succeeded. */
  void await() {
    long covered;
    lock.lock();
    try {
      long ticket = ++requested;
      while (syncing && completed < ticket) {
        syncEnded.awaitUninterruptibly();
      }
      if (completed >= ticket) {
        return;
      }
      syncing = true;
      covered = requested;
    } finally {
      lock.unlock();
    }
    lead(covered);
  }

  /** If the sync fails, each waiter tries one of its own, and so hears of the failure itself. */
  private void lead(long covered) {
    boolean succeeded = false;
    try {
      sync.run();
      succeeded = true;
    } finally {
      lock.lock();
      try {
        completed = succeeded ? covered : completed;
        syncing = false;
        syncEnded.signalAll();
      } finally {
        lock.unlock();
      }
    }
  }
}
