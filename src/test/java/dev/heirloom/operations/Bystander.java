package dev.heirloom.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.ServerProcess;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** An honest client that writes and reads all the time, and must never see a failure. */
final class Bystander implements AutoCloseable {
  private final AtomicInteger rounds = new AtomicInteger();
  private final CompletableFuture<Void> working;
  private volatile boolean stopped;

  Bystander(HeirloomClient client) {
    working = CompletableFuture.runAsync(() -> work(client), task -> new Thread(task).start());
  }

  private void work(HeirloomClient client) {
    try (client) {
      while (!stopped) {
        byte[] value = Calls.noise(20, rounds.get());
        Calls.put(client, "bystander", "latest", value);
        assertThat(Calls.get(client, "bystander", "latest")).isEqualTo(value);
        rounds.incrementAndGet();
        LockSupport.parkNanos(2_000_000);
      }
    }
  }

  void assertStillServed() {
    int goal = rounds.get() + 2;
    ServerProcess.awaitThat(() -> rounds.get() >= goal || working.isDone());
    working.getNow(null);
  }

  @Override
  public void close() {
    stopped = true;
    working.join();
  }
}
