package dev.heirloom.thriftapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompatibilityPageTest {
  @Test
  void theTableListsEveryMethod() throws IOException {
    List<String> rows =
        Files.readAllLines(Project.ROOT.resolve("docs/compatibility.md")).stream()
            .filter(line -> line.startsWith("| `"))
            .map(line -> line.substring(0, line.indexOf(" | ")))
            .toList();
    for (String method : RightsTest.methods()) {
      assertThat(rows).as(method).anyMatch(row -> row.contains("`" + method + "`"));
    }
  }
}
