package dev.heirloom.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.syntax.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.DateTimeException;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** The text forms of non-empty scalar values. */
final class ScalarText {
  /** Beyond this scale a decimal prints with an exponent, since zeros could fill the heap. */
  private static final int LONGEST_PLAIN_SCALE = 1_000;

  /** Reading a number takes time in the square of its length. */
  private static final int LONGEST_NUMBER = 100_000;

  private static final int LONGEST_QUOTED_TEXT = 80;
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|[01]?\\d?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
  private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}.]*:[\\p{XDigit}:.]+");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private ScalarText() {}

  static String format(ScalarType type, Bytes value) {
    return switch (type) {
      case BYTES, COUNTER -> value.toHex();
      case ASCII, UTF8 -> value.toUtf8();
      case BOOLEAN -> Boolean.toString(value.get(0) != 0);
      case BYTE, SHORT, INT32, LONG, INTEGER -> new BigInteger(value.toArray()).toString();
      case FLOAT -> Float.toString(Float.intBitsToFloat(value.getInt(0)));
      case DOUBLE -> Double.toString(Double.longBitsToDouble(value.getLong(0)));
      case DECIMAL -> formatDecimal(decimal(value));
      case DATE, TIMESTAMP -> TimeText.formatTimestamp(value.getLong(0));
      case SIMPLE_DATE -> TimeText.formatDate(value.getInt(0));
      case TIME -> TimeText.formatTime(value.getLong(0));
      case UUID, TIME_UUID, LEXICAL_UUID -> Uuids.fromBytes(value).toString();
      case INET_ADDRESS -> formatAddress(value);
    };
  }

  static Bytes parse(ScalarType type, String text) {
    try {
      return switch (type) {
        case BYTES, COUNTER -> Bytes.ofHex(text);
        case ASCII, UTF8 -> parseText(text);
        case BOOLEAN -> parseBoolean(text);
        case BYTE -> new ByteSink().putByte(Byte.parseByte(text)).view();
        case SHORT -> new ByteSink().putShort(Short.parseShort(text)).view();
        case INT32 -> Bytes.ofInt(Integer.parseInt(text));
        case LONG -> Bytes.ofLong(Long.parseLong(text));
        case INTEGER -> Bytes.wrap(new BigInteger(limited(text)).toByteArray());
        case FLOAT -> Bytes.ofInt(Float.floatToIntBits(Float.parseFloat(text)));
        case DOUBLE -> Bytes.ofLong(Double.doubleToLongBits(Double.parseDouble(text)));
        case DECIMAL -> parseDecimal(text);
        case DATE, TIMESTAMP -> Bytes.ofLong(TimeText.parseTimestamp(text));
        case SIMPLE_DATE -> Bytes.ofInt(TimeText.parseDate(text));
        case TIME -> Bytes.ofLong(TimeText.parseTime(text));
        case UUID, TIME_UUID, LEXICAL_UUID -> parseUuid(text);
        case INET_ADDRESS -> parseAddress(text);
      };
    } catch (InvalidValueException e) {
      throw e;
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | UnknownHostException e) {
      String shown = Texts.shorten(text, LONGEST_QUOTED_TEXT);
      throw new InvalidValueException("'" + shown + "' is not a valid " + type.simpleName());
    }
  }

  static BigDecimal decimal(Bytes value) {
    BigInteger unscaled = new BigInteger(value.slice(Integer.BYTES, value.length()).toArray());
    return new BigDecimal(unscaled, value.getInt(0));
  }

  private static String limited(String number) {
    if (number.length() > LONGEST_NUMBER) {
      throw new InvalidValueException("A number may have " + LONGEST_NUMBER + " digits at most");
    }
    return number;
  }

  private static String formatDecimal(BigDecimal decimal) {
    boolean plain = Math.abs((long) decimal.scale()) <= LONGEST_PLAIN_SCALE;
    return plain ? decimal.toPlainString() : decimal.toString();
  }

  private static Bytes parseDecimal(String text) {
    BigDecimal decimal = new BigDecimal(limited(text));
    Bytes unscaled = Bytes.wrap(decimal.unscaledValue().toByteArray());
    return new ByteSink().putInt(decimal.scale()).put(unscaled).view();
  }

  /** Encoding alone would turn half a surrogate pair into a question mark. */
  private static Bytes parseText(String text) {
    Bytes encoded = Bytes.wrap(text.getBytes(UTF_8));
    if (!encoded.toUtf8().equals(text)) {
      throw new IllegalArgumentException();
    }
    return encoded;
  }

  private static Bytes parseBoolean(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> Bytes.ofHex("01");
      case "false" -> Bytes.ofHex("00");
      default -> throw new IllegalArgumentException();
    };
  }

  private static Bytes parseUuid(String text) {
    if (!UUID_TEXT.matcher(text).matches()) {
      throw new IllegalArgumentException();
    }
    return Uuids.toBytes(UUID.fromString(text));
  }

  private static String formatAddress(Bytes value) {
    try {
      return InetAddress.getByAddress(value.toArray()).getHostAddress();
    } catch (UnknownHostException e) {
      throw new InvalidValueException(value + " is not an address");
    }
  }

  /** Only literals reach the JDK, which would look anything else up in the DNS. */
  @SuppressWarnings("AddressSelection")
  private static Bytes parseAddress(String text) throws UnknownHostException {
    if (IPV4.matcher(text).matches()) {
      return Bytes.wrap(InetAddress.getByName(text).getAddress());
    }
    if (IPV6.matcher(text).matches()) {
      return Bytes.wrap(InetAddress.getByName("[" + text + "]").getAddress());
    }
    throw new IllegalArgumentException();
  }
}
