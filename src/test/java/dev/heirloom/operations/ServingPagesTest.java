package dev.heirloom.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.Project;
import dev.heirloom.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the pages that start a server. */
@Timeout(600)
class ServingPagesTest {
  /**
   * Stands in for the launcher. As in a reader's second terminal, a server keeps running while the
   * commands after it do, until the next server starts.
   */
  private static final String PRELUDE =
      """
      set -e -o pipefail
      heirloom=("$@")
      stop() { if [[ -n $server ]]; then kill $server; wait $server || true; fi; }
      trap stop EXIT
      cli/heirloom() {
        if [[ $1 == shell || $1 == load ]]; then set -- "$@" --port "$(sed 's/.*://' served)"; fi
        if [[ $1 != serve ]]; then "${heirloom[@]}" "$@"; return; fi
        stop
        : > served
        "${heirloom[@]}" "${@/#9180/0}" --port 0 >> served & server=$!
        until grep 'is serving' served; do kill -0 $server; sleep 0.05; done
      }
      """;

  static final String OPERATIONS = "docs/operations.md";
  private static final String COMMANDS = "(?s)```sh\n(.*?)```";

  @TempDir Path scratch;

  @Test
  void operations() throws Exception {
    assertThat(run(String.join("", find(OPERATIONS, COMMANDS)))).contains("is serving shop-data");
  }

  @Test
  void recovery() throws Exception {
    assertThat(run(String.join("", find("docs/recovery.md", COMMANDS))))
        .contains(
            "Brought back Shop.Items",
            "nightly is sound",
            "is serving restored",
            "Nothing was lost.",
            "monday is sound. Column families: 1, rows: 1,",
            "is serving monday");
  }

  /** The first block builds and tests, which other tests cover. */
  @Test
  void readme() throws Exception {
    for (String directory : List.of("cli", "data")) {
      Files.createSymbolicLink(scratch.resolve(directory), Project.ROOT.resolve(directory));
    }
    assertThat(run(find("README.md", COMMANDS).get(1)))
        .contains("US:CA:San Bernardino", "Returned 3 results");
  }

  @Test
  void theOptionsInTheTablesExist() throws IOException {
    assertThat(Outcome.of("serve", "--help").text())
        .contains(find(OPERATIONS, "(?m)^\\| `(--[a-z-]+)"));
  }

  private String run(String commands) throws Exception {
    ProcessBuilder bash = new ProcessBuilder("bash", "-c", PRELUDE + commands, "bash");
    bash.command().addAll(ServerProcess.heirloom());
    bash.environment()
        .merge("PATH", Path.of(Project.JAVA).getParent() + ":", (old, jdk) -> jdk + old);
    Process process = bash.directory(scratch.toFile()).redirectErrorStream(true).start();

    String output = Calls.text(process.getInputStream().readAllBytes());

    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static List<String> find(String file, String pattern) throws IOException {
    String page = Files.readString(Project.ROOT.resolve(file));
    List<String> found =
        Pattern.compile(pattern).matcher(page).results().map(match -> match.group(1)).toList();
    assertThat(found).isNotEmpty();
    return found;
  }
}
