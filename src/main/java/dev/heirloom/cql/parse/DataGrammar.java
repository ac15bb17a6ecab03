package dev.heirloom.cql.parse;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Modification.Action;
import dev.heirloom.cql.parse.Modification.Assignment;
import dev.heirloom.cql.parse.Modification.Guard;
import dev.heirloom.cql.parse.Modification.JsonRow;
import dev.heirloom.cql.parse.Modification.Using;
import dev.heirloom.cql.parse.Relation.Place;
import dev.heirloom.cql.parse.Select.Ordering;
import dev.heirloom.model.RequestException;
import dev.heirloom.syntax.Lexemes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the statements that query and modify rows. */
final class DataGrammar {
  private static final Set<String> AFTER_NUMBER =
      Set.of("", ";", "allow", "and", "apply", "delete", "insert", "set", "update", "where");

  private final StatementSource source;
  private final Lexemes<CqlLexeme> in;
  private final TermGrammar terms;

  DataGrammar(StatementSource source) {
    this.source = source;
    this.in = source.lexemes();
    this.terms = new TermGrammar(source);
  }

  Select select() {
    in.expect("SELECT");
    refuseCql2Slice();
    boolean json = acceptModifier("JSON");
    boolean distinct = acceptModifier("DISTINCT");
    List<Select.Selector> selectors =
        in.accept("*") ? List.of() : in.separatedBy(",", this::selector);
    in.expect("FROM");
    QualifiedName table = source.qualifiedName();
    if (in.isAhead(0, "USING") && in.isAhead(1, "CONSISTENCY")) {
      throw consistencyInText();
    }
    List<Relation> where = in.accept("WHERE") ? relations() : List.of();
    List<String> groupBy = in.accept("GROUP", "BY") ? in.separatedBy(",", source::name) : List.of();
    List<Ordering> orderBy =
        in.accept("ORDER", "BY") ? in.separatedBy(",", source::ordering) : List.of();
    Term perPartitionLimit = in.accept("PER", "PARTITION", "LIMIT") ? terms.term() : null;
    Term limit = in.accept("LIMIT") ? number(null) : null;
    boolean allowFiltering = in.accept("ALLOW", "FILTERING");
    return new Select(
        table,
        json,
        distinct,
        selectors,
        where,
        groupBy,
        orderBy,
        perPartitionLimit,
        limit,
        allowFiltering);
  }

  Batch batch() {
    in.expect("BEGIN");
    Batch.Kind kind = Batch.Kind.LOGGED;
    if (in.isAt("UNLOGGED") || in.isAt("COUNTER")) {
      kind = Batch.Kind.valueOf(in.take().text().toUpperCase(Locale.ROOT));
    }
    in.expect("BATCH");
    Using using = using();
    if (using.ttl() != null) {
      throw invalid("Global TTL on the BATCH statement is not supported.");
    }
    List<Modification> modifications = new ArrayList<>();
    while (!in.accept("APPLY", "BATCH")) {
      modifications.add(modification());
      in.accept(";");
    }
    return new Batch(kind, using.timestamp(), modifications);
  }

  Modification modification() {
    if (in.accept("INSERT", "INTO")) {
      return insert();
    }
    if (in.accept("UPDATE")) {
      return update();
    }
    in.expect("DELETE");
    return delete();
  }

  /** Neither JSON nor DISTINCT is reserved, so either may be the first column's name. */
  private boolean acceptModifier(String word) {
    return !Set.of(",", "(", ".", "from", "as").contains(source.textAt(1)) && in.accept(word);
  }

  private void refuseCql2Slice() {
    boolean isFirst = in.isAhead(0, "FIRST") && source.isAt(1, CqlLexeme.INTEGER);
    boolean isReversed =
        in.isAhead(0, "REVERSED") && (in.isAhead(1, "*") || source.isAt(1, CqlLexeme.STRING));
    boolean isRange = in.isAhead(1, ".") && (in.isAhead(2, ".") || source.isAt(0, CqlLexeme.FLOAT));
    if (isFirst || isReversed || isRange) {
      throw StatementSource.isCql2(
          "FIRST, REVERSED or range of columns", "use WHERE, ORDER BY and LIMIT on column1");
    }
  }

  private static RequestException consistencyInText() {
    return StatementSource.isCql2("USING CONSISTENCY", "the level is an argument of the call");
  }

  private Select.Selector selector() {
    Term term = terms.term();
    return new Select.Selector(term, in.accept("AS") ? source.name() : null);
  }

  private Modification insert() {
    QualifiedName table = source.qualifiedName();
    JsonRow json = in.accept("JSON") ? jsonRow() : null;
    List<Assignment> assignments = json == null ? columnsAndValues() : List.of();
    Guard guard = new Guard(false, in.accept("IF", "NOT", "EXISTS"), List.of());
    return new Modification(
        Modification.Kind.INSERT, table, assignments, List.of(), using(), guard, json);
  }

  private JsonRow jsonRow() {
    Term text = terms.term();
    boolean leavesOthers = in.accept("DEFAULT") && !in.accept("NULL");
    if (leavesOthers) {
      in.expect("UNSET");
    }
    return new JsonRow(text, leavesOthers);
  }

