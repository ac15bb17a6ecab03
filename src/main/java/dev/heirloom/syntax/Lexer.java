package dev.heirloom.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts text into lexemes of a language's own kinds. The first rule that matches wins. Patterns
 * should repeat groups possessively, or long input overflows the regex engine's stack.
 */
public final class Lexer<K extends Enum<K>> {
  private final Pattern ignored;
  private final List<Rule<K>> rules;

  private record Rule<K>(K kind, Pattern pattern) {}

  private Lexer(Pattern ignored, List<Rule<K>> rules) {
    this.ignored = ignored;
    this.rules = rules;
  }

  /** A lexer with no rules yet, which skips spaces and comments that match {@code regex}. */
  public static <K extends Enum<K>> Lexer<K> ignoring(String regex) {
    return new Lexer<>(Pattern.compile("(?:" + regex + ")*+", Pattern.DOTALL), List.<Rule<K>>of());
  }

  public Lexer<K> with(K kind, String regex) {
    List<Rule<K>> longer = new ArrayList<>(rules);
    longer.add(new Rule<>(kind, Pattern.compile(regex, Pattern.DOTALL)));
    return new Lexer<>(ignored, longer);
  }

  /** The first lexeme from {@code offset} on, if any. Throws {@link SyntaxException} on junk. */
  public Optional<Lexeme<K>> next(CharSequence source, int offset) {
    Matcher matcher = ignored.matcher(source).region(offset, source.length());
    int start = matcher.lookingAt() ? matcher.end() : offset;
    if (start == source.length()) {
      return Optional.empty();
    }
    for (Rule<K> rule : rules) {
      if (matcher.usePattern(rule.pattern).region(start, source.length()).lookingAt()) {
        return Optional.of(new Lexeme<>(rule.kind, matcher.group(), start));
      }
    }
    char found = source.charAt(start);
    throw new SyntaxException(
        source,
        start,
        found == '\'' || found == '"'
            ? "this quote is never closed"
            : "unexpected character '"
                + Character.toString(Character.codePointAt(source, start))
                + "'");
  }
}
