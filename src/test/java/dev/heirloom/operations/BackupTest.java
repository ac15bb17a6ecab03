package dev.heirloom.operations;

import static dev.heirloom.operations.Calls.FAMILY;
import static dev.heirloom.operations.Calls.KEYSPACE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
  @TempDir private Path scratch;

  @Test
  void aServerStartsFromACopyMadeDuringWritesOrAfterAKill() throws Exception {
    Path data = scratch.resolve("too deep for the name of a socket ".repeat(4)).resolve("data");
    Path live = scratch.resolve("live");
    Path stopped = scratch.resolve("stopped");
    Workload batches;
    int beforeCopy;
    try (ServerProcess server = ServerProcess.launch(data, "--sync", "periodic");
        HeirloomClient client = server.connect()) {
      batches = Workloads.create(client).get(0);
      CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> batches.run(client));
      ServerProcess.awaitThat(() -> batches.acknowledged() > 100 || writing.isDone());
      beforeCopy = batches.acknowledged();

      assertThat(Outcome.of("backup", data, live).status()).isZero();
      assertThat(Outcome.of("backup", data, live).text()).contains(live + " is not empty");
      assertThat(Outcome.of("check", data).text()).contains("is in use");
      server.kill();
      writing.get();
    }
    assertThat(Outcome.of("backup", data, stopped).status()).isZero();

    assertThat(Outcome.of("check", live).text()).contains("is sound");
    try (Heirloom server = Heirloom.builder().directory(live).start();
        HeirloomClient client = Calls.connect(server)) {
      client.use(KEYSPACE);
      int copied = Calls.row(client, FAMILY, "first-all").size();
      assertThat(copied).isGreaterThanOrEqualTo(beforeCopy);
      assertThat(batches.observe(client)).isEqualTo(batches.expectedAfter(copied));
    }
    try (Heirloom server = Heirloom.builder().directory(stopped).start();
        HeirloomClient client = Calls.connect(server)) {
      client.use(KEYSPACE);
      batches.verifyAfterKill(client);
    }
    for (Path directory : List.of(data, live, stopped)) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)))
          .isEqualTo("rwx------");
    }
  }

  @Test
  void aDirectoryThatIsNotOursIsRefusedAndLeftAlone() throws IOException {
    Path copy = scratch.resolve("copy");

    for (Outcome outcome :
        List.of(Outcome.of("backup", scratch, copy), Outcome.of("check", scratch))) {
      assertThat(outcome.status()).isOne();
      assertThat(outcome.text()).hasLineCount(1).contains("is not a Heirloom data directory");
    }
    assertThat(scratch).isEmptyDirectory();
  }
}
