package dev.heirloom.cli;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksStore;
import dev.heirloom.shell.Scripts;
import dev.heirloom.shell.console.ShellException;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/** Learns what a script defines by running it on a server that lives only for that. */
final class ScriptedSchema {
  private ScriptedSchema() {}

  static Schema read(Path script) throws IOException {
    String name = script.toString().toLowerCase(Locale.ROOT);
    if (!name.endsWith(".cli") && !name.endsWith(".cql")) {
      throw new CommandFailure("the name of " + script + " must end in .cli or .cql");
    }
    Path directory = Files.createTempDirectory("heirloom-schema");
    try {
      run(script, name.endsWith(".cli"), directory);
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

  private static void run(Path script, boolean isCli, Path directory) throws IOException {
    try (Reader text = Files.newBufferedReader(script);
        Heirloom server = Heirloom.builder().directory(directory).start();
        HeirloomClient client = HeirloomClient.connect(server.host(), server.port())) {
      if (isCli) {
        Scripts.runCli(client, text, Writer.nullWriter());
      } else {
        Scripts.runCql(client, text, Writer.nullWriter());
      }
    } catch (ShellException e) {
      throw new CommandFailure(script + ": " + e.getMessage());
    } catch (CharacterCodingException e) {
      throw new CommandFailure(script + " is not in UTF-8");
    }
  }
}
