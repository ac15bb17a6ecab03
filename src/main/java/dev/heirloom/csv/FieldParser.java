package dev.heirloom.csv;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.CompositeText;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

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
    return type.parse(respell(type, text));
  }

  /** The text that the type itself reads, which has no date formats, zones or decimal commas. */
  private String respell(DataType type, String text) {
    if (type.unreversed() instanceof CompositeType composite) {
      List<DataType> types = composite.types();
      return respellParts(text, (i, part) -> i < types.size() ? respell(types.get(i), part) : part);
    }
    if (type.unreversed() instanceof DynamicCompositeType dynamic) {
      return respellParts(text, (i, part) -> respellLabelled(dynamic, part));
    }
    return type.unreversed() instanceof ScalarType scalar ? respellScalar(scalar, text) : text;
  }

  private static String respellParts(String text, BiFunction<Integer, String, String> respell) {
    CompositeText given = CompositeText.split(text);
    List<String> parts = new ArrayList<>();
    for (String part : given.parts()) {
      parts.add(respell.apply(parts.size(), part));
    }
    return new CompositeText(parts, given.end()).join();
  }

  /** A part such as {@code t@2024-01-31}. One without a known label is left to be refused. */
  private String respellLabelled(DynamicCompositeType dynamic, String part) {
    int at = part.indexOf('@', 1);
    if (at < 0) {
      return part;
    }
    DataType type =
        at == 1 ? dynamic.aliases().get(part.charAt(0)) : DataType.named(part.substring(0, at));
    return type == null ? part : part.substring(0, at + 1) + respell(type, part.substring(at + 1));
  }

  private String respellScalar(ScalarType type, String field) {
    if (type == ScalarType.UTF8 || type == ScalarType.ASCII) {
      return field;
    }
    // Formatted cells have no-break spaces and the typographer's minus.
    String text =
        field.replace('\u00a0', ' ').replace('\u202f', ' ').replace('\u2212', '-').strip();
    if (text.isEmpty()) {
      if (!type.accepts(Bytes.EMPTY)) {
        throw new InvalidValueException("it is empty, which a " + type.simpleName() + " cannot be");
      }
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
