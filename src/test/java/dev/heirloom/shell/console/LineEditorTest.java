package dev.heirloom.shell.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.shell.ShellTestBase;
import dev.heirloom.shell.classic.ClassicInterpreter;
import dev.heirloom.shell.cql.CqlInterpreter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types at the shells through a terminal that JLine emulates. */
class LineEditorTest extends ShellTestBase {
  private static final String CTRL_C = "\003";
  private static final String CTRL_D = "\004";
  private static final String UP = "\033OA";

  @TempDir Path home;

  @BeforeAll
  void createFamily() {
    shell.cli(
        """
        create keyspace Garden; use Garden;
        create column family Flowers with comparator = UTF8Type and key_validation_class = UTF8Type
          and default_validation_class = UTF8Type;
        set Flowers[bed][aster] = blue; set Flowers[bed][rose] = red; set Flowers[bed][tulip] = pink;
        set Flowers[odd][x] = '\\033]0;title\\007\\n\\t';
        """);
  }

  @Test
  void completesKeywordsKeyspacesAndFamilies() throws Exception {
    try (Screen screen = new Screen(ClassicInterpreter::new)) {
      screen.enter("us\tgar\t;", "Authenticated to keyspace: Garden");
      screen.enter("cou\tFl\t[bed] sta\tr;", "1 cells");
    }
  }

  @Test
  void aStatementMayTakeSeveralLinesAndIsRecalledWhole() throws Exception {
    try (Screen screen = new Screen(ClassicInterpreter::new)) {
      screen.enter("count Flowers\r[bed] -- all;\r from 'b!';", "2 cells");
    }
    try (Screen later = new Screen(ClassicInterpreter::new)) {
      later.enter(UP, "2 cells");
    }
  }

  @Test
  void anErrorLeavesTheShellRunning() throws Exception {
    try (Screen screen = new Screen(ClassicInterpreter::new)) {
      screen.enter("get Flowers\r  limit 1;", "line 2, column 3: expected 'where' or '['");
      screen.enter("help del;", "Examples:");
    }
  }

  @Test
  void controlCStopsAListingButNotTheShell() throws Exception {
    try (Screen screen = new Screen(ClassicInterpreter::new)) {
      screen.interruptAt = "name=aster";
      assertThat(screen.enter("get Flowers[bed];", "Stopped.")).doesNotContain("tulip");
      screen.enter("get Flowers[bed] limit 3;", "tulip");
    }
  }

  @Test
  void controlCEndsTheWaitForAServerThatNeverAnswers() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        Screen screen = new Screen(ClassicInterpreter::new)) {
      silent.setSoTimeout(60_000);
      screen.type("connect 127.0.0.1/" + silent.getLocalPort() + ";\r", "connect");
      try (Socket caller = silent.accept()) {
        assertThat(caller.getInputStream().read()).as("a request's first byte").isNotNegative();
        screen.terminal.raise(Terminal.Signal.INT);
        screen.waitUntil(text -> text.matches("(?s).*Stopped waiting.*@Garden].*"));
      }
      screen.enter("count Flowers[bed];", "3 cells");
    }
  }

  @Test
  void controlCAtThePromptDropsWhatWasTyped() throws Exception {
    try (Screen screen = new Screen(ClassicInterpreter::new)) {
      screen.type("truncate Flowers", "truncate Flowers");
      screen.type(CTRL_C, "@Garden]");
      screen.enter("count Flowers[bed];", "3 cells");
    }
  }

  @Test
  void storedControlCharactersArriveAsEscapes() throws Exception {
    try (Screen screen = new Screen(ClassicInterpreter::new)) {
      screen.enter("get Flowers[odd];", "value=\\u001B]0;title\\u0007\\n\\t,");
    }
  }

  @Test
  void backslashesAndExclamationMarksAreKeptAsTyped() throws Exception {
    try (Screen screen = new Screen(ClassicInterpreter::new)) {
      screen.enter("set Flowers[typed]['O\\'Hara'] = 'é!!\\\\';", "Value inserted.");
      screen.enter("get Flowers[typed];", "name=O'Hara, value=é!!\\,");
    }
  }

  @Test
  void passwordsStayOutOfTheHistory() throws Exception {
    try (Screen screen = new Screen(ClassicInterpreter::new)) {
      screen.enter("use Garden ann 'sesame';", "[ann@Garden]");
      screen.enter("show api version;", "20.1.0");
    }
    assertThat(home.resolve("history")).content().contains("show api").doesNotContain("sesame");
  }

  @Test
  void theCqlShellEditsTheSameWay() throws Exception {
    try (Screen screen = new Screen(CqlInterpreter::new)) {
      screen.enter("sel\tvalue\rFROM Flo\tWHERE key = 'bed' LIMIT 1;", " blue");
      screen.enter("SELECT count(*) FROM \"Garden\".\"Fl\tWHERE key = 'bed';", "(1 row)");
    }
  }

  /** A shell in a thread of its own, and all that it has drawn. */
  private final class Screen implements AutoCloseable {
    private final ByteArrayOutputStream drawn = new Drawn();
    private final LineDisciplineTerminal terminal =
        new LineDisciplineTerminal("test", "xterm", drawn, UTF_8);
    private final ServerLink connection = new ServerLink(shell.client().settings());
    private final CompletableFuture<Void> running;
    private volatile String interruptAt;

    Screen(BiFunction<ServerLink, Output, Interpreter> language) throws IOException {
      connection.open(connection.settings());
      connection.client().use("Garden");
      terminal.setSize(new Size(200, 50));
      Output output = new Output(terminal.writer(), terminal.writer(), true);
      Interpreter interpreter = language.apply(connection, output);
      LineEditor editor = new LineEditor(terminal, interpreter, output, home.resolve("history"));
      running = CompletableFuture.runAsync(editor::run, task -> new Thread(task).start());
      type("", "Garden");
    }

    /** Types a line, and waits for the expected text and the next prompt. */
    String enter(String keys, String expected) throws IOException {
      type(keys + "\r", expected);
      waitUntil(text -> text.substring(text.lastIndexOf('\n') + 1).contains("Garden"));
      return drawn.toString(UTF_8);
    }

    void type(String keys, String expected) throws IOException {
      if (!keys.isEmpty()) {
        drawn.reset();
      }
      terminal.processInputBytes(keys.getBytes(UTF_8));
      waitUntil(text -> text.contains(expected));
    }

    private void waitUntil(Predicate<String> condition) {
      await()
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofSeconds(30))
          .until(() -> drawn.toString(UTF_8), condition);
    }

    @Override
    public void close() throws IOException {
      terminal.processInputBytes(CTRL_D.getBytes(UTF_8));
      running.orTimeout(30, TimeUnit.SECONDS).join();
      terminal.close();
      connection.close();
    }

    /** Presses Ctrl-C the moment that some text appears, so that no race decides the test. */
    private final class Drawn extends ByteArrayOutputStream {
      @Override
      public void flush() {
        if (interruptAt != null && toString(UTF_8).contains(interruptAt)) {
          interruptAt = null;
          terminal.raise(Terminal.Signal.INT);
        }
      }
    }
  }
}
