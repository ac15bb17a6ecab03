package dev.heirloom.csv;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which programs quote and escape their files. */
public enum CsvDialect {
  /** RFC 4180: a quote inside quotes is doubled, and a backslash is a character like any other. */
  PLAIN,

  /** cqlsh's {@code COPY TO}: backslashes escape quotes, backslashes and control characters. */
  CQLSH,

  /** DSBulk: backslashes escape quotes and backslashes, blobs are base64 and collections JSON. */
  DSBULK,

  /** Each whole line has quotes around it. Unless the format says so, there is no header. */
  QUOTED_LINES;

  /** Takes the place of an escaped quote while the line is split. Valid text never holds it. */
  private static final String HIDDEN_QUOTE = "\udc01";

  private static final Pattern ESCAPE = Pattern.compile("\\\\(x\\p{XDigit}{2}|.)", Pattern.DOTALL);
  private static final Pattern QUOTED_LINE = Pattern.compile("\"(.*)\"[,;\\t ]*+", Pattern.DOTALL);

  /** Whether spaces around a field that has no quotes belong to it. */
  boolean keepsSpaces() {
    return hasEscapes();
  }

  /** Rewrites a line, without its line break, so that a reader of plain CSV splits it rightly. */
  String prepare(String line) {
    if (hasEscapes()) {
      return replaceEscapes(line, code -> "\\" + code.replace("\"", HIDDEN_QUOTE));
    }
    Matcher quoted = QUOTED_LINE.matcher(line);
    if (this != QUOTED_LINES || !quoted.matches()) {
      return line;
    }
    // A spreadsheet doubles the quotes inside the line, and the tutorial's own file does not.
    String inner = quoted.group(1);
    return inner.replace("\"\"", "").contains("\"") ? inner : inner.replace("\"\"", "\"");
  }

  /** The text that a field of a prepared line stands for. */
  String unescape(String field) {
    return hasEscapes() ? replaceEscapes(field, this::meaning) : field;
  }

  private boolean hasEscapes() {
    return this == CQLSH || this == DSBULK;
  }

  private String meaning(String code) {
    return switch (code) {
      case HIDDEN_QUOTE -> "\"";
      case "\\" -> code;
      default -> this == CQLSH ? control(code) : "\\" + code;
    };
  }

  private static String control(String code) {
    return switch (code) {
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      default ->
          code.length() == 3
              ? Character.toString(Integer.parseInt(code.substring(1), 16))
              : "\\" + code;
    };
  }

  private static String replaceEscapes(String text, UnaryOperator<String> replacement) {
    return ESCAPE
        .matcher(text)
        .replaceAll(escape -> Matcher.quoteReplacement(replacement.apply(escape.group(1))));
  }
}