  private List<Assignment> columnsAndValues() {
    List<String> columns = source.bracketedNames();
    in.expect("VALUES");
    List<Term> values = terms.bracketed();
    if (values.size() != columns.size()) {
      throw invalid("Unmatched column names/values");
    }
    if (Set.copyOf(columns).size() < columns.size()) {
      throw invalid("The column names contains duplicates");
    }
    List<Assignment> assignments = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      assignments.add(new Assignment(new Place(columns.get(i)), Action.SET, values.get(i)));
    }
    return assignments;
  }

  private Modification update() {
    QualifiedName table = source.qualifiedName();
    Using using = using();
    in.expect("SET");
    List<Assignment> assignments = in.separatedBy(",", this::assignment);
    in.expect("WHERE");
    return new Modification(
        Modification.Kind.UPDATE, table, assignments, relations(), using, guard(), null);
  }

  private Modification delete() {
    List<Assignment> deleted =
        in.isAt("FROM")
            ? List.of()
            : in.separatedBy(",", () -> new Assignment(place(), Action.SET, Term.NULL));
    in.expect("FROM");
    QualifiedName table = source.qualifiedName();
    Using using = using();
    if (using.ttl() != null) {
      throw invalid("A DELETE cannot have a TTL");
    }
    in.expect("WHERE");
    return new Modification(
        Modification.Kind.DELETE, table, deleted, relations(), using, guard(), null);
  }

  private Assignment assignment() {
    Place place = place();
    if (place.isWhole() && (in.isAt("+=") || in.isAt("-="))) {
      Action action = in.take().text().equals("+=") ? Action.ADD : Action.SUBTRACT;
      return new Assignment(place, action, terms.term());
    }
    in.expect("=");
    Term first = terms.term();
    if (!place.isWhole()) {
      return new Assignment(place, Action.SET, first);
    }
    if (first instanceof Term.ColumnName) {
      requireSameColumn(place, first);
      // In "c = c -1" the minus belongs to the number.
      boolean isSigned = source.isAt(0, CqlLexeme.INTEGER) && source.textAt(0).startsWith("-");
      if (isSigned || in.accept("+")) {
        return new Assignment(place, Action.ADD, terms.term());
      }
      in.expect("-");
      return new Assignment(place, Action.SUBTRACT, terms.term());
    }
    if (in.accept("+")) {
      requireSameColumn(place, terms.term());
      return new Assignment(place, Action.PREPEND, first);
    }
    return new Assignment(place, Action.SET, first);
  }

  private static void requireSameColumn(Place place, Term operand) {
    if (!operand.equals(new Term.ColumnName(place.column()))) {
      throw invalid(
          "Only expressions of the form X = X + <value>, X = X - <value> and X = <value> + X are"
              + " supported");
    }
  }

  private Place place() {
    String column = source.name();
    if (in.accept(".")) {
      return new Place(column, null, source.name());
    }
    return new Place(column, in.isAt("[") ? in.between("[", terms::term, "]") : null, null);
  }

  private Using using() {
    Term timestamp = null;
    Term ttl = null;
    for (boolean more = in.accept("USING"); more; more = in.accept("AND")) {
      if (in.isAhead(0, "CONSISTENCY")) {
        throw consistencyInText();
      }
      if (in.accept("TTL")) {
        ttl = number(ttl);
      } else {
        in.expect("TIMESTAMP");
        timestamp = number(timestamp);
      }
    }
    return new Using(timestamp, ttl);
  }

  /**
   * The number after LIMIT, TTL or TIMESTAMP. As in Cassandra it may be left out, and the later of
   * two wins. Only a constant can be dropped that way, since a marker needs a type.
   */
  private @Nullable Term number(@Nullable Term earlier) {
    if (earlier != null && !(earlier instanceof Term.Literal)) {
      throw invalid("USING takes a marker for TTL and for TIMESTAMP, each at most once");
    }
    return AFTER_NUMBER.contains(source.textAt(0)) ? null : terms.term();
  }

  private Guard guard() {
    if (!in.accept("IF")) {
      return Guard.NONE;
    }
    // EXISTS is not reserved, so it may be a column, which an operator or an element would follow.
    boolean ifExists = !source.textAt(1).matches("[<>!]?=|[<>\\[.]|in") && in.accept("EXISTS");
    return new Guard(ifExists, false, ifExists ? List.of() : relations());
  }

  private List<Relation> relations() {
    return in.separatedBy("AND", this::relation);
  }

  private Relation relation() {
    if (in.accept("token")) {
      return relationOf(new Relation.TokenOf(source.bracketedNames()));
    }
    if (!in.isAt("(")) {
      return relationOf(place());
    }
    if (Set.of(",", ")").contains(source.textAt(2))) {
      return relationOf(new Relation.Columns(source.bracketedNames()));
    }
    return in.between("(", () -> in.nested(this::relation), ")");
  }

  private Relation relationOf(Relation.Subject subject) {
    Operator operator = operator();
    boolean hasChoices = operator == Operator.IN && in.isAt("(");
    Term operand = hasChoices ? new Term.Tuple(terms.bracketed()) : terms.term();
    if (operator == Operator.IN && !hasChoices && !(operand instanceof Term.Marker)) {
      throw invalid("IN must be followed by values in brackets, or by a bind marker");
    }
    // One choice is the same as =, which is legal in more places.
    if (hasChoices && operand instanceof Term.Tuple choices && choices.items().size() == 1) {
      return new Relation(subject, Operator.EQ, choices.items().get(0));
    }
    return new Relation(subject, operator, operand);
  }

  private Operator operator() {
    source.refuse("LIKE", "LIKE");
    for (Operator operator : Operator.values()) {
      if (operator != Operator.CONTAINS_KEY && in.accept(operator.toString())) {
        return operator == Operator.CONTAINS && in.accept("KEY") ? Operator.CONTAINS_KEY : operator;
      }
    }
    throw in.unexpected();
  }
}
