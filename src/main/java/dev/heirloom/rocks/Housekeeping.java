package dev.heirloom.rocks;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats chores in the background, each on a thread of its own so that none delays another. */
final class Housekeeping {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
  private static final int SECONDS_BETWEEN = 10;

  private final List<Thread> threads = new ArrayList<>();

  void repeat(String name, Runnable chore) {
    Thread thread = new Thread(() -> repeatUntilInterrupted(name, chore), "heirloom-" + name);
    thread.setDaemon(true);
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

  private static void repeatUntilInterrupted(String name, Runnable chore) {
    while (!Thread.currentThread().isInterrupted()) {
      try {
        TimeUnit.SECONDS.sleep(SECONDS_BETWEEN);
        chore.run();
      } catch (InterruptedException e) {
        return;
      } catch (RuntimeException | OutOfMemoryError e) {
        if (!Thread.currentThread().isInterrupted()) {
          LOG.error("The background {} failed, and will be tried again", name, e);
        }
      }
    }
  }
}
