package dev.heirloom.cql.parse;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads data types. */
final class TypeGrammar {
  private static final Set<String> GENERIC = Set.of("list", "set", "map", "tuple", "frozen");

  private final StatementSource source;
  private final Lexemes<CqlLexeme> in;

  TypeGrammar(StatementSource source) {
    this.source = source;
    this.in = source.lexemes();
  }

  /** Whether a type in brackets comes next, which would otherwise be read as a tuple. */
  boolean isAtHint() {
    if (!source.textAt(0).equals("(") || !source.isAt(1, CqlLexeme.WORD)) {
      return false;
    }
    return GENERIC.contains(source.textAt(1))
        || (CqlTypes.scalar(source.textAt(1)).isPresent() && source.textAt(2).equals(")"));
  }

  DataType type() {
    return type(false);
  }

  private DataType type(boolean insideFrozen) {
    source.countTerm();
    if (source.isAt(0, CqlLexeme.STRING)) {
      return DataType.named(CqlText.unquote(in.take().text()));
    }
    String name = in.expect(CqlLexeme.WORD, "a type").text().toLowerCase(Locale.ROOT);
    return switch (name) {
      case "list" -> collection(CollectionType.Kind.LIST, insideFrozen);
      case "set" -> collection(CollectionType.Kind.SET, insideFrozen);
      case "map" -> collection(CollectionType.Kind.MAP, insideFrozen);
      case "tuple" -> new TupleType(parameters(true));
      case "frozen" -> frozen(parameters(true));
      case "duration" -> throw StatementSource.unsupported("the duration type");
      default ->
          CqlTypes.scalar(name)
              .orElseThrow(
                  () -> StatementSource.unsupported("user-defined types: unknown type " + name));
    };
  }

  private DataType collection(CollectionType.Kind kind, boolean insideFrozen) {
    List<DataType> parameters = parameters(insideFrozen);
    if (parameters.size() != kind.arity()) {
      throw invalid("A list or a set takes one type, and a map takes two");
    }
    for (DataType parameter : parameters) {
      if (CollectionType.isMultiCell(parameter)) {
        throw invalid(
            "Non-frozen collections are not allowed inside collections: "
                + CqlTypes.nameOf(parameter));
      }
    }
    return new CollectionType(kind, parameters, insideFrozen);
  }

  private static DataType frozen(List<DataType> parameters) {
    DataType type = parameters.get(0);
    if (parameters.size() > 1 || !(type instanceof CollectionType || type instanceof TupleType)) {
      throw invalid("frozen<> is only allowed on one collection or tuple");
    }
    return CollectionType.freeze(type);
  }

  private List<DataType> parameters(boolean frozen) {
    in.expect("<");
    List<DataType> types = in.separatedBy(",", () -> in.nested(() -> type(frozen)));
    in.expect(">");
    if (types.contains(ScalarType.COUNTER)) {
      throw invalid("Counters are not allowed inside collections or tuples");
    }
    return types;
  }
}
