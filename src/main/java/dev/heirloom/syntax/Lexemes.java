package dev.heirloom.syntax;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A recursive-descent parser's place in its source. It remembers everything that was tried at that
 * place, so that an error can say what was expected.
 */
public final class Lexemes<K extends Enum<K>> {
  public static final int DEEPEST_NESTING = 64;
  private static final int LONGEST_QUOTE = 40;

  private final Lexer<K> lexer;
  private final CharSequence source;
  private final List<Lexeme<K>> ahead = new ArrayList<>();
  private final Set<String> tried = new LinkedHashSet<>();
  private int scanned;
  private int depth;

  public Lexemes(Lexer<K> lexer, CharSequence source) {
    this.lexer = lexer;
    this.source = source;
  }

  public Optional<Lexeme<K>> peek() {
    return peek(0);
  }

  /** The lexeme that follows the next {@code skipped} ones, without taking any. */
  public Optional<Lexeme<K>> peek(int skipped) {
    while (ahead.size() <= skipped) {
      Optional<Lexeme<K>> next = lexer.next(source, scanned);
      if (next.isEmpty()) {
        return next;
      }
      ahead.add(next.get());
      scanned = next.get().end();
    }
    return Optional.of(ahead.get(skipped));
  }

  public Lexeme<K> take() {
    Lexeme<K> next = peek().orElseThrow(this::unexpected);
    ahead.remove(0);
    tried.clear();
    return next;
  }

  /** Whether a keyword or symbol comes next, in any letter case. */
  public boolean isAt(String text) {
    tried.add(text);
    return isAhead(0, text);
  }

  /** Like {@link #isAt}, past {@code skipped} lexemes. No error will list it as expected. */
  public boolean isAhead(int skipped, String text) {
    return peek(skipped).filter(next -> next.text().equalsIgnoreCase(text)).isPresent();
  }

  /** Takes a keyword or symbol if it comes next. Any further ones must then follow it. */
  public boolean accept(String text, String... following) {
    if (!isAt(text)) {
      return false;
    }
    take();
    expect(following);
    return true;
  }

  /** Takes a lexeme of this kind if one comes next. An error would call it {@code description}. */
  public Optional<Lexeme<K>> accept(K kind, String description) {
    tried.add(description);
    return peek().filter(next -> next.kind() == kind).map(next -> take());
  }

  public void expect(String... texts) {
    for (String text : texts) {
      if (!accept(text)) {
        throw unexpected();
      }
    }
  }

  public Lexeme<K> expect(K kind, String description) {
    return accept(kind, description).orElseThrow(this::unexpected);
  }

  /** Takes the name of one of an enum's constants. */
  public <E extends Enum<E>> E expectConstant(Class<E> type) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> accept(constant.name().toLowerCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(this::unexpected);
  }

  public void expectEnd() {
    tried.add("the end");
    if (peek().isPresent()) {
      throw unexpected();
    }
  }

  /** One item or more, with {@code separator} between them. */
  public <T> List<T> separatedBy(String separator, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(separator));
    return items;
  }

  /** What a rule reads between two symbols. */
  public <T> T between(String opening, Supplier<T> rule, String closing) {
    expect(opening);
    T result = rule.get();
    expect(closing);
    return result;
  }

  /** Runs a rule that may contain itself, and refuses to go past {@link #DEEPEST_NESTING}. */
  public <T> T nested(Supplier<T> rule) {
    if (++depth > DEEPEST_NESTING) {
      throw error("more than " + DEEPEST_NESTING + " levels of nesting");
    }
    T result = rule.get();
    depth--;
    return result;
  }

  /** The keywords, symbols and descriptions that were tried here, in order. */
  public List<String> tried() {
    return List.copyOf(tried);
  }

  /** An error that lists all that was tried here. */
  public SyntaxException unexpected() {
    List<String> options = tried.stream().map(Lexemes::described).toList();
    int last = options.size() - 1;
    return expected(
        switch (options.size()) {
          case 0 -> "more";
          case 1 -> options.get(0);
          default -> String.join(", ", options.subList(0, last)) + " or " + options.get(last);
        });
  }

  /** An error that names one thing, for places where the list of options would be long. */
  public SyntaxException expected(String description) {
    String found = peek().map(next -> quoted(next.text())).orElse("the end");
    return error("expected " + description + ", but found " + found);
  }

  /** An error at the next lexeme. */
  public SyntaxException error(String problem) {
    return new SyntaxException(
        Place.in(source, peek().map(Lexeme::offset).orElse(scanned)), problem);
  }

  /** Descriptions have spaces in them; keywords and symbols do not. */
  private static String described(String option) {
    return option.contains(" ") ? option : quoted(option);
  }

  private static String quoted(String text) {
    String shown = Texts.shorten(text, LONGEST_QUOTE);
    return shown.startsWith("'") ? shown : "'" + shown + "'";
  }
}
