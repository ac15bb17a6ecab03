package dev.heirloom.shell.console;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.syntax.ByteOrderMark;
import java.io.IOException;
import java.io.LineNumberReader;
import java.io.Reader;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Runs statements as they are read, so a script may be of any length. */
public final class Script {
  /** In characters. It leaves room for a value that fills a default frame, written in hex. */
  static final int LONGEST_STATEMENT = 32 << 20;

  private final LineNumberReader input;
  private final Interpreter interpreter;
  private final Output output;
  private final StatementCutter cutter;

  public Script(Reader input, Interpreter interpreter, Output output) {
    this.input = new LineNumberReader(input);
    this.interpreter = interpreter;
    this.output = output;
    this.cutter = new StatementCutter(interpreter.punctuation());
  }

  /** Runs to the end, or throws the {@link ShellException} of the first statement that fails. */
  public void run() throws IOException {
    run(
        failure -> {
          throw failure;
        });
  }

  /**
   * Reports each statement that is refused, and goes on. Losing the server still ends it.
   *
   * @return how many were refused
   */
  public long runPastFailures() throws IOException {
    AtomicLong refused = new AtomicLong();
    run(
        failure -> {
          if (failure.getCause() instanceof HeirloomException cause && cause.isTransient()) {
            throw failure;
          }
          refused.incrementAndGet();
          output.note(String.valueOf(failure.getMessage()));
        });
    return refused.get();
  }

  private void run(Consumer<ShellException> failures) throws IOException {
    for (Optional<String> line = nextLine(); line.isPresent(); line = nextLine()) {
      for (StatementText source : cutter.add(line.get())) {
        try {
          source.run(interpreter, true);
        } catch (ShellException e) {
          failures.accept(e);
        }
        output.flush();
        if (interpreter.hasExited()) {
          return;
        }
      }
    }
    if (!cutter.isIdle()) {
      throw cutter.unfinished();
    }
  }

  private Optional<String> nextLine() throws IOException {
    StringBuilder line = new StringBuilder();
    // Files that were joined end to end have a mark at the start of each.
    if (cutter.isIdle()) {
      ByteOrderMark.skip(input);
    }
    int next = input.read();
    for (; next != '\n' && next >= 0; next = input.read()) {
      if (line.append((char) next).length() + cutter.pendingLength() > LONGEST_STATEMENT) {
        throw new ShellException(
            "line %d: a line or statement has more than %d characters"
                .formatted(input.getLineNumber() + 1, LONGEST_STATEMENT));
      }
    }
    return next < 0 && line.isEmpty() ? Optional.empty() : Optional.of(line.toString());
  }
}
