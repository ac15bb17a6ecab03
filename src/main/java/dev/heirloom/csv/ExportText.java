package dev.heirloom.csv;

import dev.heirloom.bulk.Expiry;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.cql.plan.CqlLiterals;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.NumberValues;
import dev.heirloom.type.ScalarType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an export, which load back to the very same bytes. An apostrophe goes before what a
 * spreadsheet would run, and before the hex of a value that its type's text cannot spell.
 */
record ExportText(FieldParser parser) {
  /** Among the expiries of a collection's elements, that of a lasting one. */
  static final String NEVER = "never";

  private static final String RAW = "'0x";
  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+(\\.\\d+)?(E[-+]?\\d+)?");
  private static final String NEEDS_GUARD = "=+-@'\t\r\n\uff1d\uff0b\uff0d\uff20";

  /** A CQL table's times follow all its values: the row's own first, and then each column's. */
  static List<String> header(RemoteTable table, boolean withTimes) {
    List<String> header = new ArrayList<>();
    if (table.isCql()) {
      table.definition().columns().forEach(column -> header.add(column.name()));
      Stream.concat(Stream.of("*"), table.definition().values().stream().map(TableColumn::name))
          .filter(name -> withTimes)
          .forEach(
              name -> header.addAll(List.of("writetime(" + name + ")", "expires(" + name + ")")));
      return header;
    }
    header.addAll(
        table.cells().isSuper()
            ? List.of("key", "super", "name", "value")
            : List.of("key", "name", "value"));
    header.addAll(withTimes ? List.of("timestamp", "expires") : List.of());
    return header;
  }

  /** The type in which a column's fields are written. */
  static DataType typeOf(TableColumn column) {
    return column.type() == ScalarType.COUNTER ? ScalarType.LONG : column.type().unreversed();
  }

  /**
   * The fields for the timestamp and the expiry of a value's cells, which may be none. If the cells
   * differ in either, both fields have a word for each cell.
   */
  static List<@Nullable String> times(List<LiveCell> cells) {
    List<String> timestamps = cells.stream().map(cell -> Long.toString(cell.timestamp())).toList();
    List<String> expiries = cells.stream().map(cell -> spell(cell.expiry())).toList();
    if (Set.copyOf(timestamps).size() > 1 || Set.copyOf(expiries).size() > 1) {
      return Arrays.asList(String.join(" ", timestamps), String.join(" ", expiries));
    }
    return cells.isEmpty()
        ? Arrays.asList(null, null)
        : Arrays.asList(
            timestamps.get(0), cells.get(0).expiry().expires() ? expiries.get(0) : null);
  }

  private static String spell(Expiry expiry) {
    return expiry.expires() ? Instant.ofEpochSecond(expiry.second()).toString() : NEVER;
  }

  /** In a CQL table an empty field is null, so a value of no bytes that is not text is marked. */
  String formatColumn(DataType type, Bytes value) {
    String text = format(type, value);
    return CellMaker.isVoid(text, type) ? RAW : text;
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

  private static String spell(DataType type, Bytes value) {
    DataType base = type.unreversed();
    if (value.isEmpty()) {
      return type.format(value);
    } else if (base == ScalarType.BYTES) {
      // A spreadsheet would take a blob such as 0012 or 1e10 for a number.
      return "0x" + value.toHex();
    } else if (base == ScalarType.DECIMAL && value.getInt(0) < 0) {
      // The type spells 1E+3 as 1000, which is another scale.
      return NumberValues.decode(ScalarType.DECIMAL, value).toString();
    }
    return FieldParser.hasParts(base) ? CqlLiterals.format(base, value) : type.format(value);
  }

  private static boolean needsGuard(String text) {
    String visible = text.stripLeading();
    return (startsBadly(text) || startsBadly(visible)) && !NEGATIVE_NUMBER.matcher(text).matches();
  }

  private static boolean startsBadly(String text) {
    return !text.isEmpty() && NEEDS_GUARD.indexOf(text.charAt(0)) >= 0;
  }
}
