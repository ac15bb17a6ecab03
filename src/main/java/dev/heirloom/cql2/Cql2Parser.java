package dev.heirloom.cql2;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql2.Cql2Call.FamilyName;
import dev.heirloom.cql2.Cql2Call.Operand;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.RequestException;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.syntax.Lexeme;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.syntax.Lexer;
import dev.heirloom.syntax.SyntaxException;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Reads CQL 2's statements. Unlike in CQL3, names keep their letter case. */
public final class Cql2Parser {
  static final String UUID_REGEX = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  /** How many rows, and columns of a range, a SELECT returns unless it says otherwise. */
  private static final int DEFAULT_LIMIT = 10_000;

  private static final Map<String, Filter.Operator> OPERATORS =
      new TreeMap<>(
          Map.of(
              "=",
              Filter.Operator.EQ,
              "<",
              Filter.Operator.LT,
              "<=",
              Filter.Operator.LTE,
              ">",
              Filter.Operator.GT,
              ">=",
              Filter.Operator.GTE));

  private enum Kind {
    STRING,
    INTEGER,
    WORD,
    SYMBOL
  }

  private static final Lexer<Kind> LEXER =
      Lexer.<Kind>ignoring("\\s++", CqlText.COMMENTS)
          .with(Kind.WORD, UUID_REGEX)
          // The names of options have colons, as in strategy_options:us-east.
          .with(Kind.WORD, "[a-zA-Z]\\w*+(?::[\\w-]++)*+")
          .with(Kind.WORD, "-?\\d++\\.(?!\\.)\\d*+")
          .with(Kind.INTEGER, "-?\\d++")
          .with(Kind.SYMBOL, "\\.\\.|[<>]=|[(),;.=<>?*+-]")
          .with(Kind.STRING, CqlText.STRINGS);

  private final Lexemes<Kind> in;
  private int markers;

  /** A statement, and how many values it needs. */
  public record Parsed(Cql2Statement statement, int markers) {
    public Cql2Statement.Answer run(Cql2Call call) {
      if (call.values().size() != markers) {
        throw invalid(
            "there were %d markers(?) in CQL but %d bound variables"
                .formatted(markers, call.values().size()));
      }
      return statement.run(call);
    }
  }

  private Cql2Parser(String text) {
    in = new Lexemes<>(LEXER, text);
  }

  /** Reads one statement, or throws {@link RequestException}. */
  public static Parsed parse(String text) {
    try {
      Cql2Parser parser = new Cql2Parser(text);
      Cql2Statement statement = parser.statement();
      parser.in.accept(";");
      parser.in.expectEnd();
      return new Parsed(statement, parser.markers);
    } catch (SyntaxException e) {
      throw RequestException.malformed(e.getMessage() + " (this method takes CQL 2)");
    }
  }

  private Cql2Statement statement() {
    if (in.accept("select")) {
      return select();
    }
    if (in.accept("begin", "batch")) {
      return batch();
    }
    if (in.accept("use")) {
      return Cql2SchemaChanges.use(name());
    }
    if (in.accept("truncate")) {
      return Cql2SchemaChanges.truncate(familyName());
    }
    if (in.isAt("create") || in.isAt("alter") || in.isAt("drop")) {
      return new Cql2SchemaParser(this, in).statement();
    }
    Cql2Write write = write();
    return Cql2Write.together(List.of(write), write.using().level(), null);
  }

  private Cql2Statement select() {
    boolean counts = in.isAhead(1, "(") && in.accept("count", "(");
    Cql2Select.Columns columns = columns();
    if (counts) {
      in.expect(")");
    }
    in.expect("from");
    FamilyName family = familyName();
    Consistency level =
        in.accept("using", "consistency") ? in.expectConstant(Consistency.class) : Consistency.ONE;
    List<Cql2Select.Comparison> where = in.accept("where") ? where() : List.of();
    int limit = in.accept("limit") ? count() : DEFAULT_LIMIT;
    return new Cql2Select(columns, counts, family, level, where, limit);
  }

  private Cql2Select.Columns columns() {
    boolean hasFirst = in.accept("first");
    int first = hasFirst ? count() : DEFAULT_LIMIT;
    boolean reversed = in.accept("reversed");
    if (in.accept("*")) {
      return new Cql2Select.Range(Operand.EMPTY, Operand.EMPTY, first, reversed, !hasFirst);
    }
    List<Operand> names = operands();
    return names.size() == 1 && in.accept("..")
        ? new Cql2Select.Range(names.get(0), operand(), first, reversed, false)
        : new Cql2Select.Names(names, reversed);
  }

  private List<Cql2Select.Comparison> where() {
    if (in.isAhead(1, "in")) {
      return List.of(new Cql2Select.Comparison(operand(), null, keys()));
    }
    return in.separatedBy(
        "and", () -> new Cql2Select.Comparison(operand(), operator(), List.of(operand())));
  }

