package dev.heirloom.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class OperationsPageTest {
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
        if [[ $1 != serve ]]; then "${heirloom[@]}" "$@"; return; fi
        stop
        : > served
        "${heirloom[@]}" "${@/#9180/0}" --port 0 >> served & server=$!
        until grep 'is serving' served; do kill -0 $server; sleep 0.05; done
      }
      """;

  @Test
  @Timeout(600)
  void itsCommandsRun(@TempDir Path scratch) throws Exception {
    String commands = String.join("", find("(?s)```sh\n(.*?)```"));
    ProcessBuilder bash = new ProcessBuilder("bash", "-c", PRELUDE + commands, "bash");
    bash.command().addAll(ServerProcess.heirloom());
    bash.environment()
        .merge("PATH", Path.of(Project.JAVA).getParent() + ":", (old, jdk) -> jdk + old);
    Process process = bash.directory(scratch.toFile()).redirectErrorStream(true).start();

    String output = Calls.text(process.getInputStream().readAllBytes());

    assertThat(process.waitFor()).as(output).isZero();
    assertThat(output).contains("monday is sound", "is serving monday");
  }

  @Test
  void theOptionsInItsTablesExist() throws IOException {
    assertThat(Outcome.of("serve", "--help").text()).contains(find("(?m)^\\| `(--[a-z-]+)"));
  }

  static List<String> find(String pattern) throws IOException {
    String page = Files.readString(Project.ROOT.resolve("docs/operations.md"));
    List<String> found =
        Pattern.compile(pattern).matcher(page).results().map(match -> match.group(1)).toList();
    assertThat(found).isNotEmpty();
    return found;
  }
}
