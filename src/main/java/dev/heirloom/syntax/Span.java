package dev.heirloom.syntax;

import java.util.regex.Pattern;

/**
 * A kind of string or comment. It is given in two halves, so that a reader of lines can follow one
 * across them.
 *
 * @param rest matches from the opening, or from any line's start, up to and including the closing
 */
public record Span(Pattern opening, Pattern rest, boolean isComment) {
  public static final Span BLOCK_COMMENT = comment("/\\*", ".*?\\*/");

  public static Span string(String opening, String rest) {
    return new Span(Pattern.compile(opening), Pattern.compile(rest, Pattern.DOTALL), false);
  }

  public static Span comment(String opening, String rest) {
    return new Span(Pattern.compile(opening), Pattern.compile(rest, Pattern.DOTALL), true);
  }

  /** What to say of an opening that has no closing. */
  public String neverClosed() {
    return "this " + (isComment ? "comment" : "quote") + " is never closed";
  }

  String regex() {
    return "(?:" + opening.pattern() + ")" + rest.pattern();
  }
}
