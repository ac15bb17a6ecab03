package dev.heirloom.type;

/** Bytes, text or a type's name that a {@link DataType} does not accept. */
public final class InvalidValueException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /** The message is shown to the user, so it names the cause. */
  public InvalidValueException(String message) {
    super(message);
  }
}
