package dev.heirloom.csv;

import dev.heirloom.bulk.Messages;
import dev.heirloom.type.InvalidValueException;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Respells numbers as Java reads them, and refuses those that could mean two things. */
record Numbers(@Nullable Character decimalMark) {
  /** Reading digits takes quadratic time. */
  private static final int LONGEST = 10_000;

  private static final Pattern PLAIN =
      Pattern.compile("[-+]?(\\d+\\.?\\d*+|\\.\\d+)([eE][-+]?\\d{1,9})?");
  private static final Pattern INFINITE = Pattern.compile("(?i)[-+]?inf(inity)?");
  private static final Pattern ONE_GROUP_OR_FRACTION =
      Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern POINT_GROUPED = grouped(',', '.');
  private static final Pattern COMMA_GROUPED = grouped('.', ',');
  private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?[\\d.\\p{Zs}]*,\\d+");
  private static final Pattern GROUP_MARKS = Pattern.compile("['\\p{Zs}]");

  /** A spreadsheet may write 12 as 12.0, but 1.23457E+11 has lost its last digits. */
  String whole(String text) {
    if (isDigits(text)) {
      return text;
    }
    if (decimalMark == null && ONE_GROUP_OR_FRACTION.matcher(text).matches()) {
      throw ambiguous(text);
    }
    BigDecimal number = new BigDecimal(fractional(text));
    if (number.scale() < 0) {
      throw new InvalidValueException(
          Messages.quote(text) + " may have been rounded; save the number with all its digits");
    }
    if (number.scale() > LONGEST || number.stripTrailingZeros().scale() > 0) {
      throw new InvalidValueException(Messages.quote(text) + " is not a whole number");
    }
    return number.toBigInteger().toString();
  }

  /** A float or a double, which the JDK would silently let overflow. */
  String floating(String text, double largest) {
    if (text.equalsIgnoreCase("NaN")) {
      return "NaN";
    }
    if (INFINITE.matcher(text).matches()) {
      return text.startsWith("-") ? "-Infinity" : "Infinity";
    }
    String plain = fractional(text);
    if (Math.abs(Double.parseDouble(plain)) > largest) {
      throw new InvalidValueException(Messages.quote(text) + " is too large for its type");
    }
    return plain;
  }

  String fractional(String text) {
    if (text.length() > LONGEST) {
      throw new InvalidValueException("a number may have %,d digits at most".formatted(LONGEST));
    }
    String plain = decimalMark != null && decimalMark == ',' ? withComma(text) : withPoint(text);
    if (!PLAIN.matcher(plain).matches()) {
      throw new InvalidValueException(Messages.quote(text) + " is not a number");
    }
    return plain;
  }

  private String withPoint(String text) {
    boolean grouped = POINT_GROUPED.matcher(text).matches();
    if (decimalMark == null && DECIMAL_COMMA.matcher(text).matches()) {
      throw ambiguous(text);
    }
    return grouped ? GROUP_MARKS.matcher(text).replaceAll("").replace(",", "") : text;
  }

  private static String withComma(String text) {
    if (COMMA_GROUPED.matcher(text).matches()) {
      return GROUP_MARKS.matcher(text).replaceAll("").replace(".", "").replace(',', '.');
    }
    if (text.contains(".")) {
      throw new InvalidValueException(
          Messages.quote(text) + " has a point, though the decimal mark is a comma");
    }
    return text.replace(',', '.');
  }

  private static boolean isDigits(String text) {
    for (int i = text.length() > 1 && text.charAt(0) == '-' ? 1 : 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return text.length() <= LONGEST;
  }

  private static InvalidValueException ambiguous(String text) {
    return new InvalidValueException(
        Messages.quote(text)
            + " depends on whether the file has a decimal comma or a decimal point;"
            + " say which with --decimal-mark ',' or '.'");
  }

  private static Pattern grouped(char groupMark, char decimalMark) {
    return Pattern.compile(
        "[-+]?[1-9]\\d{0,2}(?:[%c'\\p{Zs}]\\d{3})++(?:[%c]\\d+)?"
            .formatted(groupMark, decimalMark));
  }
}
