package dev.heirloom.syntax;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps users' text from flooding, or giving commands to, the log or terminal that shows it. */
public final class Texts {
  private Texts() {}

  /** The first {@code longest} characters, and an ellipsis if there were more. */
  public static String shorten(String text, int longest) {
    return text.length() > longest ? text.substring(0, longest) + "..." : text;
  }

  /** Replaces each character that {@code unsafe} matches with the spelling of its code point. */
  public static String escape(String text, Pattern unsafe, IntFunction<String> spelling) {
    return unsafe
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement(spelling.apply(found.group().codePointAt(0))));
  }

  /** Says what went wrong in one line. For two of its exceptions, the JDK gives only the path. */
  public static String describe(Throwable failure) {
    if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist";
    }
    if (failure instanceof AccessDeniedException denied) {
      return "no permission to use " + denied.getFile();
    }
    return Objects.toString(failure.getMessage(), failure.toString());
  }
}
