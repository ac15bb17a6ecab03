package dev.heirloom.rocks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent writers share a sync. The first to arrive opens a group, which others join until
 * the previous group's sync has ended, and then syncs for them all. Each waiter is woken once.
 */
final class GroupSync {
  private static final long LONGEST_GATHERING_NANOS = MILLISECONDS.toNanos(1);

  private final Runnable sync;
  private final Object turn = new Object();
  private final AtomicReference<@Nullable Group> open = new AtomicReference<>();
  private volatile int lastFollowers;
  private long lastSyncNanos;

  /**
   * Writers that share a sync.
   *
   * @param expected counts down as many followers as the group before had
   * @param outcome a failure, or none
   */
  private record Group(
      AtomicInteger followers,
      CountDownLatch expected,
      CompletableFuture<Optional<RuntimeException>> outcome) {

    Group(int expected) {
      this(new AtomicInteger(), new CountDownLatch(expected), new CompletableFuture<>());
    }
  }

  GroupSync(Runnable sync) {
    this.sync = sync;
  }

  /** Returns once a sync that began after this call has succeeded, or throws its failure. */
  void await() {
    Group own = new Group(lastFollowers);
    Group joined = open.compareAndExchange(null, own);
    if (joined == null) {
      lead(own);
    } else {
      joined.followers.incrementAndGet();
      joined.expected.countDown();
    }
    Optional<RuntimeException> failure = (joined == null ? own : joined).outcome.join();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private void lead(Group group) {
    try {
      synchronized (turn) {
        gather(group);
        open.set(null);
        lastFollowers = group.followers.get();
        long start = System.nanoTime();
        sync.run();
        lastSyncNanos = System.nanoTime() - start;
      }
      group.outcome.complete(Optional.empty());
    } catch (RuntimeException e) {
      group.outcome.complete(Optional.of(e));
    } catch (Error e) {
      group.outcome.completeExceptionally(e);
    }
  }

  /**
   * Writers that were just answered are likely on their way back, and would need a sync of their
   * own. So they are waited for, but never for longer than that sync would take.
   */
  private void gather(Group group) {
    try {
      group.expected.await(Math.min(lastSyncNanos, LONGEST_GATHERING_NANOS), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