  private Filter.Operator operator() {
    return OPERATORS.entrySet().stream()
        .filter(each -> in.accept(each.getKey()))
        .findFirst()
        .orElseThrow(in::unexpected)
        .getValue();
  }

  private Cql2Statement batch() {
    Cql2Write.Using using = using(true);
    List<Cql2Write> writes = new ArrayList<>();
    do {
      writes.add(write());
      in.accept(";");
    } while (!in.accept("apply", "batch"));
    return Cql2Write.batch(using, writes);
  }

  private Cql2Write write() {
    if (in.accept("insert", "into")) {
      return insert();
    }
    if (in.accept("update")) {
      FamilyName family = familyName();
      Cql2Write.Using using = using(true);
      in.expect("set");
      List<Cql2Write.Edit> edits = in.separatedBy(",", this::assignment);
      in.expect("where");
      return new Cql2Write(family, using, edits, operand(), keys());
    }
    in.expect("delete");
    List<Operand> names = in.isAt("from") ? List.of() : operands();
    in.expect("from");
    FamilyName family = familyName();
    Cql2Write.Using using = using(false);
    in.expect("where");
    return new Cql2Write(
        family, using, names.stream().map(Cql2Write.Edit::deleting).toList(), operand(), keys());
  }

  private Cql2Write insert() {
    FamilyName family = familyName();
    List<Operand> names = inBrackets();
    in.expect("values");
    List<Operand> values = inBrackets();
    if (names.size() != values.size() || names.size() == 1) {
      throw invalid(
          names.size() == values.size()
              ? "no columns specified for INSERT"
              : "unmatched column names/values");
    }
    List<Cql2Write.Edit> edits =
        IntStream.range(1, names.size())
            .mapToObj(i -> Cql2Write.Edit.setting(names.get(i), values.get(i)))
            .toList();
    return new Cql2Write(family, using(true), edits, names.get(0), List.of(values.get(0)));
  }

  private Cql2Write.Edit assignment() {
    Operand name = operand();
    in.expect("=");
    Operand value = operand();
    if (in.isAt(",") || in.isAt("where")) {
      return Cql2Write.Edit.setting(name, value);
    }
    if (!name.text().equals(value.text())) {
      throw invalid("Only expressions like X = X + <long> are supported.");
    }
    // In "c = c -1" the sign belongs to the number.
    boolean subtracts = !in.accept("+") && in.accept("-");
    return Cql2Write.Edit.adding(name, operand(), subtracts);
  }

  private Cql2Write.Using using(boolean takesTtl) {
    Consistency level = null;
    Long timestamp = null;
    int ttl = 0;
    boolean more = in.accept("using");
    while (more) {
      if (in.accept("consistency")) {
        level = in.expectConstant(Consistency.class);
      } else if (takesTtl && in.accept("ttl")) {
        ttl = (int) integer(Integer.MIN_VALUE, Integer.MAX_VALUE);
      } else {
        in.expect("timestamp");
        timestamp = integer(Long.MIN_VALUE, Long.MAX_VALUE);
      }
      more = in.accept("and") || in.isAt("consistency") || in.isAt("timestamp") || in.isAt("ttl");
    }
    return new Cql2Write.Using(level, timestamp, ttl);
  }

  private List<Operand> keys() {
    if (in.accept("=")) {
      return List.of(operand());
    }
    in.expect("in");
    return inBrackets();
  }

  private List<Operand> inBrackets() {
    in.expect("(");
    List<Operand> operands = operands();
    in.expect(")");
    return operands;
  }

  private List<Operand> operands() {
    return in.separatedBy(",", this::operand);
  }

  Operand operand() {
    return in.accept("?") ? new Operand("?", markers++) : new Operand(name(), null);
  }

  private FamilyName familyName() {
    String first = name();
    return in.accept(".") ? new FamilyName(first, name()) : new FamilyName(null, first);
  }

  /** A word, a number or the contents of a string. */
  String name() {
    if (in.peek().filter(next -> next.kind() != Kind.SYMBOL).isEmpty()) {
      throw in.expected("a name or a value");
    }
    Lexeme<Kind> name = in.take();
    return name.kind() == Kind.STRING ? CqlText.unquote(name.text()) : name.text();
  }

  private int count() {
    return (int) integer(0, Integer.MAX_VALUE);
  }

  private long integer(long least, long most) {
    String digits = in.expect(Kind.INTEGER, "a whole number").text();
    long value = ScalarType.LONG.parse(digits).getLong(0);
    if (value < least || value > most) {
      throw invalid("Expected a number from %d to %d, but found %d".formatted(least, most, value));
    }
    return value;
  }
}
