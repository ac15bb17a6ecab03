package dev.heirloom.forked;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.Finished;
import dev.heirloom.testing.Project;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thriftapi.ThriftClient;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;
import org.slf4j.Logger;

/** A parent JVM that has only what the library's users have, and its child. */
class ForkedIT {
  private static final Path LIBRARY =
      Project.ROOT.resolve("target/heirloom-" + System.getProperty("heirloom.version") + ".jar");
  private static final int JAVA_8 = 52;

  @TempDir Path directory;

  /** Starts a server from a script, uses all of its controls, and waits to be killed. */
  public static final class Parent {
    public static void main(String[] scripts) throws InterruptedException {
      ForkedHeirloom server = ForkedHeirloom.builder().script(Path.of(scripts[0])).start();
      server.advanceClock(Duration.ofMillis(1500));
      server.reset();
      System.out.println(server.port());
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  @Test
  void theChildEndsWithAKilledParentThatLoadedOnlyJava8Classes() throws Exception {
    Process parent = parent("create keyspace Shop;").start();
    try {
      int port = Integer.parseInt(parent.inputReader().readLine());
      try (ThriftClient client = ThriftClient.connect("127.0.0.1", port)) {
        assertThat(client.describe_keyspace("Shop").name).isEqualTo("Shop");
      }
      ProcessHandle child = parent.children().findAny().orElseThrow();
      parent.destroyForcibly();
      // An orphan that nobody reaps still counts as alive, but it has no command any more.
      ServerProcess.awaitThat(() -> child.info().command().isEmpty());
    } finally {
      parent.destroyForcibly();
    }

    assertThat(directory.resolve("tmp")).isEmptyDirectory();
    assertThat(versionsOfLoadedClasses()).isNotEmpty().containsOnly(JAVA_8);
  }

  @Test
  void aScriptThatFailsIsNamedWithItsLine() throws Exception {
    assertThat(Finished.run(parent("use Absent;")).err())
        .contains("Heirloom did not start: Cannot set Heirloom up from", "schema.cli", "Absent");
    assertThat(directory.resolve("tmp")).isEmptyDirectory();
  }

  private ProcessBuilder parent(String script) throws Exception {
    List<String> classPath = new ArrayList<>(List.of(LIBRARY.toString()));
    for (Class<?> type : List.of(RocksDB.class, Logger.class, Parent.class)) {
      classPath.add(
          Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    return new ProcessBuilder(
        Project.JAVA,
        "-Xlog:class+load:file=" + directory.resolve("loaded") + ":none",
        "-Djava.io.tmpdir=" + Files.createDirectory(directory.resolve("tmp")),
        "-cp",
        String.join(File.pathSeparator, classPath),
        Parent.class.getName(),
        Files.writeString(directory.resolve("schema.cli"), script).toString());
  }

  private List<Integer> versionsOfLoadedClasses() throws IOException {
    List<Integer> versions = new ArrayList<>();
    try (JarFile library = new JarFile(LIBRARY.toFile())) {
      for (String line : Files.readAllLines(directory.resolve("loaded"))) {
        if (line.endsWith(LIBRARY.getFileName().toString())) {
          String entry = line.split(" ")[0].replace('.', '/') + ".class";
          versions.add(
              (int)
                  new DataInputStream(library.getInputStream(library.getEntry(entry))).readLong());
        }
      }
    }
    return versions;
  }
}
