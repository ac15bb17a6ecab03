package dev.heirloom.shell.classic;

import dev.heirloom.shell.console.Output;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How stored bytes are shown. A name or key is its plain text if that can be pasted back between
 * single or double quotes, and otherwise a term that can be pasted back as it stands.
 */
final class CellText {
  private static final Pattern LOOKS_LIKE_A_TERM =
      Pattern.compile("'.*'|bytes\\('.*'\\)", Pattern.DOTALL);
  private static final DateTimeFormatter MINUTES =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mmX", Locale.ROOT);

  private CellText() {}

  static String name(DataType type, Bytes name) {
    return exactText(type, name)
        .map(text -> needsEscapes(text) ? Quoting.quote(text) : text)
        .orElseGet(() -> asBytes(name));
  }

  /** A name as it is written in a script. */
  static String term(DataType type, Bytes name) {
    return exactText(type, name).map(Quoting::quoteInAscii).orElseGet(() -> asBytes(name));
  }

  static String value(DataType type, Bytes value) {
    return text(type, value).orElseGet(() -> asBytes(value));
  }

  /** What reads a script's output expects timestamps as cassandra-cli cut them: to the minute. */
  static String valueInScript(DataType type, Bytes value) {
    boolean isTimestamp = type == ScalarType.TIMESTAMP || type == ScalarType.DATE;
    return isTimestamp && value.length() == Long.BYTES
        ? MINUTES.format(Instant.ofEpochMilli(value.getLong(0)).atZone(ZoneId.systemDefault()))
        : value(type, value);
  }

  /** Empty if the type cannot hold these bytes, as happens after a wrong {@code assume}. */
  static Optional<String> text(DataType type, Bytes bytes) {
    return type.accepts(bytes) ? Optional.of(type.format(bytes)) : Optional.empty();
  }

  private static Optional<String> exactText(DataType type, Bytes name) {
    try {
      return text(type, name).filter(text -> type.parse(text).equals(name));
    } catch (InvalidValueException e) {
      return Optional.empty();
    }
  }

  private static boolean needsEscapes(String text) {
    boolean fitsNeitherQuote = text.contains("\"") && (text.contains("'") || text.contains("\\"));
    return fitsNeitherQuote
        || Output.hasControls(text)
        || LOOKS_LIKE_A_TERM.matcher(text).matches();
  }

  private static String asBytes(Bytes bytes) {
    return "bytes('" + bytes.toHex() + "')";
  }
}
