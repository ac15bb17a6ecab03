package dev.heirloom.syntax;

import java.util.List;
import java.util.Locale;

/** How CQL quotes and comments, on which the server's parser and the shell must agree. */
public final class CqlText {
  public static final List<Span> COMMENTS =
      List.of(Span.comment("--|//", "[^\\r\\n]*+"), Span.BLOCK_COMMENT);
  public static final List<Span> STRINGS =
      List.of(Span.string("'", "(?:[^']++|'')*+'"), Span.string("\\$\\$", ".*?\\$\\$"));
  public static final List<Span> QUOTED_NAMES = List.of(Span.string("\"", "(?:[^\"]++|\"\")*+\""));

  private CqlText() {}

  /** The string that stands for this text. */
  public static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** The contents of a string or a quoted name. */
  public static String unquote(String quoted) {
    if (quoted.startsWith("$$")) {
      return quoted.substring(2, quoted.length() - 2);
    }
    String quote = quoted.substring(0, 1);
    return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
  }

  /** What a name means: a bare one in lower case, and a quoted one as it is. */
  public static String name(String written) {
    return written.startsWith("\"") ? unquote(written) : written.toLowerCase(Locale.ROOT);
  }
}
