package dev.heirloom.cql.parse;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Term.Literal;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.syntax.Lexeme;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.type.CollectionType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads terms, and numbers the bind markers among them. */
final class TermGrammar {
  static final int MOST_MARKERS = 65_535;

  /** Reading a number takes time that grows with the square of its length. */
  static final int LONGEST_NUMBER = 1_000;

  private final StatementSource source;
  private final Lexemes<CqlLexeme> in;
  private final TypeGrammar types;
  private int markers;

  TermGrammar(StatementSource source) {
    this.source = source;
    this.in = source.lexemes();
    this.types = new TypeGrammar(source);
  }

  Term term() {
    source.countTerm();
    Lexeme<CqlLexeme> next = in.peek().orElseThrow(() -> in.expected("a value"));
    return switch (next.kind()) {
      case STRING -> new Literal(Literal.Kind.STRING, CqlText.unquote(in.take().text()));
      case UUID -> new Literal(Literal.Kind.UUID, in.take().text());
      case HEX -> new Literal(Literal.Kind.HEX, in.take().text());
      case DURATION -> number(Literal.Kind.DURATION);
      case INTEGER -> number(Literal.Kind.INTEGER);
      case FLOAT -> number(Literal.Kind.FLOAT);
      case WORD, QUOTED_NAME -> word();
      case SYMBOL -> in.nested(this::punctuated);
    };
  }

  /** Terms in brackets, of which there may be none. */
  List<Term> bracketed() {
    in.expect("(");
    return until(")");
  }

  private Term number(Literal.Kind kind) {
    String text = in.take().text();
    if (text.length() > LONGEST_NUMBER) {
      throw invalid("A number may have at most " + LONGEST_NUMBER + " digits");
    }
    return new Literal(kind, text);
  }

  private Term word() {
    if (source.textAt(0).equals("system")
        && source.textAt(1).equals(".")
        && source.textAt(3).equals("(")) {
      in.expect("system", ".");
    }
    if (in.accept("NULL")) {
      return Term.NULL;
    }
    if (in.isAt("true") || in.isAt("false")) {
      return new Literal(Literal.Kind.BOOLEAN, in.take().text());
    }
    if (in.isAt("NaN") || in.isAt("Infinity")) {
      return notFinite("");
    }
    if (source.textAt(1).equals("(")) {
      return withFields(in.nested(this::call));
    }
    if (!source.isAtName()) {
      throw in.expected("a value or a column");
    }
    return withFields(new Term.ColumnName(source.name()));
  }

  /** The term, or the field of it that follows, as in {@code address.street}. */
  private Term withFields(Term term) {
    return in.isAhead(0, ".") && in.accept(".")
        ? in.nested(() -> withFields(new Term.Field(term, source.name())))
        : term;
  }

  private Term notFinite(String sign) {
    if (in.accept("NaN")) {
      return new Literal(Literal.Kind.FLOAT, "NaN");
    }
    in.expect("Infinity");
    return new Literal(Literal.Kind.FLOAT, sign + "Infinity");
  }

  private Term call() {
    if (in.accept("CAST", "(")) {
      Term term = term();
      return new Term.Cast(term, in.between("AS", types::type, ")"));
    }
    String function = in.accept("token") ? "token" : source.name();
    in.expect("(");
    if (function.equals("count") && (in.accept("*", ")") || in.accept("1", ")"))) {
      return new Term.Call(function, List.of());
    }
    return new Term.Call(function, until(")"));
  }

  private Term punctuated() {
    if (in.accept("?")) {
      return marker(null);
    }
    if (in.accept(":")) {
      return marker(source.name());
    }
    if (in.accept("-")) {
      return notFinite("-");
    }
    if (in.accept("[")) {
      return new Term.Collection(CollectionType.Kind.LIST, until("]"));
    }
    if (in.accept("{")) {
      return setOrMap();
    }
    if (types.isAtHint()) {
      return new Term.Hint(in.between("(", types::type, ")"), term());
    }
    if (in.isAt("(")) {
      return new Term.Tuple(source.bracketed(this::term));
    }
    throw in.expected("a value");
  }

  private Term marker(@Nullable String name) {
    if (markers == MOST_MARKERS) {
      throw invalid("A statement may have at most " + MOST_MARKERS + " bind markers");
    }
    return new Term.Marker(markers++, name);
  }

  private Term setOrMap() {
    List<Term> items = new ArrayList<>();
    boolean isMap = false;
    while (!in.accept("}")) {
      if (!items.isEmpty()) {
        in.expect(",");
      }
      items.add(term());
      isMap |= items.size() == 1 && in.isAt(":");
      if (isMap) {
        in.expect(":");
        items.add(term());
      }
    }
    return new Term.Collection(isMap ? CollectionType.Kind.MAP : CollectionType.Kind.SET, items);
  }

  private List<Term> until(String closing) {
    List<Term> items = in.isAt(closing) ? List.of() : in.separatedBy(",", this::term);
    in.expect(closing);
    return items;
  }
}
