package dev.heirloom.shell.classic;

import static dev.heirloom.shell.classic.StatementParser.FAMILY;
import static dev.heirloom.shell.classic.StatementParser.TYPE;

import dev.heirloom.shell.classic.Listings.Condition;
import dev.heirloom.shell.classic.Listings.Listing;
import dev.heirloom.shell.classic.OperandParser.Kind;
import dev.heirloom.shell.classic.StatementParser.ShellStatement;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.thrift.IndexOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The grammar of the statements that read and write cells. Each rule starts after its verb. */
final class DataParser {
  /**
   * What {@code Family[key][name][name]} points at.
   *
   * @param names none for a row, and two for a cell inside a super column
   */
  record CellPath(String family, Operand key, List<Operand> names) {}

  private static final String KEY = "a row key";
  private static final String NAME = "a column name";

  private final OperandParser terms;
  private final Lexemes<Kind> in;

  DataParser(OperandParser terms) {
    this.terms = terms;
    this.in = terms.lexemes();
  }

  ShellStatement get() {
    String family = terms.name(FAMILY);
    if (in.accept("where")) {
      List<Condition> conditions = in.separatedBy("and", this::condition);
      OptionalInt limit = limit();
      return timed(session -> new Listings(session, family).where(conditions, limit));
    }
    CellPath path = path(family);
    Optional<String> type = in.accept("as") ? Optional.of(terms.name(TYPE)) : Optional.empty();
    SliceClause slice = slice();
    return timed(
        session -> new ReadCommands(session, path).get(type.map(TypeFunction::typeNamed), slice));
  }

  ShellStatement count() {
    CellPath path = path(terms.name(FAMILY));
    SliceClause slice = slice();
    return session -> new ReadCommands(session, path).count(slice);
  }

  ShellStatement list() {
    String family = terms.name(FAMILY);
    Optional<Operand> first = Optional.empty();
    Optional<Operand> last = Optional.empty();
    if (in.accept("[") && !in.accept("]")) {
      first = keyBefore(":");
      last = keyBefore("]");
    }
    OptionalInt rows = limit();
    OptionalInt cells = countAfter("columns", "a number of columns", 0);
    Listing listing = new Listing(first, last, rows, cells, in.accept("reversed"));
    return timed(session -> new Listings(session, family).list(listing));
  }

  ShellStatement set() {
    CellPath path = path(terms.name(FAMILY));
    in.expect("=");
    Operand value = terms.term("a value");
    OptionalInt ttl =
        in.accept("with", "ttl", "=")
            ? OptionalInt.of(terms.count("a number of seconds", 0))
            : OptionalInt.empty();
    return timed(session -> new WriteCommands(session, path).set(value, ttl));
  }

  ShellStatement delete() {
    CellPath path = path(terms.name(FAMILY));
    return timed(session -> new WriteCommands(session, path).delete());
  }

  ShellStatement add(WriteCommands.Direction direction) {
    CellPath path = path(terms.name(FAMILY));
    long amount = in.accept("by") ? terms.number("a number", -Long.MAX_VALUE, Long.MAX_VALUE) : 1;
    return session -> new WriteCommands(session, path).add(direction, amount);
  }

  ShellStatement truncate() {
    String family = terms.name(FAMILY);
    return session -> new SchemaCommands(session).truncate(family);
  }

  private CellPath path(String family) {
    Operand key = in.between("[", () -> terms.term(KEY), "]");
    List<Operand> names = new ArrayList<>();
    while (names.size() < 2 && in.isAt("[")) {
      names.add(in.between("[", () -> terms.term(NAME), "]"));
    }
    return new CellPath(family, key, names);
  }

  private SliceClause slice() {
    Optional<Operand> starting = nameAfter("starting");
    Optional<Operand> from = Optional.empty();
    Optional<Operand> to = Optional.empty();
    if (starting.isEmpty()) {
      Optional<Operand> prefix = nameAfter("prefix");
      from = prefix.or(() -> nameAfter("from"));
      to = prefix.or(() -> nameAfter("to"));
    }
    boolean isReversed = in.accept("reversed");
    OptionalInt limit = limit();
    return new SliceClause(from, to, starting, isReversed || in.accept("reversed"), limit);
  }

  private Condition condition() {
    Operand column = terms.term(NAME);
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

  private Optional<Operand> keyBefore(String symbol) {
    Optional<Operand> key = in.isAt(symbol) ? Optional.empty() : Optional.of(terms.term(KEY));
    in.expect(symbol);
    return key;
  }

  private Optional<Operand> nameAfter(String keyword) {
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

  private static ShellStatement timed(ShellStatement statement) {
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
