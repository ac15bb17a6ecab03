package dev.heirloom.syntax;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Cuts text into lexemes of a language's own kinds. The first rule that matches wins. Patterns
 * should repeat groups possessively, or long input overflows the regex engine's stack.
 */
public final class Lexer<K extends Enum<K>> {
  private final Pattern ignored;
  private final List<Rule<K>> rules;
  private final List<Span> spans;

  private record Rule<K>(K kind, Pattern pattern) {}

  private Lexer(Pattern ignored, List<Rule<K>> rules, List<Span> spans) {
    this.ignored = ignored;
    this.rules = rules;
    this.spans = spans;
  }

  /** A lexer with no rules yet, which skips these comments and what matches {@code space}. */
  public static <K extends Enum<K>> Lexer<K> ignoring(String space, List<Span> comments) {
    Pattern ignored =
        Pattern.compile("(?:" + space + "|" + anyOf(comments) + ")*+", Pattern.DOTALL);
    return new Lexer<>(ignored, List.<Rule<K>>of(), comments);
  }

  public Lexer<K> with(K kind, String regex) {
    Rule<K> rule = new Rule<>(kind, Pattern.compile(regex, Pattern.DOTALL));
    return new Lexer<>(ignored, Stream.concat(rules.stream(), Stream.of(rule)).toList(), spans);
  }

  public Lexer<K> with(K kind, List<Span> strings) {
    List<Span> all = Stream.concat(spans.stream(), strings.stream()).toList();
    return new Lexer<>(ignored, with(kind, anyOf(strings)).rules, all);
  }

  /** The language's comments and strings. */
  public List<Span> spans() {
    return spans;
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
    throw new SyntaxException(Place.in(source, start), problemAt(source, start));
  }

  private String problemAt(CharSequence source, int offset) {
    for (Span span : spans) {
      if (span.opening().matcher(source).region(offset, source.length()).lookingAt()) {
        return span.neverClosed();
      }
    }
    // Text pasted from a page may hold look-alikes, such as a no-break space.
    int found = Character.codePointAt(source, offset);
    return (found < 0x80 ? "unexpected character '%c'" : "unexpected character '%c' (U+%<04X)")
        .formatted(found);
  }

  private static String anyOf(List<Span> spans) {
    return spans.stream().map(Span::regex).collect(joining("|"));
  }
}
