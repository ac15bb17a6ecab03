package dev.heirloom.rocks;

import dev.heirloom.server.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats chores in the background, each on a thread of its own so that none delays another. */
final class Housekeeping {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);

  static final int SECONDS_BETWEEN = 10;

  private final List<Thread> threads = new ArrayList<>();

  /** One round of a chore, which includes waiting until there is something to do. */
  @FunctionalInterface
  interface Round {
    void run() throws InterruptedException;
  }

  /** Runs a chore every {@link #SECONDS_BETWEEN} seconds. */
  void repeat(String name, Runnable chore) {
    loop(
        name,
        () -> {
          TimeUnit.SECONDS.sleep(SECONDS_BETWEEN);
          chore.run();
        });
  }

  /** Runs a chore after {@link #SECONDS_BETWEEN} seconds, and again until it has succeeded. */
  void once(String name, Runnable chore) {
    repeat(
        name,
        () -> {
          chore.run();
          Thread.currentThread().interrupt();
        });
  }

  void loop(String name, Round chore) {
    Thread thread = Threads.daemon(name, () -> repeatUntilInterrupted(name, chore));
    threads.add(thread);
    thread.start();
  }

  /** Stops the threads, calling {@code hurry} to end whatever an interrupt cannot. */
  void stop(Runnable hurry) {
    threads.forEach(Thread::interrupt);
    hurry.run();
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A failure that lasts, such as a full disk, is logged when it begins and when it ends. */
  private static void repeatUntilInterrupted(String name, Round chore) {
    boolean failing = false;
    while (!Thread.currentThread().isInterrupted()) {
      try {
        TimeUnit.SECONDS.sleep(failing ? 1 : 0);
        chore.run();
        if (failing) {
          LOG.info("The background {} works again", name);
        }
        failing = false;
      } catch (InterruptedException e) {
        return;
      } catch (RuntimeException | Error e) {
        if (!failing && !Thread.currentThread().isInterrupted()) {
          LOG.error("The background {} failed, and will be tried again", name, e);
        }
        failing = true;
      }
    }
  }
}
