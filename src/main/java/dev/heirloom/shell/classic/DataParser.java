package dev.heirloom.shell.classic;

import static dev.heirloom.shell.classic.StatementParser.FAMILY;
import static dev.heirloom.shell.classic.StatementParser.TYPE;

import dev.heirloom.shell.classic.Listings.Condition;
import dev.heirloom.shell.classic.Listings.Listing;
import dev.heirloom.shell.classic.TermParser.Kind;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.thrift.IndexOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The grammar of the statements that read and write cells. Each rule starts after its verb. */
final class DataParser {
  private static final String KEY = "a row key";
  private static final String NAME = "a column name";

  private final TermParser terms;
  private final Lexemes<Kind> in;

  DataParser(TermParser terms) {
    this.terms = terms;
    this.in = terms.lexemes();
  }

  Statement get() {
    String family = terms.name(FAMILY);
    if (in.accept("where")) {
      List<Condition> conditions = in.separatedBy("and", this::condition);
      OptionalInt limit = limit();
      return timed(session -> new Listings(session, family).where(conditions, limit));
    }
    Path path = path(family);
    Optional<String> type = in.accept("as") ? Optional.of(terms.name(TYPE)) : Optional.empty();
    SliceClause slice = slice();
    return timed(session -> new Reads(session, path).get(type.map(TypeFunction::typeNamed), slice));
  }

  Statement count() {
    Path path = path(terms.name(FAMILY));
    SliceClause slice = slice();
    return session -> new Reads(session, path).count(slice);
  }

  Statement list() {
    String family = terms.name(FAMILY);
    Optional<Term> first = Optional.empty();
    Optional<Term> last = Optional.empty();
    if (in.accept("[") && !in.accept("]")) {
      first = keyBefore(":");
      last = keyBefore("]");
    }
    OptionalInt rows = limit();
    OptionalInt cells = countAfter("columns", "a number of columns", 0);
    Listing listing = new Listing(first, last, rows, cells, in.accept("reversed"));
    return timed(session -> new Listings(session, family).list(listing));
  }

  Statement set() {
    Path path = path(terms.name(FAMILY));
    in.expect("=");
    Term value = terms.term("a value");
    OptionalInt ttl =
        in.accept("with", "ttl", "=")
            ? OptionalInt.of(terms.count("a number of seconds", 0))
            : OptionalInt.empty();
    return timed(session -> new Writes(session, path).set(value, ttl));
  }

  Statement delete() {
    Path path = path(terms.name(FAMILY));
    return timed(session -> new Writes(session, path).delete());
  }

  Statement add(Writes.Direction direction) {
    Path path = path(terms.name(FAMILY));
    long amount = in.accept("by") ? terms.number("a number", -Long.MAX_VALUE, Long.MAX_VALUE) : 1;
    return session -> new Writes(session, path).add(direction, amount);
  }

  Statement truncate() {
    String family = terms.name(FAMILY);
    return session -> new Definitions(session).truncate(family);
  }

  private Path path(String family) {
    in.expect("[");
    Term key = terms.term(KEY);
    in.expect("]");
    List<Term> names = new ArrayList<>();
    while (names.size() < 2 && in.accept("[")) {
      names.add(terms.term(NAME));
      in.expect("]");
    }
    return new Path(family, key, names);
  }

  private SliceClause slice() {
    Optional<Term> starting = nameAfter("starting");
    Optional<Term> from = Optional.empty();
    Optional<Term> to = Optional.empty();
    if (starting.isEmpty()) {
      Optional<Term> prefix = nameAfter("prefix");
      from = prefix.or(() -> nameAfter("from"));
      to = prefix.or(() -> nameAfter("to"));
    }
    boolean isReversed = in.accept("reversed");
    OptionalInt limit = limit();
    return new SliceClause(from, to, starting, isReversed || in.accept("reversed"), limit);
  }

  private Condition condition() {
    Term column = terms.term(NAME);
    return new Condition(column, operator(), terms.term("a value"));
  }

  private IndexOperator operator() {
    if (List.of("=", "<", "<=", ">", ">=").stream().noneMatch(in::isAt)) {
      throw in.unexpected();
    }
    return switch (in.take().text()) {
      case "<" -> IndexOperator.LT;
      case "<=" -> IndexOperator.LTE;
      case ">" -> IndexOperator.GT;
      case ">=" -> IndexOperator.GTE;
      default -> IndexOperator.EQ;
    };
  }

  private Optional<Term> keyBefore(String symbol) {
    Optional<Term> key = in.isAt(symbol) ? Optional.empty() : Optional.of(terms.term(KEY));
    in.expect(symbol);
    return key;
  }

  private Optional<Term> nameAfter(String keyword) {
    return in.accept(keyword) ? Optional.of(terms.term(NAME)) : Optional.empty();
  }

  private OptionalInt limit() {
    return countAfter("limit", "a limit", 1);
  }

  private OptionalInt countAfter(String keyword, String description, int least) {
    return in.accept(keyword)
        ? OptionalInt.of(terms.count(description, least))
        : OptionalInt.empty();
  }

  private static Statement timed(Statement statement) {
    return session -> {
      long start = System.nanoTime();
      statement.run(session);
      double millis = (System.nanoTime() - start) / 1e6;
      String shown =
          millis < 10
              ? Double.toString(Math.round(millis * 100) / 100.0)
              : Long.toString(Math.round(millis));
      session.print("Elapsed time: " + shown + " msec(s).");
    };
  }
}
