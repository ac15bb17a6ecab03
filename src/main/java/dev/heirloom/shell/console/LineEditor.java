package dev.heirloom.shell.console;

import dev.heirloom.client.HeirloomException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReader.Option;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;

/** A shell at a terminal: history, statements over several lines, completion and Ctrl-C. */
public final class LineEditor {
  private final Terminal terminal;
  private final Interpreter interpreter;
  private final Output output;
  private final LineReader reader;

  public LineEditor(Terminal terminal, Interpreter interpreter, Output output, Path history) {
    this.terminal = terminal;
    this.interpreter = interpreter;
    this.output = output;
    this.reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(new StatementParser())
            .completer((unused, line, candidates) -> complete(line, candidates))
            .history(new HistoryWithoutSecrets())
            .variable(LineReader.HISTORY_FILE, history)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P ... ")
            .option(Option.CASE_INSENSITIVE, true)
            .option(Option.COMPLETE_MATCHER_TYPO, false)
            .option(Option.DISABLE_EVENT_EXPANSION, true)
            .option(Option.HISTORY_IGNORE_SPACE, false)
            .option(Option.INSERT_TAB, true)
            .build();
  }

  /** Returns after {@code exit} or Ctrl-D. */
  public void run() {
    output.ownText("Type 'help;' for help, and 'exit;' to leave.");
    Thread shell = Thread.currentThread();
    terminal.handle(Terminal.Signal.INT, signal -> shell.interrupt());
    while (!interpreter.hasExited()) {
      try {
        output.flush();
        // JLine reads % in a prompt as the start of a directive.
        runAll(reader.readLine(Output.visible(interpreter.prompt()).replace("%", "%%")));
      } catch (UserInterruptException e) {
        // Ctrl-C at the prompt drops what was typed.
      } catch (EndOfFileException e) {
        return;
      }
    }
  }

  /** Ctrl-C interrupts this thread, which ends a listing and also the wait for an answer. */
  private void runAll(String typed) {
    StatementCutter cutter = new StatementCutter(interpreter.punctuation());
    try {
      for (StatementText source :
          typed.lines().flatMap(line -> cutter.add(line).stream()).toList()) {
        if (!interpreter.hasExited()) {
          output.stopIfCancelled();
          source.run(interpreter, false);
        }
      }
    } catch (ShellException e) {
      output.note(
          Thread.interrupted()
              ? "Stopped waiting for the server. A write may still take effect."
              : String.valueOf(e.getMessage()));
    } catch (CancellationException e) {
      output.note("Stopped.");
    } finally {
      Thread.interrupted();
    }
  }

  private void complete(ParsedLine line, List<Candidate> candidates) {
    String beginning =
        cutterAfter(new TypedLine(line.line(), line.cursor()).beforeWord()).pending();
    try {
      interpreter.wordsAfter(beginning).stream()
          .filter(word -> !Output.hasControls(word))
          .forEach(word -> candidates.add(candidate(word)));
    } catch (ShellException | HeirloomException e) {
      // There are no names to offer. Running the statement will say why.
    }
  }

  private static Candidate candidate(String word) {
    String bare = word.strip();
    return new Candidate(bare, bare, null, null, null, null, word.endsWith(" "));
  }

  private StatementCutter cutterAfter(String text) {
    StatementCutter cutter = new StatementCutter(interpreter.punctuation());
    text.lines().forEach(cutter::add);
    return cutter;
  }

  /** JLine needs a parser that asks for another line until the last statement is whole. */
  private final class StatementParser implements Parser {
    @Override
    public ParsedLine parse(String text, int cursor, ParseContext context) {
      if (context == ParseContext.ACCEPT_LINE && !cutterAfter(text).isIdle()) {
        throw new EOFError(-1, -1, "The statement goes on");
      }
      return new TypedLine(text, cursor);
    }

    /** Otherwise JLine would take a backslash for its own. */
    @Override
    public boolean isEscapeChar(char character) {
      return false;
    }
  }

  private final class HistoryWithoutSecrets extends DefaultHistory {
    @Override
    public void add(Instant time, String typed) {
      if (!interpreter.isSecret(typed)) {
        super.add(time, typed);
      }
    }
  }
}
