package dev.heirloom.shell.classic;

import dev.heirloom.shell.console.Output;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Strings in single quotes, whose escapes are Java's. */
final class Quoting {
  static final Pattern BROKEN_UNICODE_ESCAPE =
      Pattern.compile("(?:[^\\\\]++|\\\\u\\p{XDigit}{4}|\\\\[^u])*+\\\\u");

  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(u\\p{XDigit}{4}|[0-3]?[0-7]{1,2}|.)", Pattern.DOTALL);
  private static final Pattern LINE_BREAK = Pattern.compile("(?<!\\s)[ \\t]*+\\n\\s*+");

  private Quoting() {}

  /** As in cassandra-cli, a line break and the indentation around it count as one space. */
  static Operand.Literal unquote(String quoted) {
    String body = LINE_BREAK.matcher(quoted.substring(1, quoted.length() - 1)).replaceAll(" ");
    return new Operand.Literal(unescape(body, ":"), unescape(body, "\\:"));
  }

  static String quote(String text) {
    return "'" + Output.visible(text.replace("\\", "\\\\").replace("'", "\\'")) + "'";
  }

  /** Like {@link #quote}, for scripts that should survive any encoding. */
  static String quoteInAscii(String text) {
    StringBuilder ascii = new StringBuilder();
    for (char character : quote(text).replace("\"", "\\\"").toCharArray()) {
      ascii.append(character < 0x80 ? character : "\\u%04X".formatted((int) character));
    }
    return ascii.toString();
  }

  private static String unescape(String body, String escapedColon) {
    return ESCAPE
        .matcher(body)
        .replaceAll(escape -> Matcher.quoteReplacement(meaning(escape, escapedColon)));
  }

  private static String meaning(MatchResult escape, String escapedColon) {
    String code = escape.group(1);
    return switch (code.charAt(0)) {
      case 'b' -> "\b";
      case 't' -> "\t";
      case 'n' -> "\n";
      case 'f' -> "\f";
      case 'r' -> "\r";
      case ':' -> escapedColon;
      case 'u' -> Character.toString(Integer.parseInt(code.substring(1), 16));
      case '0', '1', '2', '3', '4', '5', '6', '7' -> Character.toString(Integer.parseInt(code, 8));
      default -> code;
    };
  }
}
