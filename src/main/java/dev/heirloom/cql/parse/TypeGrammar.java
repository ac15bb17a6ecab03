package dev.heirloom.cql.parse;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.model.UserTypes;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Reads data types. A user type is left as a reference, since the parser knows no schema. */
final class TypeGrammar {
  private static final Set<String> GENERIC = Set.of("list", "set", "map", "tuple", "frozen");

  private static final String DURATION = "duration";

  private final StatementSource source;
  private final Lexemes<CqlLexeme> in;

  TypeGrammar(StatementSource source) {
    this.source = source;
    this.in = source.lexemes();
  }

  /** Whether a type in brackets comes next, which would otherwise be read as a tuple. */
  boolean isAtHint() {
    boolean isName = source.isAt(1, CqlLexeme.WORD) || source.isAt(1, CqlLexeme.QUOTED_NAME);
    if (!source.textAt(0).equals("(") || !isName) {
      return false;
    }
    if (GENERIC.contains(source.textAt(1))) {
      return source.textAt(2).equals("<");
    }
    return source.textAt(2).equals(")")
        && (CqlTypes.scalar(source.textAt(1)).isPresent()
            || Set.of("{", "?").contains(source.textAt(3)));
  }

  DataType type() {
    return type(false);
  }

  private DataType type(boolean insideFrozen) {
    source.countTerm();
    if (source.isAt(0, CqlLexeme.STRING)) {
      return DataType.named(CqlText.unquote(in.take().text()));
    }
    String name = source.textAt(0);
    Optional<ScalarType> scalar = CqlTypes.scalar(name);
    if (scalar.isEmpty() && !(GENERIC.contains(name) && source.textAt(1).equals("<"))) {
      return userType(insideFrozen);
    }
    in.take();
    return switch (name) {
      case "list" -> collection(CollectionType.Kind.LIST, insideFrozen);
      case "set" -> collection(CollectionType.Kind.SET, insideFrozen);
      case "map" -> collection(CollectionType.Kind.MAP, insideFrozen);
      case "tuple" -> new TupleType(parameters(true));
      case "frozen" -> frozen();
      default -> scalar.orElseThrow();
    };
  }

  /** Whether a word would be read as one of CQL's own types, even inside {@code frozen<>}. */
  static boolean isBuiltIn(String word) {
    return GENERIC.contains(word) || (CqlTypes.scalar(word).isPresent() && !word.equals(DURATION));
  }

  private DataType userType(boolean frozen) {
    if (!source.isAtName()) {
      throw in.expected("a type");
    }
    String first = source.name();
    return in.accept(".")
        ? UserTypes.reference(first, source.name(), frozen)
        : UserTypes.reference("", first, frozen);
  }

  private DataType collection(CollectionType.Kind kind, boolean insideFrozen) {
    List<DataType> parameters = parameters(insideFrozen);
    if (parameters.size() != kind.arity()) {
      throw invalid("A list or a set takes one type, and a map takes two");
    }
    for (DataType parameter : parameters) {
      if (CollectionType.isMultiCell(parameter)) {
        throw invalid(
            "Non-frozen %s are not allowed inside collections: %s"
                .formatted(
                    parameter instanceof UserType ? "UDTs" : "collections",
                    CqlTypes.nameOf(parameter)));
      }
    }
    if (kind != CollectionType.Kind.LIST && parameters.get(0) == ScalarType.DURATION) {
      throw invalid(
          "Durations are not allowed "
              + (kind == CollectionType.Kind.SET ? "inside sets" : "as map keys"));
    }
    return new CollectionType(kind, parameters, insideFrozen);
  }

  private DataType frozen() {
    // Before it had durations, Cassandra allowed a user type of that name.
    if (source.textAt(1).equals(DURATION) && source.textAt(2).equals(">")) {
      in.expect("<", DURATION, ">");
      return UserTypes.reference("", DURATION, true);
    }
    List<DataType> parameters = parameters(true);
    DataType type = parameters.get(0);
    if (parameters.size() > 1 || type instanceof ScalarType) {
      throw invalid("frozen<> is only allowed on collections, tuples, and user-defined types");
    }
    return CollectionType.freeze(type);
  }

  private List<DataType> parameters(boolean frozen) {
    Supplier<DataType> parameter = () -> in.nested(() -> type(frozen));
    List<DataType> types = in.between("<", () -> in.separatedBy(",", parameter), ">");
    if (types.contains(ScalarType.COUNTER)) {
      throw invalid("Counters are not allowed inside collections or tuples");
    }
    return types;
  }
}
