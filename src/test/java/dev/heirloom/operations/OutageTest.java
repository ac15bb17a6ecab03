package dev.heirloom.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ConsistencyLevel;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Faults that outlast every background timer, on servers that must fold and flush meanwhile. They
 * run side by side, since they mostly wait.
 */
class OutageTest {
  private static final Duration LONGER_THAN_THE_TIMERS = Duration.ofSeconds(13);
  private static final int VALUE_BYTES = 500_000;

  /**
   * These are more than RocksDB's write buffers hold, and more than fit the small disk unflushed.
   */
  private static final int ROWS_THAT_NEED_FLUSHES = 330;

  @TempDir private Path scratch;

  /** Something to do to a running server. */
  private interface Step {
    void take(ServerProcess server) throws Exception;
  }

  @TestFactory
  List<DynamicTest> faults() {
    return List.of(
        begin("writes resume after a full disk", this::fullDisk),
        begin("writes resume after a lack of descriptors", this::noDescriptors),
        begin("idle connections leave the store its descriptors", this::idleConnections),
        begin("a damaged table file stops no writes", this::damagedTableFile),
        begin("a clock that is a year ahead leaves no trace", this::clockAhead));
  }

  /** Starts a scenario at once, and returns a test that waits for its outcome. */
  private static DynamicTest begin(String name, Executable scenario) {
    CompletableFuture<Optional<Throwable>> failure =
        CompletableFuture.supplyAsync(
            () -> Optional.ofNullable(catchThrowable(scenario::execute)),
            task -> new Thread(task, name).start());
    return DynamicTest.dynamicTest(
        name,
        () -> {
          if (failure.get().isPresent()) {
            throw failure.get().get();
          }
        });
  }

  private void fullDisk() throws Exception {
    Path disk = Files.createDirectory(scratch.resolve("disk"));
    outlast(
        ServerProcess.with().data(disk.resolve("data")).under(Mounts.smallDiskAt(disk)),
        server -> fillButForAPage(ballastOf(server, disk)),
        server -> Files.delete(ballastOf(server, disk)));
  }

  private void noDescriptors() throws Exception {
    assumePrlimit();
    outlast(
        ServerProcess.with()
            .data(scratch.resolve("descriptors"))
            .variable("_JAVA_OPTIONS", "-Djava.class.path=" + classPathWithAJar()),
        server -> limitDescriptors(server, 3),
        server -> limitDescriptors(server, 1_024));
  }

  private void idleConnections() throws Exception {
    assumePrlimit();
    List<Wire> idle = new ArrayList<>();
    try (ServerProcess server =
            ServerProcess.with()
                .data(scratch.resolve("idle"))
                .under(List.of("prlimit", "--nofile=1024"))
                .launch();
        HeirloomClient client = server.connect()) {
      Calls.createKeyspace(client);
      while (idle.size() < 1_100) {
        idle.add(new Wire(server.port()));
      }
      assertThat(idle.get(idle.size() - 1).isClosedByServer()).isTrue();

      keepWriting(client);

      assertThat(server.log()).contains("ulimit -n").doesNotContain("ERROR");
    } finally {
      for (Wire wire : idle) {
        wire.close();
      }
    }
  }

  private void damagedTableFile() throws Exception {
    Path data = scratch.resolve("damaged");
    try (Heirloom server = Heirloom.builder().directory(data).start();
        HeirloomClient client = Calls.connect(server)) {
      Calls.createKeyspace(client);
      Calls.put(client, "victim", "cell", Calls.noise(VALUE_BYTES, 0));
    }
    flipABitInTheLargestFile(data.resolve("rocksdb"));

    try (ServerProcess server = ServerProcess.launch(data);
        HeirloomClient client = server.connect(Calls.KEYSPACE)) {
      // Freeing this much has the table compacted, which meets the damage.
      writeDoomedRow(client);
      deleteDoomedRow(client);
      ServerProcess.awaitThat(() -> server.log().contains("A table file is damaged"));

      keepWriting(client);

      assertThatThrownBy(() -> Calls.get(client, "victim", "cell")).hasMessageContaining(".sst");
    }
  }

  private void clockAhead() throws Exception {
    AtomicReference<Duration> error = new AtomicReference<>(Duration.ZERO);
    try (Heirloom server =
            Heirloom.builder()
                .directory(scratch.resolve("clock"))
                .clock(() -> Instant.now().plus(error.get()))
                .start();
        HeirloomClient client = Calls.connect(server)) {
      Calls.createKeyspace(client);
      Column lasting = Calls.column("cell", new byte[] {1}, 1).setTtl(90 * 86_400);
      client.run(
          thrift ->
              thrift.insert(
                  Calls.bytes("row"),
                  new ColumnParent(Calls.FAMILY),
                  lasting,
                  ConsistencyLevel.ONE));

      error.set(Duration.ofDays(365));
      // The first round of the timers sees the jump, and the second could act on it.
      Thread.sleep(LONGER_THAN_THE_TIMERS.plusSeconds(10).toMillis());
      assertThat(Calls.row(client, Calls.FAMILY, "row")).isEmpty();
      error.set(Duration.ZERO);

      assertThat(Calls.get(client, "row", "cell")).containsExactly(1);
    }
  }

