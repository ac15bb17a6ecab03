package dev.heirloom.csv;

import static dev.heirloom.syntax.CqlText.quoteName;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.heirloom.bulk.Messages;
import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.plan.CqlLiterals;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.CompositeText;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the text of a field into a value of a type. */
final class FieldParser {
  private static final Pattern HEX = Pattern.compile("(?:0x)?(\\p{XDigit}*+)");

  private final boolean isDsbulk;
  private final Numbers numbers;
  private final Dates dates;

  FieldParser(CsvFormat format) throws CsvException {
    isDsbulk = format.dialect == CsvDialect.DSBULK;
    numbers = new Numbers(format.decimalMark);
    dates = new Dates(format.dateFormat, format.timeZone);
  }

  /** Throws {@code InvalidValueException} with the cause. */
  Bytes parse(DataType type, String text) {
    if (type == ScalarType.UTF8) {
      // The commonest case. Text that was decoded needs none of the type's checks.
      return Bytes.ofUtf8(text);
    }
    if (hasParts(type) && !HEX.matcher(text).matches()) {
      return CqlLiterals.parse(type.unreversed(), isDsbulk ? literalOfJson(type, text) : text);
    }
    return type.parse(respell(type, text));
  }

  /** Whether values of this type are written in CQL's syntax. */
  static boolean hasParts(DataType type) {
    DataType base = type.unreversed();
    return base instanceof CollectionType || base instanceof TupleType || base instanceof UserType;
  }

  /** Formatted cells have no-break spaces and the typographer's minus. */
  static String tidy(String field) {
    return field.replace('\u00a0', ' ').replace('\u202f', ' ').replace('\u2212', '-').strip();
  }

  private String literalOfJson(DataType type, String text) {
    try {
      return literal(type.unreversed(), JsonParser.parseString(text));
    } catch (JsonParseException
        | IllegalStateException
        | UnsupportedOperationException
        | IndexOutOfBoundsException e) {
      throw new InvalidValueException(
          Messages.quote(text) + " is not the JSON of a " + CqlTypes.nameOf(type));
    }
  }

  private String literal(DataType type, JsonElement json) {
    List<String> parts = new ArrayList<>();
    if (json.isJsonNull()) {
      return "null";
    } else if (type instanceof UserType user) {
      for (var field : json.getAsJsonObject().entrySet()) {
        DataType fieldType = user.fieldTypes().get(user.fieldNames().indexOf(field.getKey()));
        parts.add(quoteName(field.getKey()) + ": " + literal(fieldType, field.getValue()));
      }
    } else if (type instanceof TupleType tuple) {
      json.getAsJsonArray()
          .forEach(value -> parts.add(literal(tuple.types().get(parts.size()), value)));
      return "(" + String.join(", ", parts) + ")";
    } else if (!(type instanceof CollectionType collection)) {
      return CqlLiterals.format(type, parse(type, json.getAsString()));
    } else if (collection.kind() == CollectionType.Kind.MAP) {
      DataType keys = collection.itemType(0);
      for (var entry : json.getAsJsonObject().entrySet()) {
        String key = CqlLiterals.format(keys, parse(keys, entry.getKey()));
        parts.add(key + ": " + literal(collection.itemType(1), entry.getValue()));
      }
    } else {
      json.getAsJsonArray().forEach(value -> parts.add(literal(collection.itemType(0), value)));
      if (collection.kind() == CollectionType.Kind.LIST) {
        return "[" + String.join(", ", parts) + "]";
      }
    }
    return "{" + String.join(", ", parts) + "}";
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
    String text = tidy(field);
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
      case BYTES -> hex(text);
      case BOOLEAN -> truth(text);
      default -> text;
    };
  }

  private String hex(String text) {
    Matcher hex = HEX.matcher(text);
    boolean isHex = hex.matches() && text.length() % 2 == 0;
    if (isHex && (!isDsbulk || text.startsWith("0x"))) {
      return hex.group(1);
    }
    if (!isDsbulk) {
      throw new InvalidValueException(
          Messages.quote(text)
              + " is not hex, as a blob must be. For text in a family without types give --assume"
              + " utf8, and for base64 --dialect dsbulk");
    }
    try {
      return Bytes.wrap(Base64.getDecoder().decode(text)).toHex();
    } catch (IllegalArgumentException e) {
      throw new InvalidValueException(Messages.quote(text) + " is not base64");
    }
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
