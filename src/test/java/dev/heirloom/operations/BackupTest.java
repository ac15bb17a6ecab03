package dev.heirloom.operations;

import static dev.heirloom.operations.Calls.FAMILY;
import static dev.heirloom.operations.Calls.KEYSPACE;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.rocks.DirectoryImage;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.CfDef;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
  private static final byte[] VALUE = Calls.noise(200_000, 1);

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
  void aServerThatSeesAnotherDiskAtTheTargetIsBackedUpAndSaysWhen() throws Exception {
    Path data = scratch.resolve("data");
    Path backups = Files.createDirectory(scratch.resolve("backups"));
    try (ServerProcess server =
            ServerProcess.with("--metrics-port=0", "--partitioner=random")
                .data(data)
                .under(Mounts.smallDiskAt(backups))
                .launch();
        HeirloomClient client = server.connect()) {
      Calls.createKeyspace(client);
      Calls.put(client, "row", "cell", VALUE);
      String metrics = server.metricsUrl() + "/metrics";
      assertThat(server.log()).contains("There was no data in " + data);
      assertThat(Http.get(metrics).body()).contains("heirloom_backup_age_seconds +Inf");

      succeeds("backup", data, backups.resolve("copy"));

      assertThat(Http.get(metrics).body())
          .containsPattern("heirloom_backup_age_seconds \\d\\d?\\.");
      ServerProcess.awaitThat(() -> data.resolve("checkpoint").toFile().list().length == 0);
    }
    try (ServerProcess server = ServerProcess.launch(backups.resolve("copy"));
        HeirloomClient client = server.connect(KEYSPACE)) {
      assertThat(Calls.get(client, "row", "cell")).isEqualTo(VALUE);
      assertThat(server.log()).doesNotContain("new, empty store");
    }
  }

  @Test
  void checkAndBackupWorkOnAReadOnlyMount() throws Exception {
    Path data = scratch.resolve("data");
    Path copy = scratch.resolve("copy");
    addRow(data, "row");

    for (List<Object> words :
        List.<List<Object>>of(List.of("check", data), List.of("backup", data, copy))) {
      ProcessBuilder command = new ProcessBuilder(new ArrayList<>(Mounts.readOnly(data)));
      command.command().addAll(ServerProcess.heirloom());
      words.forEach(word -> command.command().add(word.toString()));
      Process process = command.redirectErrorStream(true).start();
      String output = Calls.text(process.getInputStream().readAllBytes());
      assertThat(process.waitFor()).as(output).isZero();
    }
    assertThat(succeeds("check", copy)).contains("rows: 1,");
  }

  @Test
  void generationsShareTheirFilesArePrunedAndAreOnlyReadByARestore() throws IOException {
    Path data = scratch.resolve("data");
    Path nightly = scratch.resolve("nightly");
    addRow(data, "first");
    succeeds("compact", data);
    assertThat(copiedBytes(succeeds("backup", data, nightly, "--keep=2")))
        .isGreaterThan(VALUE.length);
    assertThat(copiedBytes(succeeds("backup", data, nightly))).isZero();
    addRow(data, "second");
    String third = succeeds("backup", data, nightly, "--keep=2");
    assertThat(third).contains("generation 3", "deleted: 1");
    assertThat(copiedBytes(third)).isBetween(VALUE.length, VALUE.length * 3 / 2);
    DirectoryImage before = DirectoryImage.of(nightly);

    assertThat(succeeds("restore", nightly, "--list")).hasLineCount(3);
    succeeds("restore", nightly, scratch.resolve("older"), "--generation=2");
    succeeds("restore", nightly, scratch.resolve("newest"));
    assertThat(succeeds("check", scratch.resolve("older"))).contains("rows: 1,");
    assertThat(succeeds("check", scratch.resolve("newest"))).contains("rows: 2,");
    assertThat(fails("restore", nightly, scratch.resolve("gone"), "--generation=1"))
        .contains("has no generation 1, but has [2, 3]");
    assertThat(fails("restore", nightly, data)).contains("is not empty");
    assertThat(fails("serve", "--port=0", "--data", nightly)).contains("heirloom restore");
    assertThat(DirectoryImage.of(nightly)).isEqualTo(before);

    succeeds("compact", scratch.resolve("newest"));
    succeeds("backup", scratch.resolve("newest"), nightly, "--keep=1");
    assertThat(
            Stream.of(nightly.resolve("files").toFile().listFiles()).mapToLong(File::length).sum())
        .isBetween(2L * VALUE.length, VALUE.length * 5L / 2);
  }

  @Test
  void aRottedGenerationIsNamedAndTheNextBackupMendsIt() throws IOException {
    Path data = scratch.resolve("data");
    Path nightly = scratch.resolve("nightly");
    Path restored = scratch.resolve("restored");
    addRow(data, "row");
    succeeds("backup", data, nightly, "--keep=5");
    File largest =
        Collections.max(
            List.of(nightly.resolve("files").toFile().listFiles()), comparing(File::length));
    Files.write(largest.toPath(), new byte[1], StandardOpenOption.APPEND);

    assertThat(fails("check", nightly)).contains("Generation 1: " + largest + " is damaged");
    assertThat(fails("restore", nightly, restored)).contains(largest + " is damaged");
    assertThat(restored).isEmptyDirectory();

    succeeds("backup", data, nightly);
    assertThat(succeeds("check", nightly)).contains("is sound. Generations: 2");

    Files.writeString(nightly.resolve("generations/2"), " ", StandardOpenOption.APPEND);
    assertThat(fails("restore", nightly, restored)).contains("generations/2 is damaged");
    assertThat(succeeds("restore", nightly, "--list")).containsPattern("2 +damaged");
    succeeds("restore", nightly, restored, "--generation=1");
  }

  @Test
  void aStoreThatBeganAnewCannotPushOutTheBackupsOfTheOld() {
    Path nightly = scratch.resolve("nightly");
    addRow(scratch.resolve("old"), "row");
    addRow(scratch.resolve("new"), "row");
    succeeds("backup", scratch.resolve("old"), nightly, "--keep=1");

    assertThat(fails("backup", scratch.resolve("new"), nightly, "--keep=1"))
        .contains("holds the backups of another store");
  }

  @Test
  void aServerKeepsWhatIsTruncatedButTheLibraryDoesNot() throws Exception {
    Path data = scratch.resolve("data");
    addRow(data, "row");
    try (ServerProcess server = ServerProcess.launch(data);
        HeirloomClient client = server.connect(KEYSPACE)) {
      client.run(thrift -> thrift.truncate(FAMILY));
      client.run(thrift -> thrift.system_add_column_family(new CfDef(KEYSPACE, "Spare")));
      client.run(thrift -> thrift.system_drop_column_family("Spare"));
      assertThat(server.log())
          .contains(
              "Shop.Items was truncated by a client at 127.0.0.1",
              "Shop.Spare was dropped by a client at 127.0.0.1");
    }
    DirectoryImage killed = DirectoryImage.of(data);
    assertThat(succeeds("kept", "list", data)).containsPattern("truncated .* Shop.Items");
    assertThat(DirectoryImage.of(data)).isEqualTo(killed);

    succeeds("kept", "restore", data, "Shop.Items");

    try (Heirloom server = Heirloom.builder().directory(data).start();
        HeirloomClient client = Calls.connect(server)) {
      client.use(KEYSPACE);
      assertThat(Calls.row(client, FAMILY, "row")).hasSize(1);
      client.run(thrift -> thrift.truncate(FAMILY));
      assertThat(fails("kept", "restore", data, "Shop.Items")).contains("Nothing is kept");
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

  private static void addRow(Path data, String key) {
    boolean isNew = !Files.exists(data);
    try (Heirloom server = Heirloom.builder().directory(data).start();
        HeirloomClient client = Calls.connect(server)) {
      if (isNew) {
        Calls.createKeyspace(client);
      }
      client.use(KEYSPACE);
      Calls.put(client, key, "cell", Calls.noise(VALUE.length, key.hashCode()));
    }
  }

  private static int copiedBytes(String report) {
    return Integer.parseInt(report.replaceAll("(?s).*copied: (\\d+).*", "$1"));
  }

  private static String succeeds(Object... words) {
    return textOf(Outcome.of(words), 0);
  }

  private static String fails(Object... words) {
    return textOf(Outcome.of(words), 1);
  }

  private static String textOf(Outcome outcome, int status) {
    assertThat(outcome.status()).as(outcome.text()).isEqualTo(status);
    return outcome.text();
  }
}
