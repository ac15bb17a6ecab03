package dev.heirloom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.TestServer;
import dev.heirloom.testing.Project;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands on the tools' pages, and checks the output and the code that they show. */
class ToolPagesTest {
  private static final Pattern BLOCK =
      Pattern.compile("(?s)(?:`([\\w.]+)`:\n\n)?```(\\w+)\n(.*?)```");
  private static final Pattern TABLE_OPTION = Pattern.compile("(?m)^\\| `(--[a-z-]+)");

  @AutoClose final TestServer server = new TestServer();
  @TempDir Path scratch;

  private final StringWriter printed = new StringWriter();
  private int otherPort;

  @Test
  void tutorial() throws IOException {
    follow("tutorial.md");
    assertThat(printed.toString())
        .containsSubsequence("count   2972", "count   413", "count   21", "count   17");
  }

  @Test
  void csv() throws IOException {
    follow("csv.md");
    assertOptionsExist("csv.md", "load");
    assertThat(TestServer.dump(server.client().family("Orders")))
        .containsExactly("1/2024-02-01:tea = 3.50", "1/2024-02-14:cake = 12.00");
  }

  @Test
  void copy() throws IOException {
    TestServer.run(
        server.client(),
        """
        create keyspace Shop; use Shop;
        create column family Carts with column_type = Super;
        set Carts['01']['02']['03'] = '04';
        """);
    try (TestServer other = new TestServer()) {
      otherPort = other.settings().port();
      follow("copy.md");
    }
    assertOptionsExist("copy.md", "copy");
  }

  @Test
  void anArgumentThatTheLocaleGarbledIsRefused() {
    assertThat(
            heirloom("load", "-", "-k", "Shop", "--table", "T", "--row-key", "Z\ufffd\ufffdrich"))
        .isEqualTo(2);
    assertThat(printed.toString()).contains("--row-key", "LC_ALL=C.UTF-8");
  }

  private void follow(String page) throws IOException {
    for (MatchResult block : BLOCK.matcher(read("docs/" + page)).results().toList()) {
      String text = block.group(3);
      switch (block.group(2)) {
        case "cli" -> TestServer.run(server.client(), text);
        case "cql" -> TestServer.cql(server.client(), text);
        case "csv" -> Files.writeString(scratch.resolve(block.group(1)), text);
        case "sh" -> text.replace("\\\n", "").lines().forEach(this::run);
        case "exported" -> assertThat(scratch.resolve("users-export.csv")).hasContent(text);
        case "java" -> assertThat(tutorialSources()).containsIgnoringWhitespaces(text);
        default -> assertThat(printed.toString()).containsSubsequence(text.lines().toList());
      }
    }
  }

  /** Runs a line in this JVM, with the test's ports and files in place of the page's. */
  private void run(String line) {
    String port = Integer.toString(server.settings().port());
    List<String> words = new ArrayList<>();
    for (String word : line.replace("cli/heirloom ", "").replace(" || true", "").split(" +")) {
      words.add(
          word.matches("[\\w-]+\\.csv")
              ? scratch.resolve(word).toString()
              : word.endsWith("9170") ? "127.0.0.1:" + otherPort : word.replace("9160", port));
    }
    if (!line.contains("9160") && !words.get(0).equals("tutorial")) {
      words.add("--port=" + port);
    }
    assertThat(heirloom(words.toArray(String[]::new)))
        .as("%s%n%s", line, printed)
        .isEqualTo(line.endsWith("|| true") ? 1 : 0);
  }

  private int heirloom(String... words) {
    PrintWriter out = new PrintWriter(printed, true);
    return Main.commandLine().setOut(out).setErr(out).execute(words);
  }

  private void assertOptionsExist(String page, String command) throws IOException {
    heirloom(command, "--help");
    List<String> options =
        TABLE_OPTION.matcher(read("docs/" + page)).results().map(match -> match.group(1)).toList();
    assertThat(printed.toString().replace("[no-]", "")).contains(options);
  }

  private static String tutorialSources() throws IOException {
    StringBuilder sources = new StringBuilder();
    try (Stream<Path> files =
        Files.list(Project.ROOT.resolve("src/main/java/dev/heirloom/tutorial"))) {
      for (Path file : files.toList()) {
        sources.append(Files.readString(file));
      }
    }
    return sources.toString();
  }

  private static String read(String path) throws IOException {
    return Files.readString(Project.ROOT.resolve(path));
  }
}
