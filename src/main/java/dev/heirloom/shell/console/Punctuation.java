package dev.heirloom.shell.console;

import dev.heirloom.syntax.Span;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where a language's semicolons do not end a statement.
 *
 * @param block a statement that holds others, if the language has one
 */
public record Punctuation(List<Span> spans, Optional<Block> block) {

  /** The words that begin and end a block, as found in text without its strings and comments. */
  public record Block(Pattern beginning, Pattern end, String endSpelling) {}
}
