package dev.heirloom.type;

import java.math.BigDecimal;
import java.math.BigInteger;

/** The ordered keys of non-empty scalar values. They are stored, so every byte here is frozen. */
final class ScalarKeys {
  private static final long SIGN_OF_EACH_BYTE = 0x8080808080808080L;

  private ScalarKeys() {}

  static void append(ScalarType type, Bytes value, ByteSink key) {
    switch (type) {
      case ASCII, BYTES, COUNTER, INET_ADDRESS, UTF8 -> key.putEscaped(value);
      case DATE, SIMPLE_DATE, TIME -> key.put(value);
      case BYTE, SHORT, INT32, LONG, TIMESTAMP ->
          key.putByte(value.get(0) ^ 0x80).put(value.slice(1, value.length()));
      case BOOLEAN -> key.putByte(value.get(0) == 0 ? 0 : 1);
      case FLOAT -> appendReal(Float.intBitsToFloat(value.getInt(0)), key);
      case DOUBLE -> appendReal(Double.longBitsToDouble(value.getLong(0)), key);
      case INTEGER -> appendInteger(new BigInteger(value.toArray()), key);
      case DECIMAL -> appendDecimal(ScalarText.decimal(value), key);
      case LEXICAL_UUID ->
          key.putLong(value.getLong(0) ^ Long.MIN_VALUE).putLong(value.getLong(8) ^ Long.MIN_VALUE);
      case TIME_UUID -> key.putLong(timeFirst(value)).putLong(value.getLong(8) ^ SIGN_OF_EACH_BYTE);
      case UUID ->
          key.putByte(uuidVersion(value))
              .putLong(uuidVersion(value) == 1 ? timeFirst(value) : value.getLong(0))
              .putLong(value.getLong(8));
    }
  }

  static int uuidVersion(Bytes uuid) {
    return (uuid.get(6) >> 4) & 0xf;
  }

  /** A version 1 UUID has its time as low, middle and high parts: this puts the high part first. */
  private static long timeFirst(Bytes uuid) {
    long half = uuid.getLong(0);
    return half << 48 | (half & 0xffff0000L) << 16 | half >>> 32;
  }

  /** All NaNs become one, which sorts last, and -0 stays below +0. */
  private static void appendReal(double real, ByteSink key) {
    long bits = Double.doubleToLongBits(real);
    key.putLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
  }

  /** In their shortest form, longer numbers lie further from zero. */
  private static void appendInteger(BigInteger integer, ByteSink key) {
    byte[] shortest = integer.toByteArray();
    int signedLength = integer.signum() < 0 ? -shortest.length : shortest.length;
    key.putInt(signedLength ^ Integer.MIN_VALUE).put(Bytes.wrap(shortest));
  }

  /** Sign, magnitude, then significant digits. The scale is never expanded: it may be billions. */
  private static void appendDecimal(BigDecimal decimal, ByteSink key) {
    key.putByte(decimal.signum() + 1);
    if (decimal.signum() == 0) {
      return;
    }
    String digits = decimal.unscaledValue().abs().toString();
    int significant = digits.length();
    while (digits.charAt(significant - 1) == '0') {
      significant--;
    }
    int start = key.size();
    key.putLong(((long) digits.length() - decimal.scale()) ^ Long.MIN_VALUE);
    key.put(Bytes.ofUtf8(digits.substring(0, significant))).putByte(0);
    if (decimal.signum() < 0) {
      key.invertFrom(start);
    }
  }
}
