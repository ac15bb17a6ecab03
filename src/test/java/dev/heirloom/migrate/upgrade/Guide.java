package dev.heirloom.migrate.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.cli.Main;
import dev.heirloom.testing.Project;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands of docs/migration.md, taken one after another. */
final class Guide {
  private final Queue<String> lines;
  private final Map<String, Object> replacements = new LinkedHashMap<>();

  Guide() throws IOException {
    lines =
        Pattern.compile("(?s)```(?:sh|sql)\n(.*?)```")
            .matcher(page())
            .results()
            .flatMap(block -> block.group(1).lines())
            .collect(Collectors.toCollection(ArrayDeque::new));
  }

  static String page() throws IOException {
    return Files.readString(Project.ROOT.resolve("docs/migration.md"));
  }

  /** From now on, an example address or file of the page stands for the test's own. */
  void replace(String example, Object actual) {
    replacements.put(example, actual);
  }

  /** The next line, which must start as the test expects. */
  String next(String start) {
    String line = lines.remove();
    assertThat(line).startsWith(start);
    for (Map.Entry<String, Object> replacement : replacements.entrySet()) {
      line = line.replace(replacement.getKey(), replacement.getValue().toString());
    }
    return line;
  }

  /** The options of the next line, which must be this command of Heirloom's. */
  String[] optionsOf(String command) {
    String start = "cli/heirloom " + command + " ";
    return next(start).substring(start.length()).split(" ");
  }

  /** Runs the next line in this JVM, and returns what it printed. */
  String run(String command, int expectedStatus) {
    return run(
        expectedStatus,
        Stream.concat(Stream.of(command), Stream.of(optionsOf(command))).toArray(String[]::new));
  }

  static String run(int expectedStatus, String... arguments) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    int status = Main.commandLine().setOut(writer).setErr(writer).execute(arguments);
    assertThat(status).as(output.toString()).isEqualTo(expectedStatus);
    return output.toString();
  }

  List<String> remaining() {
    return List.copyOf(lines);
  }
}
