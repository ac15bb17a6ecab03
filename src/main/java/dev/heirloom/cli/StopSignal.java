package dev.heirloom.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Turns SIGTERM and Ctrl-C into an orderly return: the JVM does not exit until this is closed. */
final class StopSignal implements AutoCloseable {
  private final CountDownLatch signalled = new CountDownLatch(1);
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  StopSignal() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::holdExit, "heirloom-stop"));
  }

  private void holdExit() {
    signalled.countDown();
    closed.join();
  }

  void await() throws InterruptedException {
    signalled.await();
  }

  @Override
  public void close() {
    closed.complete(true);
  }
}
