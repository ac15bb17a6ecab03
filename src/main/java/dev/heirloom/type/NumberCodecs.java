package dev.heirloom.type;

import java.math.BigDecimal;
import java.math.BigInteger;

/** The scalar types of numbers. */
final class NumberCodecs {
  /** Reading a number takes time in the square of its length. */
  private static final int LONGEST_NUMBER = 100_000;

  /** Printing a number of megabytes, or ordering such a decimal, would take minutes. */
  private static final int MOST_BYTES = 0xffff;

  private NumberCodecs() {}

  /**
   * Signed integers of a fixed width. Cassandra lets only the older, wider types be empty.
   *
   * @param refusal what to say of a value of another width
   */
  record Fixed(int width, String refusal) implements ScalarCodec {
    @Override
    public void validate(Bytes value) {
      if (width < Integer.BYTES || !value.isEmpty()) {
        ScalarCodec.requireSize(value, width, refusal);
      }
    }

    @Override
    public void appendKey(Bytes value, ByteSink key) {
      key.putByte(value.get(0) ^ 0x80).put(value.slice(1, value.length()));
    }

    @Override
    public String format(Bytes value) {
      return new BigInteger(value.toArray()).toString();
    }

    @Override
    public Bytes parse(String text) {
      long number = Long.parseLong(text);
      if (BigInteger.valueOf(number).bitLength() >= width * Byte.SIZE) {
        throw new ArithmeticException();
      }
      return Bytes.ofLong(number).slice(Long.BYTES - width, Long.BYTES);
    }
  }

  static final class Varints implements ScalarCodec {
    @Override
    public void validate(Bytes value) {
      checkSize(value);
    }

    /** In their shortest form, longer numbers lie further from zero. */
    @Override
    public void appendKey(Bytes value, ByteSink key) {
      BigInteger integer = new BigInteger(value.toArray());
      byte[] shortest = integer.toByteArray();
      int signedLength = integer.signum() < 0 ? -shortest.length : shortest.length;
      key.putInt(signedLength ^ Integer.MIN_VALUE).put(Bytes.wrap(shortest));
    }

    @Override
    public String format(Bytes value) {
      return new BigInteger(value.toArray()).toString();
    }

    @Override
    public Bytes parse(String text) {
      return Bytes.wrap(new BigInteger(limited(text)).toByteArray());
    }
  }

  /** Floats of four bytes, or doubles of eight. */
  record Reals(int width, String refusal) implements ScalarCodec {
    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSizeOrEmpty(value, width, refusal);
    }

    /** All NaNs become one, which sorts last, and -0 stays below +0. */
    @Override
    public void appendKey(Bytes value, ByteSink key) {
      long bits = Double.doubleToLongBits(decode(value).doubleValue());
      key.putLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
    }

    @Override
    public String format(Bytes value) {
      return decode(value).toString();
    }

    @Override
    public Bytes parse(String text) {
      return width == Float.BYTES
          ? NumberValues.encode(ScalarType.FLOAT, Float.valueOf(text))
          : NumberValues.encode(ScalarType.DOUBLE, Double.valueOf(text));
    }

    private Number decode(Bytes value) {
      return NumberValues.decode(
          width == Float.BYTES ? ScalarType.FLOAT : ScalarType.DOUBLE, value);
    }
  }

  /** A 32-bit scale, and then the digits as a varint. */
  static final class Decimals implements ScalarCodec {
    /** Beyond this scale a decimal prints with an exponent, since zeros could fill the heap. */
    private static final int LONGEST_PLAIN_SCALE = 1_000;

    static BigDecimal decode(Bytes value) {
      BigInteger unscaled = new BigInteger(value.slice(Integer.BYTES, value.length()).toArray());
      return new BigDecimal(unscaled, value.getInt(0));
    }

    static Bytes encode(BigDecimal decimal) {
      Bytes unscaled = Bytes.wrap(decimal.unscaledValue().toByteArray());
      return new ByteSink().putInt(decimal.scale()).put(unscaled).view();
    }

    /** Cassandra lets a scale without digits in, and then fails whenever it compares one. */
    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSizeOrEmpty(
          value, Math.max(5, value.length()), "Expected 0 or at least 5 bytes");
      checkSize(value);
    }

    /**
     * Sign, magnitude, then significant digits. The scale is never expanded: it may be billions.
     */
    @Override
    public void appendKey(Bytes value, ByteSink key) {
      BigDecimal decimal = decode(value);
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

    @Override
    public String format(Bytes value) {
      BigDecimal decimal = decode(value);
      boolean plain = Math.abs((long) decimal.scale()) <= LONGEST_PLAIN_SCALE;
      return plain ? decimal.toPlainString() : decimal.toString();
    }

    @Override
    public Bytes parse(String text) {
      return encode(new BigDecimal(limited(text)));
    }
  }

  private static void checkSize(Bytes number) {
    if (number.length() > MOST_BYTES) {
      throw new InvalidValueException("A number may have " + MOST_BYTES + " bytes at most");
    }
  }

  private static String limited(String number) {
    if (number.length() > LONGEST_NUMBER) {
      throw new InvalidValueException("A number may have " + LONGEST_NUMBER + " digits at most");
    }
    return number;
  }
}
