package dev.heirloom.shell.console;

/** A statement or script that could not be run. The message is for the user. */
public final class ShellException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ShellException(String message) {
    super(message);
  }

  public ShellException(String message, Throwable cause) {
    super(message, cause);
  }
}
