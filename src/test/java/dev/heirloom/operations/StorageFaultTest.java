package dev.heirloom.operations;

import static dev.heirloom.operations.Calls.KEYSPACE;
import static dev.heirloom.operations.Calls.MEBIBYTE;
import static dev.heirloom.operations.Calls.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.rocks.DirectoryImage;
import dev.heirloom.testing.ServerProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageFaultTest {
  private static final int VALUE_BYTES = 10_000;
  private static final int ROWS = 200;

  @TempDir private Path scratch;

  @Test
  void aFullDiskFailsWritesKeepsReadsAndRecovers() throws Exception {
    Path disk = Files.createDirectory(scratch.resolve("disk"));
    List<String> onSmallDisk = Mounts.smallDiskAt(disk);
    Path data = disk.resolve("data");
    List<Integer> acknowledged = new ArrayList<>();
    try (ServerProcess server =
            ServerProcess.with("--metrics-port=0").data(data).under(onSmallDisk).launch();
        HeirloomClient client = server.connect()) {
      Path serversDisk = Path.of("/proc/" + server.pid() + "/root" + disk);
      Calls.createKeyspace(client);
      write(client, acknowledged);
      fill(serversDisk.resolve("ballast"));

      assertThatThrownBy(() -> writeRows(client, acknowledged))
          .hasMessageContaining("No space left");
      assertHolds(client, acknowledged);
      assertThat(Http.get(server.metricsUrl() + "/health").status()).isEqualTo(503);

      Files.delete(serversDisk.resolve("ballast"));
      await()
          .atMost(ServerProcess.PATIENCE)
          .pollInSameThread()
          .ignoreException(HeirloomException.class)
          .untilAsserted(() -> write(client, acknowledged));
      assertHolds(client, acknowledged);
      assertThat(Http.get(server.metricsUrl() + "/health").status()).isEqualTo(200);
      DirectoryImage.of(serversDisk.resolve("data")).writeTo(scratch.resolve("copy"));
    }
    // The files as a crash would leave them: the failed write must not have broken the log.
    try (Heirloom server = Heirloom.builder().directory(scratch.resolve("copy")).start();
        HeirloomClient client = Calls.connect(server)) {
      client.use(KEYSPACE);
      assertHolds(client, acknowledged);
    }
  }

  @Test
  void aDamagedTableFileIsNamedAndNeverServed() throws IOException {
    Path data = filledDirectory();
    assertThat(Outcome.of("compact", data).status()).isZero();
    Path file = damageLargest(data, ".sst");

    Outcome check = Outcome.of("check", data);
    assertThat(check.status()).isOne();
    assertThat(check.text()).contains(file.toString(), "heirloom salvage");
    assertBackupFails(data, file);

    try (Heirloom server = Heirloom.builder().directory(data).start();
        HeirloomClient client = Calls.connect(server)) {
      client.use(KEYSPACE);
      assertBackupFails(data, file);
      List<Throwable> failures = new ArrayList<>();
      for (int row = 0; row < ROWS; row++) {
        List<Integer> one = List.of(row);
        Stream.ofNullable(catchThrowable(() -> assertHolds(client, one))).forEach(failures::add);
      }
      assertThat(failures)
          .hasSizeBetween(1, ROWS / 10)
          .allSatisfy(e -> assertThat(e).hasMessageContaining(file.getFileName().toString()));
    }
  }

  @Test
  void aDamagedWriteLogStopsTheStartRatherThanLoseWhatFollows() throws IOException {
    Path data = scratch.resolve("data");
    try (ServerProcess server = ServerProcess.launch(data);
        HeirloomClient client = server.connect()) {
      Calls.createKeyspace(client);
      writeRows(client, new ArrayList<>());
    }
    Path file = damageLargest(data, ".log");

    assertThatThrownBy(() -> Heirloom.builder().directory(data).start().close())
        .hasMessageContainingAll(file.toString(), "restore a backup");
  }

  private void assertBackupFails(Path data, Path damagedFile) {
    Outcome backup = Outcome.of("backup", data, scratch.resolve("copy"));
    assertThat(backup.status()).isOne();
    assertThat(backup.text()).contains(damagedFile.toString());
    assertThat(scratch.resolve("copy")).doesNotExist();
  }

  private Path filledDirectory() {
    Path data = scratch.resolve("data");
    try (Heirloom server = Heirloom.builder().directory(data).start();
        HeirloomClient client = Calls.connect(server)) {
      Calls.createKeyspace(client);
      writeRows(client, new ArrayList<>());
    }
    return data;
  }

  private static void writeRows(HeirloomClient client, List<Integer> acknowledged) {
    for (int i = 0; i < ROWS; i++) {
      write(client, acknowledged);
    }
  }

  private static void write(HeirloomClient client, List<Integer> acknowledged) {
    int row = acknowledged.size();
    Calls.put(client, "row" + row, "cell", noise(VALUE_BYTES, row));
    acknowledged.add(row);
  }

  private static void assertHolds(HeirloomClient client, List<Integer> rows) {
    for (int row : rows) {
      assertThat(Calls.get(client, "row" + row, "cell")).isEqualTo(noise(VALUE_BYTES, row));
    }
  }

  private static Path damageLargest(Path data, String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(data)) {
      Path largest =
          files
              .filter(file -> file.toString().endsWith(suffix))
              .max(Comparator.comparing(file -> file.toFile().length()))
              .orElseThrow();
      try (RandomAccessFile file = new RandomAccessFile(largest.toFile(), "rw")) {
        file.seek(file.length() / 2);
        file.writeLong(0x0123456789abcdefL);
      }
      return largest;
    }
  }

  private static void fill(Path file) {
    assertThatThrownBy(
            () -> {
              try (OutputStream output = Files.newOutputStream(file)) {
                byte[] block = new byte[MEBIBYTE];
                for (int i = 0; i <= 160; i++) {
                  output.write(block);
                }
              }
            })
        .isInstanceOf(IOException.class);
  }
}
