package dev.heirloom.bulk;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads for one producer, which waits while they are busy and hears of their first failure. */
public final class Workers implements AutoCloseable {
  private final ExecutorService pool;
  private final CompletionService<Runnable> tasks;
  private final int mostPending;
  private int pending;

  public Workers(int threads) {
    pool = Executors.newFixedThreadPool(threads);
    tasks = new ExecutorCompletionService<>(pool);
    mostPending = threads + 1;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The completion service hands it back.
  public void submit(Runnable task) {
    awaitUntil(mostPending - 1);
    tasks.submit(task, task);
    pending++;
  }

  /** Waits for every task. */
  public void finish() {
    awaitUntil(0);
  }

  /** Interrupts what is still running after a failure. */
  @Override
  public void close() {
    pool.shutdownNow();
  }

  private void awaitUntil(int stillPending) {
    try {
      for (; pending > stillPending; pending--) {
        tasks.take().get();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted while waiting for a task");
    }
  }
}
