package dev.heirloom.shell.classic;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.shell.ShellTestBase;
import java.util.List;
import org.junit.jupiter.api.Test;

class HelpTest extends ShellTestBase {
  @Test
  void theExamplesRunInTheirOrder() {
    String examples =
        Help.load().pages().stream()
            .map(page -> page.text().split("\nExamples:\n", -1))
            .filter(parts -> parts.length == 2)
            .map(parts -> parts[1])
            .collect(joining("\n"));

    assertThat(shell.cli(examples))
        .contains("=> (name=US:CA:San Jose, value=America/Los_Angeles", "RowKey: u1", "Snitch: ");
  }

  @Test
  void everyStatementHasAPageAndIsInTheOverview() {
    List<String> verbs =
        StatementParser.expectedAfter("").stream().filter(verb -> !verb.equals("?")).toList();

    assertThat(Help.load().wordsAfter(List.of())).containsAll(verbs);
    assertThat(shell.cli("?"))
        .contains(verbs.stream().filter(verb -> !verb.equals("quit")).toList());
  }

  @Test
  void everySettingIsOnItsPage() {
    assertThat(shell.cli("help create keyspace;")).contains(Settings.keyspaceNames());
    assertThat(shell.cli("HELP CREATE COLUMN FAMILY;"))
        .contains(
            Settings.familyNames().stream()
                .filter(name -> !Settings.RETIRED.contains(name))
                .toList());
  }

  @Test
  void partOfATopicShowsAllThatStartWithIt() {
    assertThat(shell.cli("help drop;"))
        .contains("drop index on", "drop keyspace NAME", "drop column family NAME")
        .doesNotContain("create");
  }
}
