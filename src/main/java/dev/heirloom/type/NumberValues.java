package dev.heirloom.type;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Converts between the values of the numeric types and Java's numbers.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public final class NumberValues {
  private NumberValues() {}

  /** A valid value that is not empty, as a BigInteger, a BigDecimal, a Float or a Double. */
  public static Number decode(ScalarType type, Bytes value) {
    return switch (type) {
      case FLOAT -> Float.intBitsToFloat(value.getInt(0));
      case DOUBLE -> Double.longBitsToDouble(value.getLong(0));
      case DECIMAL -> NumberCodecs.Decimals.decode(value);
      default -> new BigInteger(value.toArray());
    };
  }

  /** The number as a value of the type. Like Java's casts, this drops what does not fit. */
  public static Bytes encode(ScalarType type, Number number) {
    return switch (type) {
      case FLOAT -> Bytes.ofInt(Float.floatToIntBits(number.floatValue()));
      case DOUBLE -> Bytes.ofLong(Double.doubleToLongBits(number.doubleValue()));
      case DECIMAL -> NumberCodecs.Decimals.encode(toDecimal(number));
      case INTEGER -> Bytes.wrap(toInteger(number).toByteArray());
      case BYTE -> new ByteSink(1).putByte(number.intValue()).view();
      case SHORT -> new ByteSink(2).putShort(number.intValue()).view();
      case INT32 -> Bytes.ofInt(number.intValue());
      default -> Bytes.ofLong(number.longValue());
    };
  }

  /** A float or a double has the digits with which it prints. It must be finite. */
  public static BigDecimal toDecimal(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    return number instanceof BigInteger integer
        ? new BigDecimal(integer)
        : new BigDecimal(number.toString());
  }

  private static BigInteger toInteger(Number number) {
    return number instanceof BigInteger integer ? integer : toDecimal(number).toBigInteger();
  }
}
