package dev.heirloom.migrate.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.cli.Main;
import dev.heirloom.client.ConnectionSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code heirloom copy} in this JVM, on the keyspace that the source's settings name. */
final class Copier {
  private final List<String> arguments = new ArrayList<>();

  Copier(ConnectionSettings from, ConnectionSettings to, String... options) {
    arguments.addAll(
        List.of("copy", "--from", from.address(), "--to", to.address(), "-k", from.keyspace()));
    arguments.addAll(List.of(options));
  }

  /** Returns what it printed, or throws that if the status is not 0. */
  String run(String... options) {
    StringWriter printed = new StringWriter();
    if (execute(printed, options) != 0) {
      throw new IllegalStateException(printed.toString());
    }
    return printed.toString();
  }

  List<String> differences() {
    StringWriter printed = new StringWriter();
    int status = execute(printed, "--verify");
    List<String> differences =
        printed
            .toString()
            .lines()
            .filter(line -> line.startsWith("  "))
            .map(String::strip)
            .toList();
    assertThat(printed.toString()).contains("Compared");
    assertThat(status).as("%s", printed).isEqualTo(differences.isEmpty() ? 0 : 1);
    return differences;
  }

  private int execute(StringWriter printed, String... options) {
    List<String> words = new ArrayList<>(arguments);
    words.addAll(List.of(options));
    PrintWriter out = new PrintWriter(printed, true);
    try {
      Path scratch = Files.createTempFile("heirloom-copy", ".state");
      if (words.stream().noneMatch(word -> word.startsWith("--state"))) {
        words.add("--state=" + scratch);
      }
      int status = Main.commandLine().setOut(out).setErr(out).execute(words.toArray(String[]::new));
      Files.deleteIfExists(scratch);
      return status;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
