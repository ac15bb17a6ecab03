package dev.heirloom.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ShellDocsTest extends ShellTestBase {
  private static final Pattern BLOCK = Pattern.compile("```(\\w+)\n(.*?)```", Pattern.DOTALL);

  @Test
  void scriptsPrintWhatThePageShows() throws IOException {
    String page = Files.readString(Project.ROOT.resolve("docs/shell.md"));
    List<MatchResult> blocks = BLOCK.matcher(page).results().toList();
    assertThat(blocks).extracting(block -> block.group(1)).contains("cli", "cql", "text");
    String printed = "";
    for (MatchResult block : blocks) {
      switch (block.group(1)) {
        case "cli" -> printed = shell.cli(block.group(2));
        case "cql" -> printed = shell.cql(block.group(2));
        default ->
            assertThat(printed.stripTrailing())
                .isEqualTo(TestShell.masked(block.group(2)).stripTrailing());
      }
    }
  }

  @Test
  void theTutorialScriptCreatesItsFamily() throws IOException {
    shell.cli(Files.readString(Project.ROOT.resolve("cli/tutorial.cli")));

    shell.client().family("CountryStateCity").row("ALL").put(List.of("US", "TX", "Austin"), "CST");

    assertThat(shell.cli("get CountryStateCity['ALL']['US:TX:Austin'];"))
        .isEqualTo("=> (name=US:TX:Austin, value=CST, timestamp=NOW)\n");
  }
}
