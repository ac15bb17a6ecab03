package dev.heirloom.server.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.heirloom.model.RequestException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The memory that all connections share for large requests and answers.
 *
 * <p>When it runs out, three rules keep honest clients going. The newest waiter is served first, so
 * a crowd of stalled clients is not a queue to stand in. That waiter evicts holders whose client
 * has stalled. And if all holders wait for more, so that none would ever give back, it overdraws:
 * use is bounded by the budget plus one call.
 */
public final class MemoryBudget {

  /** A client has stalled once it falls this far behind a pace of a megabyte a second. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private static final long NANOS_PER_BYTE = 1_000;
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final long RECHECK_NANOS = Duration.ofMillis(50).toNanos();

  private final long graceNanos;
  private final long patienceNanos;
  private final ReentrantLock lock = new ReentrantLock();
  private final Set<Lease> holders = new HashSet<>();
  private final Deque<Lease> waiters = new ArrayDeque<>();
  private final long capacity;
  private long used;

  MemoryBudget(long capacity) {
    this(capacity, GRACE, PATIENCE);
  }

  MemoryBudget(long capacity, Duration grace, Duration patience) {
    this.capacity = capacity;
    this.graceNanos = grace.toNanos();
    this.patienceNanos = patience.toNanos();
  }

  /** The refusal of a request for which no memory came free in time. */
  public static RequestException busy() {
    return new RequestException(
        RequestException.Kind.OVERLOADED,
        "The server has no memory free for large requests and answers: try again, or use smaller"
            + " batches and pages");
  }

  /** An empty lease. {@code evict} must, without blocking, make its owner release it soon. */
  Lease lease(Runnable evict) {
    return new Lease(evict);
  }

  long used() {
    lock.lock();
    try {
      return used;
    } finally {
      lock.unlock();
    }
  }

  private boolean canGrant(long bytes) {
    return used + bytes <= capacity || holders.stream().allMatch(holder -> holder.waiting);
  }

  private void evictStalled(long bytesWanted) {
    long missing = used + bytesWanted - capacity;
    for (Lease holder : holders) {
      if (missing > 0 && holder.hasStalled()) {
        holder.evict.run();
        missing -= holder.held;
      }
    }
  }

  private void wakeNewestWaiter() {
    Lease newest = waiters.peek();
    if (newest != null) {
      newest.turn.signal();
    }
  }

  /** One request's share, for one thread at a time. */
  public final class Lease {
    private final Runnable evict;
    private final Condition turn = lock.newCondition();
    private long held;
    private boolean waiting;
    private volatile boolean inTransit;
    private volatile long stalledAt;

    private Lease(Runnable evict) {
      this.evict = evict;
    }

    /** Adds to the lease, waiting if need be. False means that no memory came free in time. */
    public boolean take(long bytes) {
      lock.lock();
      waiters.push(this);
      waiting = true;
      try {
        if (!awaitTurn(bytes)) {
          return false;
        }
        holders.add(this);
        held += bytes;
        used += bytes;
        return true;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      } finally {
        waiting = false;
        waiters.remove(this);
        wakeNewestWaiter();
        lock.unlock();
      }
    }

    private boolean awaitTurn(long bytes) throws InterruptedException {
      long deadline = System.nanoTime() + patienceNanos;
      while (!(isNewestWaiter() && canGrant(bytes))) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          return false;
        }
        if (isNewestWaiter()) {
          evictStalled(bytes);
          left = Math.min(left, RECHECK_NANOS);
        }
        turn.await(left, NANOSECONDS);
      }
      return true;
    }

    private boolean isNewestWaiter() {
      return equals(waiters.peek());
    }

    /** From now until {@link #endTransit}, the client decides how long the lease is held. */
    void beginTransit() {
      stalledAt = System.nanoTime() + graceNanos;
      inTransit = true;
    }

    /** Credits the client with bytes that it sent or took. */
    void moved(int bytes) {
      long now = System.nanoTime();
      long credit = Math.max(0, stalledAt - now) + bytes * NANOS_PER_BYTE;
      stalledAt = now + Math.min(credit, graceNanos);
    }

    void endTransit() {
      inTransit = false;
    }

    private boolean hasStalled() {
      return inTransit && System.nanoTime() - stalledAt > 0;
    }

    /** Like {@link #take}, but throws {@link #busy} if no memory came free in time. */
    public void require(long bytes) {
      if (!take(bytes)) {
        throw busy();
      }
    }

    public long held() {
      return held;
    }

    /** Gives everything back. This costs nothing if nothing is held. */
    public void release() {
      release(held);
    }

    /** Gives a part back. */
    public void release(long bytes) {
      long returned = Math.min(bytes, held);
      if (returned == 0) {
        return;
      }
      lock.lock();
      try {
        used -= returned;
        held -= returned;
        if (held == 0) {
          holders.remove(this);
        }
        inTransit = false;
        wakeNewestWaiter();
      } finally {
        lock.unlock();
      }
    }
  }
}
