package dev.heirloom.shell.console;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.syntax.SyntaxException;
import dev.heirloom.type.InvalidValueException;

/** The text of one statement, and where it starts, counted from 1. */
record Source(String text, int line, int column) {
  /**
   * Runs the statement. Whatever the user can put right comes out as a {@link ShellException}.
   *
   * @param isInScript whether the message should say which statement failed
   */
  void run(Interpreter interpreter, boolean isInScript) {
    try {
      interpreter.execute(text);
    } catch (SyntaxException e) {
      throw new ShellException(place(e.offset()) + ": " + e.problem(), e);
    } catch (ShellException | HeirloomException | InvalidValueException e) {
      throw new ShellException((isInScript ? "line " + line + ": " : "") + e.getMessage(), e);
    }
  }

  private String place(int offset) {
    String before = text.substring(0, offset);
    long breaks = before.chars().filter(character -> character == '\n').count();
    int columnThere = breaks == 0 ? column + offset : offset - before.lastIndexOf('\n');
    return "line " + (line + breaks) + ", column " + columnThere;
  }
}
