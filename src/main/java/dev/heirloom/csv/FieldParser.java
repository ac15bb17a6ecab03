package dev.heirloom.csv;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.Locale;

/** Turns the text of a field into a value of a type. */
final class FieldParser {
  private final Numbers numbers;
  private final Dates dates;

  FieldParser(CsvFormat format) throws CsvException {
    numbers = new Numbers(format.decimalMark);
    dates = new Dates(format.dateFormat, format.timeZone);
  }

  /** Throws {@code InvalidValueException} with the cause. */
  Bytes parse(DataType type, String text) {
    if (type == ScalarType.UTF8) {
      // The commonest case. Text that was decoded needs none of the type's checks.
      return Bytes.ofUtf8(text);
    }
    if (!(type.unreversed() instanceof ScalarType scalar)) {
      return type.parse(text);
    }
    String respelled = respell(scalar, text);
    if (respelled.isEmpty() && !type.accepts(Bytes.EMPTY)) {
      throw new InvalidValueException("it is empty, which a " + scalar.simpleName() + " cannot be");
    }
    return type.parse(respelled);
  }

  private String respell(ScalarType type, String field) {
    if (type == ScalarType.UTF8 || type == ScalarType.ASCII) {
      return field;
    }
    // Formatted cells have no-break spaces and the typographer's minus.
    String text =
        field.replace('\u00a0', ' ').replace('\u202f', ' ').replace('\u2212', '-').strip();
    if (text.isEmpty()) {
      return text;
    }
    return switch (type) {
      case BYTE, SHORT, INT32, LONG, INTEGER -> numbers.whole(text);
      case FLOAT -> numbers.floating(text, Float.MAX_VALUE + Math.ulp(Float.MAX_VALUE) / 2.0);
      case DOUBLE -> numbers.floating(text, Double.MAX_VALUE);
      case DECIMAL -> numbers.fractional(text);
      case DATE, TIMESTAMP -> dates.timestamp(text);
      case SIMPLE_DATE -> dates.date(text);
      case TIME -> Dates.time(text);
      case BYTES -> text.startsWith("0x") ? text.substring(2) : text;
      case BOOLEAN -> truth(text);
      default -> text;
    };
  }

  /** As databases and people write it. */
  private static String truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "t", "y", "yes" -> "true";
      case "0", "f", "n", "no" -> "false";
      default -> text;
    };
  }
}
