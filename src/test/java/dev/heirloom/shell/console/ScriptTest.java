package dev.heirloom.shell.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.shell.classic.ClassicInterpreter;
import dev.heirloom.shell.cql.CqlInterpreter;
import dev.heirloom.testing.Ports;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptTest {
  private final StringWriter printed = new StringWriter();
  private final Output output = new Output(printed, printed, false);
  private final ServerLink unopened =
      new ServerLink(ConnectionSettings.of("127.0.0.1", Ports.free()));
  private final Interpreter classic = new ClassicInterpreter(unopened, output);
  private final Interpreter cql = new CqlInterpreter(unopened, output);

  @Test
  void semicolonsInStringsAndCommentsEndNothing() {
    assertThat(cut(classic, "a 'x;\\';'; /* ;\n; */ b \"';\" -- ;\n c;; d--e; -- f;"))
        .containsExactly("a 'x;\\';'", "b \"';\" -- ;\n c", "d--e");
    assertThat(cut(cql, "a 'x\\'; b 'it''s;' \"c;\"; // ;\nd $$ ';\n $$; e--;\n;"))
        .containsExactly("a 'x\\'", "b 'it''s;' \"c;\"", "d $$ ';\n $$", "e--;");
  }

  @Test
  void aBatchIsOneStatement() {
    String batch = "Begin /* x */ UNLOGGED batch a; b 'apply batch'; -- apply batch;\nAPPLY\nBATCH";

    assertThat(cut(cql, "x;\n-- first\n" + batch + " ; y;")).containsExactly("x", batch, "y");
  }

  @Test
  void aSyntaxErrorHasItsPlaceInTheScript() {
    assertThatThrownBy(() -> run(classic, "help;\r\n\r\nhelp; get F[k] limit;"))
        .hasMessage("line 3, column 21: expected a limit, but found the end");
    assertThatThrownBy(() -> run(classic, "\ufeff/* a\rb */ get F\r  [k k];"))
        .hasMessage("line 3, column 6: expected ']', but found 'k'");
  }

  @Test
  void inputThatIsCutShortIsNotRun() {
    assertThatThrownBy(() -> run(classic, "\ndel F[k]"))
        .hasMessage("line 2: this statement was not run, as it lacks ';' at its end");
    assertThatThrownBy(() -> run(classic, "get\nF['k];\n\n"))
        .hasMessage("line 2: this quote is never closed");
    assertThatThrownBy(() -> run(cql, "/* a\nb;"))
        .hasMessage("line 1: this comment is never closed");
    assertThatThrownBy(() -> run(cql, "BEGIN BATCH a;")).hasMessageEndingWith("lacks APPLY BATCH;");
  }

  @Test
  void aByteOrderMarkIsSkippedOnlyBetweenStatements() {
    assertThatThrownBy(() -> run(classic, "help;\n\ufeffhelp; show 'a\n\ufeffb';"))
        .hasMessageEndingWith("but found 'a\n\ufeffb'");
  }

  @Test
  void exitNeedsNoSemicolonAndEndsTheScript() throws IOException {
    run(classic, "quit\nnonsense;");

    assertThat(classic.hasExited()).isTrue();
  }

  @Test
  void canGoOnPastFailures() throws IOException {
    new Script(new StringReader("list F;\nhelp exit;"), classic, output).runPastFailures();

    assertThat(printed.toString()).contains("line 1: Not connected", "Leaves the shell");
  }

  @Test
  void aStatementsLengthIsLimited() {
    String endless = "get '" + ("x".repeat(1 << 16) + "\n").repeat(Script.LONGEST_STATEMENT >> 16);

    assertThatThrownBy(() -> run(classic, endless)).hasMessageContaining("more than 33554432");
  }

  @Test
  void loginsAreSecret() {
    assertThat(List.of("use K ann 'pw';", "list F; CONNECT a.b/9160\n ann 'pw';", "use K ann pw"))
        .allMatch(classic::isSecret);
    assertThat(List.of("use K;", "use K ;", "connect a/9160;", "set F[k][c] = 'use it well';"))
        .noneMatch(classic::isSecret);
    assertThat(cql.isSecret("ALTER USER ann WITH PASSWORD 'pw';")).isTrue();
  }

  private void run(Interpreter interpreter, String script) throws IOException {
    new Script(new StringReader(script), interpreter, output).run();
  }

  private static List<String> cut(Interpreter interpreter, String text) {
    StatementCutter cutter = new StatementCutter(interpreter.punctuation());
    return text.lines()
        .flatMap(line -> cutter.add(line).stream())
        .map(StatementText::text)
        .toList();
  }
}
