package dev.heirloom.operations;

import static dev.heirloom.operations.Calls.KEYSPACE;
import static dev.heirloom.testing.ServerProcess.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ends a real server while it is written to. {@code -Dheirloom.kills=50} makes it a long test. */
class CrashTest {
  private static final int KILLS_PER_SYNC_MODE = Integer.getInteger("heirloom.kills", 2);
  private static final int EXIT_ON_SIGTERM = 143;

  private final Random random = new Random(1);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> writers = new ArrayList<>();
  @TempDir private Path data;

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "periodic"})
  void aKilledServerKeepsAllThatItAcknowledged(String sync) throws Exception {
    List<Workload> workloads = List.of();
    for (int kills = 0; kills <= KILLS_PER_SYNC_MODE; kills++) {
      if (kills % 2 == 1) {
        killDuringRecovery(sync);
      }
      try (ServerProcess server = ServerProcess.launch(data, "--sync", sync);
          HeirloomClient client = kills == 0 ? server.connect() : server.connect(KEYSPACE)) {
        workloads = kills == 0 ? Workloads.create(client) : workloads;
        if (kills > 0) {
          workloads.forEach(workload -> workload.verifyAfterKill(client));
        }
        if (kills < KILLS_PER_SYNC_MODE) {
          startWriting(server, workloads);
          server.kill();
          awaitWriters();
        }
      }
    }
    assertThat(Outcome.of("check", data).text()).contains("is sound");
  }

  @Test
  void sigtermAnswersEveryCallThatItApplies() throws Exception {
    List<Workload> workloads;
    try (ServerProcess server = ServerProcess.launch(data);
        HeirloomClient idle = server.connect()) {
      workloads = Workloads.create(idle);
      startWriting(server, workloads);
      server.terminate();
      awaitWriters();
      assertThat(server.awaitExit()).isEqualTo(EXIT_ON_SIGTERM);
      assertThat(server.log()).doesNotContain("ERROR", "Exception");
    }
    try (ServerProcess server = ServerProcess.launch(data);
        HeirloomClient client = server.connect(KEYSPACE)) {
      workloads.forEach(workload -> workload.verifyAfterStop(client));
    }
  }

  /** Returns at a random moment after every writer has got somewhere. */
  private void startWriting(ServerProcess server, List<Workload> workloads) throws Exception {
    List<Integer> before = workloads.stream().map(Workload::acknowledged).toList();
    for (Workload workload : workloads) {
      HeirloomClient client = server.connect(KEYSPACE);
      writers.add(threads.submit(() -> workload.run(client)));
    }
    for (int i = 0; i < workloads.size(); i++) {
      Workload workload = workloads.get(i);
      int goal = before.get(i) + 3;
      awaitThat(() -> workload.acknowledged() >= goal || writers.stream().anyMatch(Future::isDone));
    }
    Thread.sleep(random.nextInt(400));
  }

  private void awaitWriters() throws Exception {
    for (Future<?> writer : writers) {
      writer.get();
    }
    writers.clear();
  }

  /** The first new file is the one to which RocksDB writes what it has replayed. */
  private void killDuringRecovery(String sync) throws IOException, InterruptedException {
    List<String> before = databaseFiles();
    try (ServerProcess server = ServerProcess.launch(data, "--sync", sync)) {
      awaitThat(() -> !databaseFiles().equals(before) || !server.isAlive());
      Thread.sleep(random.nextInt(5));
    }
  }

  private List<String> databaseFiles() {
    return Arrays.stream(data.resolve("rocksdb").toFile().list()).sorted().toList();
  }
}
