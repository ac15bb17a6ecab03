package dev.heirloom.cql.parse;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Select.Ordering;
import dev.heirloom.model.RequestException;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.syntax.Lexemes;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One statement's text as it is being read, with the rules for names that every part shares. */
final class StatementSource {
  /** Counts names and values, which bounds the memory that a parsed statement takes. */
  static final int MOST_TERMS = 250_000;

  private static final int LONGEST_NAME = 1_000;

  private final Lexemes<CqlLexeme> in;
  private final @Nullable String keyspace;
  private int terms;

  StatementSource(String text, @Nullable String keyspace) {
    this.in = new Lexemes<>(CqlLexeme.LEXER, text);
    this.keyspace = keyspace;
  }

  Lexemes<CqlLexeme> lexemes() {
    return in;
  }

  /** A bare name in lower case, or a quoted one as it is. */
  String name() {
    countTerm();
    if (!isAtName()) {
      throw in.expected(isAt(0, CqlLexeme.WORD) ? "a name (quote a reserved word)" : "a name");
    }
    String name = CqlText.name(in.take().text());
    if (name.isEmpty() || name.length() > LONGEST_NAME) {
      throw invalid("A name must have from 1 to " + LONGEST_NAME + " characters");
    }
    return name;
  }

  List<String> bracketedNames() {
    return bracketed(this::name);
  }

  /** One item or more, in brackets and with commas between them. */
  <T> List<T> bracketed(Supplier<T> item) {
    return in.between("(", () -> in.separatedBy(",", item), ")");
  }

  QualifiedName qualifiedName() {
    String first = name();
    if (in.accept(".")) {
      return new QualifiedName(first, name());
    }
    if (keyspace == null) {
      throw invalid(
          "No keyspace has been specified. USE a keyspace, or explicitly specify"
              + " keyspace.tablename");
    }
    return new QualifiedName(keyspace, first);
  }

  Ordering ordering() {
    String column = name();
    return new Ordering(column, !in.accept("ASC") && in.accept("DESC"));
  }

  boolean isAtName() {
    return isAt(0, CqlLexeme.QUOTED_NAME)
        || (isAt(0, CqlLexeme.WORD) && !CqlText.isReserved(textAt(0)));
  }

  boolean isAt(int skipped, CqlLexeme kind) {
    return in.peek(skipped).filter(next -> next.kind() == kind).isPresent();
  }

  /** The text, in lower case, that follows the next {@code skipped} lexemes; empty at the end. */
  String textAt(int skipped) {
    return in.peek(skipped).map(next -> next.text().toLowerCase(Locale.ROOT)).orElse("");
  }

  void countTerm() {
    if (++terms > MOST_TERMS) {
      throw invalid("A statement may have at most " + MOST_TERMS + " names and values");
    }
  }

  /** Refuses a feature by name if its keyword comes next. */
  void refuse(String keyword, String feature) {
    if (in.isAhead(0, keyword)) {
      throw unsupported(feature);
    }
  }

  /** For a construct that only the older language has. */
  static RequestException isCql2(String construct, String instead) {
    return RequestException.malformed(
        "This statement is CQL 2, but was sent as CQL3, which has no %s: %s"
            .formatted(construct, instead));
  }

  static RequestException unsupported(String feature) {
    return invalid("Heirloom does not support " + feature);
  }
}
