package dev.heirloom.cli;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.Directories;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksStore;
import dev.heirloom.syntax.Texts;
import dev.heirloom.testkit.SetUpFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Learns what a script defines by running it on a server that lives only for that. */
final class ScriptedSchema {
  /** What cassandra-cli prints around the answer to {@code show schema}. */
  private static final Pattern REMARK =
      Pattern.compile("(?m)^\\uFEFF?(Connected to: |WARNING: CQL3 tables |See https://).*");

  /** A keyspace's name, and all the statements up to the next keyspace. */
  private static final Pattern KEYSPACE =
      Pattern.compile("(?ims)^create keyspace (\\w+).*?(?=^create keyspace |\\z)");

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
      Directories.delete(directory);
    }
  }

  private static Consumer<HeirloomClient> statementsOf(Path script) {
    Callable<InputStream> content =
        () ->
            new ByteArrayInputStream(
                ownersPart(Files.readString(script)).getBytes(StandardCharsets.UTF_8));
    try {
      return new SetUpFile(script.toString(), content).asScript();
    } catch (IllegalArgumentException wrongName) {
      throw new CommandFailure(Texts.describe(wrongName));
    }
  }

  /**
   * A saved dump also has the shell's remarks and Cassandra's own keyspaces. Their lines are left
   * blank, so that an error still names the right line.
   */
  private static String ownersPart(String dump) {
    return KEYSPACE
        .matcher(REMARK.matcher(dump).replaceAll(""))
        .replaceAll(
            keyspace ->
                Schema.isCassandrasOwn(keyspace.group(1))
                    ? keyspace.group().replaceAll("[^\r\n]", "")
                    : "$0");
  }

  private static void run(Consumer<HeirloomClient> statements, Path directory) {
    try (Heirloom server = Heirloom.builder().directory(directory).start();
        HeirloomClient client = HeirloomClient.connect(server.host(), server.port())) {
      statements.accept(client);
    }
  }
}
