package dev.heirloom.shell.console;

import java.util.List;

/** One of the shells' languages, with the state of a session in it. */
public interface Interpreter {
  /** Opens the connection, if the shell has not been lent an open one. */
  void start();

  Punctuation punctuation();

  /** Runs one statement, which comes without its semicolon. */
  void execute(String statement);

  /** Whether a statement has asked to leave. */
  boolean hasExited();

  String prompt();

  /** The words that could follow the beginning of a statement, each with any space after it. */
  List<String> wordsAfter(String beginning);

  /** Whether a statement may hold a password, and must stay out of the history. */
  boolean isSecret(String statement);
}
