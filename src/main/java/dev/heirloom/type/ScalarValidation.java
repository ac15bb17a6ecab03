package dev.heirloom.type;

/**
 * Which bytes each scalar type holds. The messages are Cassandra's, since clients match on them.
 */
final class ScalarValidation {
  private ScalarValidation() {}

  static void validate(ScalarType type, Bytes value) {
    switch (type) {
      case BYTES, INTEGER -> {}
      case ASCII -> requireAscii(value);
      case UTF8 -> require(isLaxUtf8(value), "String didn't validate.");
      case BOOLEAN -> emptyOrSized(value, 1, "Expected 1 or 0 byte value");
      case INT32 -> emptyOrSized(value, 4, "Expected 4 or 0 byte int");
      case LONG, COUNTER -> emptyOrSized(value, 8, "Expected 8 or 0 byte long");
      case DATE, TIMESTAMP -> emptyOrSized(value, 8, "Expected 8 or 0 byte long for date");
      case FLOAT -> emptyOrSized(value, 4, "Expected 4 or 0 byte value for a float");
      case DOUBLE -> emptyOrSized(value, 8, "Expected 8 or 0 byte value for a double");
      case UUID, LEXICAL_UUID -> emptyOrSized(value, 16, "UUID should be 16 or 0 bytes");
      case TIME_UUID -> {
        emptyOrSized(value, 16, "TimeUUID should be 16 or 0 bytes");
        require(
            value.isEmpty() || ScalarKeys.uuidVersion(value) == 1,
            "Invalid version for TimeUUID type.");
      }
      case BYTE -> sized(value, 1, "Expected 1 byte for a tinyint");
      case SHORT -> sized(value, 2, "Expected 2 bytes for a smallint");
      case SIMPLE_DATE -> sized(value, 4, "Expected 4 byte long for date");
      case TIME -> sized(value, 8, "Expected 8 byte long for time");
      // Cassandra lets a scale without digits in, and then fails whenever it compares one.
      case DECIMAL ->
          emptyOrSized(value, Math.max(5, value.length()), "Expected 0 or at least 5 bytes");
      case INET_ADDRESS ->
          emptyOrSized(value, value.length() == 4 ? 4 : 16, "Expected 4 or 16 byte inetaddress");
    }
  }

  private static void emptyOrSized(Bytes value, int length, String message) {
    if (!value.isEmpty()) {
      sized(value, length, message);
    }
  }

  private static void sized(Bytes value, int length, String message) {
    if (value.length() != length) {
      throw new InvalidValueException(message + " (" + value.length() + ")");
    }
  }

  private static void require(boolean valid, String message) {
    if (!valid) {
      throw new InvalidValueException(message);
    }
  }

  private static void requireAscii(Bytes value) {
    for (int i = 0; i < value.length(); i++) {
      if (value.get(i) < 0) {
        throw new InvalidValueException("Invalid byte for ascii: " + value.get(i));
      }
    }
  }

  /** A strict decoder would refuse data that Cassandra holds, such as surrogates and c080. */
  private static boolean isLaxUtf8(Bytes value) {
    int position = 0;
    while (position < value.length()) {
      int lead = value.get(position) & 0xff;
      if (lead < 0x80) {
        position++;
        continue;
      }
      int length = Integer.numberOfLeadingZeros(~(lead << 24));
      int end = position + length;
      if (length < 2 || length > 4 || end > value.length()) {
        return false;
      }
      if (!mayFollow(lead, value.get(position + 1) & 0xff)) {
        return false;
      }
      for (position += 2; position < end; position++) {
        if (!isContinuation(value.get(position))) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean mayFollow(int lead, int second) {
    return switch (lead) {
      case 0xc0 -> second == 0x80;
      case 0xc1 -> false;
      case 0xe0 -> second < 0x80 || second >= 0xa0;
      case 0xf0 -> (second & 0x30) != 0;
      default -> isContinuation(second);
    };
  }

  private static boolean isContinuation(int octet) {
    return (octet & 0xc0) == 0x80;
  }
}
