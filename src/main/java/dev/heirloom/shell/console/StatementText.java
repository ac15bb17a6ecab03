package dev.heirloom.shell.console;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.syntax.Place;
import dev.heirloom.syntax.SyntaxException;
import dev.heirloom.type.InvalidValueException;

/** The text of one statement, and where it starts. */
record StatementText(String text, Place start) {
  /**
   * Runs the statement. Whatever the user can put right comes out as a {@link ShellException}.
   *
   * @param isInScript whether the message should say which statement failed
   */
  void run(Interpreter interpreter, boolean isInScript) {
    try {
      interpreter.execute(text);
    } catch (SyntaxException e) {
      throw new ShellException(e.place().from(start) + ": " + e.problem(), e);
    } catch (ShellException | HeirloomException | InvalidValueException e) {
      throw new ShellException(
          (isInScript ? "line " + start.line() + ": " : "") + e.getMessage(), e);
    }
  }
}
