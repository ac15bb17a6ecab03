package dev.heirloom.syntax;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** How CQL quotes and comments, on which the server's parser and the shell must agree. */
public final class CqlText {
  public static final List<Span> COMMENTS =
      List.of(Span.comment("--|//", "[^\\r\\n]*+"), Span.BLOCK_COMMENT);
  public static final List<Span> STRINGS =
      List.of(Span.string("'", "(?:[^']++|'')*+'"), Span.string("\\$\\$", ".*?\\$\\$"));
  public static final List<Span> QUOTED_NAMES = List.of(Span.string("\"", "(?:[^\"]++|\"\")*+\""));

  private static final Set<String> RESERVED =
      Set.of(
          """
          add allow alter and apply asc authorize batch begin by columnfamily create delete desc \
          describe drop from grant if in index infinity insert into keyspace limit modify nan \
          norecursive not null of on or order primary rename revoke schema select set table to \
          token truncate unlogged update use using where with"""
              .split(" "));

  /** Cassandra 3 and later reserve these as well. Heirloom takes them for names, as 2.2 did. */
  private static final Set<String> RESERVED_LATER =
      Set.of(
          "default entries execute false full is materialized mbean mbeans replace true unset view"
              .split(" "));

  private CqlText() {}

  /** Whether a word in lower case can be a name only in quotes. */
  public static boolean isReserved(String word) {
    return RESERVED.contains(word);
  }

  /** The name as any release's CQL reads it back: in double quotes only if it needs them. */
  public static String quoteName(String name) {
    boolean isBare =
        name.matches("[a-z][a-z0-9_]*") && !isReserved(name) && !RESERVED_LATER.contains(name);
    return isBare ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  /** The string that stands for this text. */
  public static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** The literal of a map of strings, in the order of its keys. */
  public static String quote(Map<String, String> map) {
    return map.entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .map(entry -> quote(entry.getKey()) + ": " + quote(entry.getValue()))
        .collect(joining(", ", "{", "}"));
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
