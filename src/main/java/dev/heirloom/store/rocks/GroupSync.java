package dev.heirloom.store.rocks;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent writers share a sync. The first to arrive opens a group, which others join until
 * the previous group's sync has ended, and then syncs for them all. Each waiter is woken once.
 */
final class GroupSync {
  private final Runnable sync;
  private final Object turn = new Object();

  /** The outcome of the group that can still be joined: a failure, or none. */
  private final AtomicReference<@Nullable CompletableFuture<Optional<RuntimeException>>> open =
      new AtomicReference<>();

  private boolean lastWasShared;

  GroupSync(Runnable sync) {
    this.sync = sync;
  }

  /** Returns once a sync that began after this call has succeeded, or throws its failure. */
  void await() {
    CompletableFuture<Optional<RuntimeException>> own = new CompletableFuture<>();
    CompletableFuture<Optional<RuntimeException>> joined = open.compareAndExchange(null, own);
    if (joined == null) {
      lead(own);
    }
    Optional<RuntimeException> failure = (joined == null ? own : joined).join();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private void lead(CompletableFuture<Optional<RuntimeException>> group) {
    try {
      synchronized (turn) {
        if (lastWasShared) {
          // Writers that wait for a processor can then join, where each would need a sync of its
          // own.
          Thread.yield();
        }
        open.set(null);
        sync.run();
        lastWasShared = group.getNumberOfDependents() > 0;
      }
      group.complete(Optional.empty());
    } catch (RuntimeException e) {
      group.complete(Optional.of(e));
    } catch (Error e) {
      group.completeExceptionally(e);
    }
  }
}
