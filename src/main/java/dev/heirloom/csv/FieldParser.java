package dev.heirloom.csv;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;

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
    return type.parse(
        type.unreversed() instanceof ScalarType scalar ? respell(scalar, text) : text);
  }

  private String respell(ScalarType type, String field) {
    if (type == ScalarType.UTF8 || type == ScalarType.ASCII) {
      return field;
    }
    String text = field.strip();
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
      default -> text;
    };
  }
}