  /** Has a flush fall due during a fault, and expects writes to resume once that has ended. */
  private static void outlast(ServerProcess.Builder builder, Step begin, Step end)
      throws Exception {
    List<Integer> acknowledged = new ArrayList<>();
    try (ServerProcess server = builder.launch();
        HeirloomClient client = server.connect()) {
      Calls.createKeyspace(client);
      write(client, acknowledged, 10);
      assertHolds(client, acknowledged);
      writeDoomedRow(client);

      begin.take(server);
      deleteDoomedRow(client);
      long ends = System.nanoTime() + LONGER_THAN_THE_TIMERS.toNanos();
      while (System.nanoTime() - ends < 0) {
        catchThrowable(() -> write(client, acknowledged, acknowledged.size() < 90 ? 10 : 0));
        assertHolds(client, acknowledged.subList(acknowledged.size() - 1, acknowledged.size()));
        Thread.sleep(300);
      }
      ServerProcess.awaitThat(() -> server.log().contains("failed, and will be tried again"));
      end.take(server);

      int goal = acknowledged.size() + ROWS_THAT_NEED_FLUSHES;
      await()
          .atMost(ServerProcess.PATIENCE)
          .pollInSameThread()
          .ignoreException(HeirloomException.class)
          .untilAsserted(() -> write(client, acknowledged, goal - acknowledged.size()));
      assertHolds(client, acknowledged);
    }
  }

  /** Writes for longer than the timers take. Not one write may fail. */
  private static void keepWriting(HeirloomClient client) throws InterruptedException {
    List<Integer> acknowledged = new ArrayList<>();
    long ends = System.nanoTime() + LONGER_THAN_THE_TIMERS.toNanos();
    while (acknowledged.size() < ROWS_THAT_NEED_FLUSHES || System.nanoTime() - ends < 0) {
      write(client, acknowledged, 10);
      Thread.sleep(300);
    }
    assertHolds(client, acknowledged);
  }

  private static void writeDoomedRow(HeirloomClient client) throws InterruptedException {
    for (int cell = 0; cell < 600; cell++) {
      Calls.put(client, "doomed", "cell" + cell, new byte[17_000]);
    }
    // A pause in the writes has them folded.
    Thread.sleep(2_500);
  }

  /** So many deleted keys are flushed as soon as they are folded. */
  private static void deleteDoomedRow(HeirloomClient client) {
    long timestamp = client.nextTimestamp();
    client.run(
        thrift ->
            thrift.remove(
                Calls.bytes("doomed"),
                new ColumnPath(Calls.FAMILY),
                timestamp,
                ConsistencyLevel.ONE));
  }

  private static void flipABitInTheLargestFile(Path directory) throws IOException {
    File largest =
        Collections.max(
            List.of(directory.toFile().listFiles()), Comparator.comparing(File::length));
    byte[] bytes = Files.readAllBytes(largest.toPath());
    bytes[bytes.length / 2] ^= 1;
    Files.write(largest.toPath(), bytes);
  }

  private static void assumePrlimit() {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/prlimit")), "needs Linux's prlimit");
  }

  /** The page has room for a small write, but not for a flush. */
  private static void fillButForAPage(Path file) throws IOException {
    assertThatThrownBy(() -> Files.write(file, new byte[161 * Calls.MEBIBYTE]))
        .isInstanceOf(IOException.class);
    try (RandomAccessFile ballast = new RandomAccessFile(file.toFile(), "rw")) {
      ballast.setLength(ballast.length() - 4_096);
    }
  }

  /** The values shrink in table files, so the small disk holds them only if flushes go on. */
  private static void write(HeirloomClient client, List<Integer> acknowledged, int count) {
    for (int i = 0; i < count; i++) {
      int row = acknowledged.size();
      Calls.put(client, "row" + row, "cell", valueOf(row));
      acknowledged.add(row);
    }
  }

  private static void assertHolds(HeirloomClient client, List<Integer> rows) {
    for (int row : rows) {
      assertThat(Arrays.equals(Calls.get(client, "row" + row, "cell"), valueOf(row)))
          .as("row %d", row)
          .isTrue();
    }
  }

  private static byte[] valueOf(int row) {
    return Arrays.copyOf(Calls.noise(1_000, row), VALUE_BYTES);
  }

  private static Path ballastOf(ServerProcess server, Path disk) {
    return Path.of("/proc/" + server.pid() + "/root" + disk, "ballast");
  }

  /** A real server runs from a jar, and so needs no descriptor to load a class. */
  private String classPathWithAJar() throws URISyntaxException {
    Path classes =
        Path.of(Heirloom.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String jar = scratch.resolve("heirloom.jar").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "-c0f", jar, "-C", classes.toString(), ".");
    return jar + File.pathSeparator + System.getProperty("java.class.path");
  }

  private static void limitDescriptors(ServerProcess server, int most) throws Exception {
    Process prlimit =
        new ProcessBuilder("prlimit", "--pid=" + server.pid(), "--nofile=" + most + ":")
            .inheritIO()
            .start();
    assertThat(prlimit.waitFor()).isZero();
  }
}
