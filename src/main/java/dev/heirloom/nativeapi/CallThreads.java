package dev.heirloom.nativeapi;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.heirloom.server.Threads;
import dev.heirloom.server.ThrottledLog;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The threads that a port's connections share. No task waits in a queue, where one client's stalled
 * calls would hold up another's. Connections limit themselves instead.
 */
final class CallThreads implements AutoCloseable {
  private static final int PER_CONNECTION = 256;

  /** Beyond this many busy threads, each connection gets one. */
  private static final int IN_ALL = 1_024;

  private static final int CLOSING_SECONDS = 10;

  private final ExecutorService pool =
      Executors.newCachedThreadPool(work -> Threads.daemon("native-call", work));
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, work -> Threads.daemon("native-timer", work));
  private final AtomicInteger busy = new AtomicInteger();
  private final ThrottledLog log;

  CallThreads(ThrottledLog log) {
    this.log = log;
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Whether a connection that already has this many threads may have another. */
  boolean hasRoom(int running) {
    return running == 0 || (running < PER_CONNECTION && busy.get() < IN_ALL);
  }

  /** Runs a task now. If it throws, or no thread can be had, {@code onFailure} runs. */
  void start(Runnable task, Runnable onFailure) {
    busy.incrementAndGet();
    Runnable counted =
        () -> {
          if (!runLogged(task)) {
            onFailure.run();
          }
          busy.decrementAndGet();
        };
    if (!runLogged(() -> pool.execute(counted))) {
      busy.decrementAndGet();
      onFailure.run();
    }
  }

  /** Runs a task, which must not block, once after a delay. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task's failure is logged.
  void after(int millis, Runnable task) {
    timer.schedule(() -> runLogged(task), millis, MILLISECONDS);
  }

  /** Runs a task, which must not block, until it is cancelled. */
  Future<?> repeat(Runnable task, int millis) {
    return timer.scheduleWithFixedDelay(() -> runLogged(task), millis, millis, MILLISECONDS);
  }

  /** Returns whether the task succeeded. */
  private boolean runLogged(Runnable task) {
    try {
      task.run();
      return true;
    } catch (RuntimeException | Error e) {
      log.error("A task of the native port failed", e);
      return false;
    }
  }

  @Override
  public void close() {
    try {
      timer.shutdownNow();
      timer.awaitTermination(CLOSING_SECONDS, SECONDS);
      pool.shutdown();
      pool.awaitTermination(CLOSING_SECONDS, SECONDS);
    } catch (InterruptedException e) {
      pool.shutdown();
      Thread.currentThread().interrupt();
    }
  }
}
