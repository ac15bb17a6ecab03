package dev.heirloom.shell.classic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.syntax.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementParserTest {
  private static final Pattern PIECE = Pattern.compile("\\w+|\\s+|.");
  private static final List<String> JUNK =
      List.of(
          "\\", "\\u", "\\7", "\"", "/*", "*/", "--", "\0", "\ud800", "😀", "9".repeat(50), "-");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          select * from F      | 1: expected a statement ('help;' lists them), but found 'select'
          get F                | 6: expected 'where' or '[', but found the end
          get F[k              | 8: expected ']', but found the end
          get F[k] limit 0     | 16: expected a limit from 1 to 2147483647, but found '0'
          get F[k] limit x     | 16: expected a limit, but found 'x'
          get F[k] prefix      | 16: expected a column name, but found the end
          set F[k][c] = #      | 15: unexpected character '#'
          set F[k][c] = uft8() | 15: expected a function (ascii, bytes,
          set F[k][c] = '\\u12' | 15: in this string, \\u must be followed by four hex digits
          show tables          | 6: expected 'keyspaces', 'schema', 'cluster' or 'api', but found
          assume F key as utf8 | 10: expected 'keys', 'comparator', 'sub_comparator' or 'validator'
          create keyspace K with size = 1 | 24: expected a setting ('help create keyspace;' has all)
          """)
  void anErrorSaysWhereAndWhatWasExpected(String statement, String message) {
    assertThatThrownBy(() -> StatementParser.parse(statement))
        .hasMessageStartingWith("line 1, column " + message);
  }

  @Test
  void nestingIsLimited() {
    String deep = "create keyspace K with strategy_options = " + "[{a:".repeat(100_000);

    assertThatThrownBy(() -> StatementParser.parse(deep)).hasMessageContaining("levels of nesting");
  }

  @Test
  void longStringsAreNoProblem() {
    String text = "a\\' ".repeat(200_000) + " ".repeat(200_000);

    assertThat(new OperandParser("'" + text + "'").name("a value"))
        .isEqualTo(text.replace("\\", ""));
  }

  @Test
  void completionOffersWhatTheGrammarAllows() {
    assertThat(StatementParser.expectedAfter("get F[k] "))
        .contains("as", "prefix", "from", "limit");
    assertThat(StatementParser.expectedAfter("drop column ")).containsExactly("family");
    assertThat(StatementParser.expectedAfter("list ")).containsExactly(StatementParser.FAMILY);
    assertThat(StatementParser.expectedAfter("help show ")).contains("schema", "api");
    assertThat(StatementParser.expectedAfter("drop nonsense ")).isEmpty();
    assertThat(StatementParser.expectedAfter("get F['unclosed ")).isEmpty();
  }

  /** Cuts and splices the statements of the help pages. */
  @Test
  void mangledStatementsParseOrGiveASyntaxError() {
    List<List<String>> seeds =
        Help.load().pages().stream()
            .flatMap(page -> Pattern.compile(";|Examples:").splitAsStream(page.text()))
            .map(text -> PIECE.matcher(text.strip()).results().map(MatchResult::group).toList())
            .filter(pieces -> !pieces.isEmpty() && pieces.size() < 100)
            .toList();
    Random random = new Random(1);
    int parsed = 0;
    for (int i = 0; i < Integer.getInteger("fuzz.cases", 20_000); i++) {
      List<String> pieces = new ArrayList<>(pick(seeds, random));
      for (int edits = random.nextInt(3); edits >= 0; edits--) {
        String piece = pick(random.nextInt(4) == 0 ? JUNK : pick(seeds, random), random);
        int place = random.nextInt(pieces.size());
        pieces.set(place, pick(List.of("", piece, piece + pieces.get(place)), random));
      }
      try {
        StatementParser.parse(String.join("", pieces));
        parsed++;
      } catch (SyntaxException e) {
        assertThat(e.getMessage()).matches("(?s)line \\d+, column \\d+: .{10,400}");
      }
    }
    assertThat(parsed).isGreaterThan(500);
  }

  private static <T> T pick(List<T> options, Random random) {
    return options.get(random.nextInt(options.size()));
  }
}
