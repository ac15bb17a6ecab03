package dev.heirloom.server;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.List;

/** How a server makes its threads, and sees them out. */
public final class Threads {
  private Threads() {}

  /** A daemon, so that a server that nobody closed does not keep its JVM alive. */
  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, "heirloom-" + name);
    thread.setDaemon(true);
    return thread;
  }

  /** Waits even if interrupted: closing a store under a thread that uses it can crash the JVM. */
  public static void awaitEnd(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits until all have ended, the time is up or this thread is interrupted. */
  public static void awaitEnd(List<Thread> threads, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      for (Thread thread : threads) {
        NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
