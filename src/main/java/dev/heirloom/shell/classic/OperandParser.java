package dev.heirloom.shell.classic;

import dev.heirloom.shell.classic.Operand.Literal;
import dev.heirloom.shell.classic.SettingValue.Entries;
import dev.heirloom.shell.classic.SettingValue.Items;
import dev.heirloom.syntax.Lexeme;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.syntax.Lexer;
import dev.heirloom.syntax.Place;
import dev.heirloom.syntax.Span;
import dev.heirloom.syntax.SyntaxException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The small parts of the grammar: names, numbers, terms and the values of settings. */
final class OperandParser {
  private static final String WORD = "-?[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_-]*+";

  /** A word may hold dashes, so {@code a--b} starts no comment. */
  private static final Span LINE_COMMENT =
      Span.comment("(?<![\\p{L}\\p{M}\\p{N}_-])--", "[^\\n]*+");

  private static final Span ESCAPED = Span.string("'", "(?:[^'\\\\]++|\\\\.)*+'");
  private static final Span VERBATIM = Span.string("\"", "[^\"]*+\"");

  enum Kind {
    WORD,
    STRING,
    SYMBOL
  }

  static final Lexer<Kind> LEXER =
      Lexer.<Kind>ignoring("[\\s\\h]++", List.of(LINE_COMMENT, Span.BLOCK_COMMENT))
          .with(Kind.WORD, WORD)
          .with(Kind.STRING, List.of(ESCAPED, VERBATIM))
          .with(Kind.SYMBOL, "[<>]=?|[\\[\\](){},.:/=?]");

  private final String source;
  private final Lexemes<Kind> in;

  OperandParser(String source) {
    this.source = source;
    this.in = new Lexemes<>(LEXER, source);
  }

  Lexemes<Kind> lexemes() {
    return in;
  }

  String name(String description) {
    return literal(description).text();
  }

  Optional<String> optionalName(String description) {
    return optionalLiteral(description).map(Literal::text);
  }

  /** Words joined by dots: a host, a class or a fraction. */
  String dotted(String description) {
    return String.join(".", in.separatedBy(".", () -> name(description)));
  }

  long number(String description, long least, long most) {
    Optional<BigInteger> number =
        in.peek()
            .map(Lexeme::text)
            .filter(text -> text.matches("-?\\d{1,40}"))
            .map(BigInteger::new);
    if (number.isEmpty()) {
      throw in.expected(description);
    }
    if (number.get().compareTo(BigInteger.valueOf(least)) < 0
        || number.get().compareTo(BigInteger.valueOf(most)) > 0) {
      throw in.expected("%s from %d to %d".formatted(description, least, most));
    }
    in.take();
    return number.get().longValue();
  }

  int count(String description, int least) {
    return (int) number(description, least, Integer.MAX_VALUE);
  }

  Operand term(String description) {
    if (!in.isAhead(1, "(") || in.peek().orElseThrow().kind() != Kind.WORD) {
      return dottedLiteral(description);
    }
    String known = "a function (" + String.join(", ", TypeFunction.names()) + ")";
    TypeFunction function =
        TypeFunction.named(in.peek().orElseThrow().text()).orElseThrow(() -> in.expected(known));
    in.take();
    String argument =
        in.between("(", () -> in.isAt(")") ? "" : dottedLiteral("an argument").text(), ")");
    return new Operand.Call(function, argument);
  }

  SettingValue settingValue(String description) {
    if (in.accept("[")) {
      List<Entries> items = new ArrayList<>();
      while (!in.accept("]")) {
        items.add(entries());
        in.accept(",");
      }
      return new Items(items);
    }
    if (in.accept(".")) {
      return Literal.verbatim("." + name("the digits of a fraction"));
    }
    return in.isAt("{") ? entries() : term(description);
  }

  private Entries entries() {
    in.expect("{");
    Map<String, SettingValue> entries = new LinkedHashMap<>();
    if (!in.isAt("}")) {
      do {
        String name = dotted("a name");
        in.expect(":");
        entries.put(name, in.nested(() -> settingValue("a value")));
      } while (in.accept(","));
    }
    in.expect("}");
    return new Entries(entries);
  }

  private Literal dottedLiteral(String description) {
    return in.isAhead(1, ".") ? Literal.verbatim(dotted(description)) : literal(description);
  }

  private Literal literal(String description) {
    return optionalLiteral(description).orElseThrow(in::unexpected);
  }

  private Optional<Literal> optionalLiteral(String description) {
    return in.accept(Kind.WORD, description)
        .map(word -> Literal.verbatim(word.text()))
        .or(() -> in.accept(Kind.STRING, description).map(this::unquote));
  }

  private Literal unquote(Lexeme<Kind> string) {
    String text = string.text();
    if (text.startsWith("\"")) {
      return Literal.verbatim(text.substring(1, text.length() - 1));
    }
    if (Quoting.BROKEN_UNICODE_ESCAPE.matcher(text).lookingAt()) {
      throw new SyntaxException(
          Place.in(source, string.offset()),
          "in this string, \\u must be followed by four hex digits");
    }
    return Quoting.unquote(text);
  }
}
