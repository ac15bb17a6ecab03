package dev.heirloom.cli;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksStore;
import dev.heirloom.syntax.Texts;
import dev.heirloom.testkit.SetUpFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Learns what a script defines by running it on a server that lives only for that. */
final class ScriptedSchema {
  private ScriptedSchema() {}

  static Schema read(Path script) throws IOException {
    Consumer<HeirloomClient> statements = statementsOf(script);
    Path directory = Files.createTempDirectory("heirloom-schema");
    try {
      run(statements, directory);
      try (RocksStore store =
          RocksStore.open(
              directory, RocksSettings.DEFAULTS, new Timestamps(InstantSource.system()))) {
        return store.catalog().schema();
      }
    } finally {
      try (Stream<Path> paths = Files.walk(directory)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private static Consumer<HeirloomClient> statementsOf(Path script) {
    try {
      return SetUpFile.of(script).asScript();
    } catch (IllegalArgumentException wrongName) {
      throw new CommandFailure(Texts.describe(wrongName));
    }
  }

  private static void run(Consumer<HeirloomClient> statements, Path directory) {
    try (Heirloom server = Heirloom.builder().directory(directory).start();
        HeirloomClient client = HeirloomClient.connect(server.host(), server.port())) {
      statements.accept(client);
    } catch (SetUpFile.Failure e) {
      throw new CommandFailure(Texts.describe(e));
    }
  }
}
