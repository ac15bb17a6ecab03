package dev.heirloom.cql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.Project;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/cql.md. */
class CqlPageTest extends CqlTestBase {
  private static final Pattern BLOCK = Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL);
  private static final Pattern EXAMPLE = Pattern.compile("([^;]+);\n((?:-- .*\n)*)");
  private static final String REFUSED = "refused: ";

  @Test
  void eachStatementGivesTheAnswerUnderIt() throws Exception {
    String page = Files.readString(Project.ROOT.resolve("docs/cql.md"));
    String script = BLOCK.matcher(page).results().map(block -> block.group(1)).collect(joining());
    int examples = 0;
    for (Matcher example = EXAMPLE.matcher(script); example.find(); examples++) {
      List<String> answer = example.group(2).lines().map(line -> line.substring(3)).toList();
      if (!answer.isEmpty() && answer.get(0).startsWith(REFUSED)) {
        assertRefused(example.group(1), answer.get(0).substring(REFUSED.length()));
      } else {
        assertThat(cql.rows(example.group(1))).as(example.group(1)).isEqualTo(answer);
      }
    }
    assertThat(examples).isGreaterThan(10);
  }
}
