package dev.heirloom.cli;

/** An expected failure of a command. The message is one line that says what to do. */
final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  CommandFailure(String message) {
    super(message);
  }
}
