package dev.heirloom.migrate;

/** A copy that must not go on. The message says what to do. */
public final class MoveException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MoveException(String message) {
    super(message);
  }
}
