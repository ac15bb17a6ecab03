package dev.heirloom.shell.console;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where a language's semicolons do not end a statement.
 *
 * @param block a statement that holds others, if the language has one
 */
public record Punctuation(List<Span> spans, Optional<Block> block) {
  /**
   * A string or a comment.
   *
   * @param rest matches the remainder up to and including the closing mark, within one line
   */
  public record Span(Pattern opening, Pattern rest, boolean isComment) {
    public static Span string(String opening, String rest) {
      return new Span(Pattern.compile(opening), Pattern.compile(rest, Pattern.DOTALL), false);
    }

    public static Span comment(String opening, String rest) {
      return new Span(Pattern.compile(opening), Pattern.compile(rest, Pattern.DOTALL), true);
    }
  }

  /** The words that begin and end a block, as found in text without its strings and comments. */
  public record Block(Pattern beginning, Pattern end, String endSpelling) {}
}
