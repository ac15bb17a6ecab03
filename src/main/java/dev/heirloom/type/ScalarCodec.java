package dev.heirloom.type;

/**
 * All that is particular to one scalar type: its valid bytes, their order and their text. Only
 * {@link #validate} is given empty values. Its messages are Cassandra's, since clients match on
 * them.
 */
interface ScalarCodec {
  /** Throws {@link InvalidValueException} unless the type can hold the value. */
  default void validate(Bytes value) {}

  /**
   * Appends the value's ordered key. Keys are stored, so their bytes must never change. The default
   * suits values of one length that sort as unsigned bytes.
   */
  default void appendKey(Bytes value, ByteSink key) {
    key.put(value);
  }

  String format(Bytes value);

  /** May refuse the text with any of the JDK's exceptions for a malformed number or time. */
  Bytes parse(String text);

  /** Refuses a value that does not have exactly this length. */
  static void requireSize(Bytes value, int length, String message) {
    if (value.length() != length) {
      throw new InvalidValueException(message + " (" + value.length() + ")");
    }
  }

  /** Like {@link #requireSize}, but lets the empty value pass. */
  static void requireSizeOrEmpty(Bytes value, int length, String message) {
    if (!value.isEmpty()) {
      requireSize(value, length, message);
    }
  }
}
