package dev.heirloom.csv;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The fields of an export, which load back to the very same bytes. An apostrophe goes before what a
 * spreadsheet would run, and before the hex of a value that its type's text cannot spell.
 */
final class ExportText {
  private static final String RAW = "'0x";
  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?(E[-+]?\\d+)?");
  private static final String NEEDS_GUARD = "=+-@'\t\r\n\uff1d\uff0b\uff0d\uff20";

  private final FieldParser parser;

  ExportText(FieldParser parser) {
    this.parser = parser;
  }

  static List<String> header(FamilyDefinition family) {
    return family.isSuper()
        ? List.of("key", "super", "name", "value")
        : List.of("key", "name", "value");
  }

  String format(DataType type, Bytes value) {
    try {
      // A validator that was changed after the write may not hold the value at all.
      type.validate(value);
      String text = spell(type, value);
      if (parser.parse(type, text).equals(value)) {
        return needsGuard(text) ? "'" + text : text;
      }
      return RAW + value.toHex();
    } catch (InvalidValueException e) {
      return RAW + value.toHex();
    }
  }

  Bytes parse(DataType type, String field) {
    if (field.startsWith(RAW)) {
      Bytes value = ScalarType.BYTES.parse(field.substring(RAW.length()));
      type.validate(value);
      return value;
    }
    boolean guarded = field.startsWith("'") && needsGuard(field.substring(1));
    return parser.parse(type, guarded ? field.substring(1) : field);
  }

  /** A spreadsheet would take a blob such as 0012 or 1e10 for a number. */
  private static String spell(DataType type, Bytes value) {
    boolean isBlob = type.unreversed() == ScalarType.BYTES && !value.isEmpty();
    return isBlob ? "0x" + value.toHex() : type.format(value);
  }

  private static boolean needsGuard(String text) {
    String visible = text.stripLeading();
    return (startsBadly(text) || startsBadly(visible)) && !NEGATIVE_NUMBER.matcher(text).matches();
  }

  private static boolean startsBadly(String text) {
    return !text.isEmpty() && NEEDS_GUARD.indexOf(text.charAt(0)) >= 0;
  }
}
