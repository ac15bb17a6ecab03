package dev.heirloom.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.cli.Main;
import dev.heirloom.testing.Finished;
import dev.heirloom.testing.Ports;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** What docs/commands.md promises of every command. */
class CommandsTest {
  private static final Pattern EXAMPLE = Pattern.compile("[ (]heirloom ([^)\n]+)");

  @TempDir Path directory;

  static Stream<String> commands() {
    return withSubcommands(Main.commandLine()).map(each -> each.getCommandSpec().qualifiedName());
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpShowsAnExampleThatParses(String command) {
    Finished help = heirloom((command + " --help").replaceFirst("heirloom ", "").split(" "));
    assertThat(help.status()).isZero();
    assertThat(help.out()).containsSubsequence("Usage: " + command, "Example", command);
    String examples = help.out().substring(help.out().indexOf("Example")).replace("\\\n", "");
    assertThat(EXAMPLE.matcher(examples).results())
        .isNotEmpty()
        .allSatisfy(example -> Main.commandLine().parseArgs(example.group(1).split(" +")));
  }

  @Test
  void theManualListsEveryCommand() throws IOException {
    assertThat(
            Files.readAllLines(Path.of("docs/commands.md")).stream()
                .filter(line -> line.matches("\\| `[a-z-]+` \\|.*"))
                .map(line -> line.split("`")[1]))
        .containsExactlyInAnyOrderElementsOf(Main.commandLine().getSubcommands().keySet());
  }

  @Test
  void bashCompletesCommandsAndOptions() throws Exception {
    assertThat(complete("ser")).isEqualTo("serve");
    assertThat(complete("serve --part")).isEqualTo("--partitioner");
  }

  @Test
  void aUsageErrorExitsWithTwo() {
    assertThat(heirloom("serve", "--no-such-option").status()).isEqualTo(2);
    assertThat(heirloom("no-such-command").status()).isEqualTo(2);
  }

  @Test
  void aPortInUseIsOneLine() {
    try (Heirloom other = Heirloom.builder().start()) {
      String port = Integer.toString(other.port());
      assertOneLine(heirloom("serve", "--data", directory.toString(), "--port", port), port);
    }
  }

  @Test
  void aMissingServerIsOneLine() {
    String port = Integer.toString(Ports.free());
    assertOneLine(heirloom("shell", "-p", port, "-f", "cli/tutorial.cli"), port);
  }

  private static void assertOneLine(Finished failure, String naming) {
    assertThat(failure.status()).isEqualTo(1);
    assertThat(failure.err()).hasLineCount(1).contains(naming);
  }

  private String complete(String words) throws Exception {
    Path script = Files.writeString(directory.resolve("completion"), heirloom("completion").out());
    String session =
        """
        source "$0"
        COMP_LINE="heirloom $1" COMP_WORDS=(heirloom $1)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_heirloom
        echo "${COMPREPLY[@]}"
        """;
    return Finished.run(new ProcessBuilder("bash", "-c", session, script.toString(), words))
        .out()
        .strip();
  }

  private static Finished heirloom(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    CommandLine line = Main.commandLine().setOut(new PrintWriter(out)).setErr(new PrintWriter(err));
    return new Finished(line.execute(arguments), out.toString(), err.toString());
  }

  private static Stream<CommandLine> withSubcommands(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(CommandsTest::withSubcommands));
  }
}
