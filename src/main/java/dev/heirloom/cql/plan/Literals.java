package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.parse.Term.Literal;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Compiles values that are written out: constants, collections, tuples and user types' values. */
final class Literals {
  private static final Pattern ISO_DURATION = Pattern.compile("p[\\dymwdths]+");

  private Literals() {}

  /** Compiles the terms inside a literal, which need not be literals themselves. */
  @FunctionalInterface
  interface Items {
    Value compile(Term term, String receiver, DataType type);
  }

  /** The term as a value of the type, or nothing if it is no literal. */
  static Optional<Value> compile(Term term, String receiver, DataType declared, Items items) {
    DataType type = declared.unreversed();
    if (term instanceof Literal literal) {
      Bytes value = constant(literal, receiver, type);
      return Optional.of(scope -> value);
    }
    if (term instanceof Term.Collection literal) {
      return Optional.of(
          type instanceof UserType user
              ? userValue(literal, receiver, user, items)
              : collection(literal, receiver, type, items));
    }
    if (term instanceof Term.Tuple literal) {
      return Optional.of(tuple(literal, receiver, type, items));
    }
    // A duration such as P1DT2H is also a legal name, which is what the parser takes it for.
    if (type == ScalarType.DURATION
        && term instanceof Term.ColumnName word
        && ISO_DURATION.matcher(word.name()).matches()) {
      String text = word.name().toUpperCase(Locale.ROOT);
      return compile(new Literal(Literal.Kind.DURATION, text), receiver, type, items);
    }
    return term instanceof Term.Null ? Optional.of(scope -> null) : Optional.empty();
  }

  /** A type that CQL has no name for takes any constant that it can read. */
  static boolean fits(Literal.Kind kind, DataType type) {
    if (!(type instanceof ScalarType scalar)) {
      return !(type instanceof CollectionType
          || type instanceof TupleType
          || type instanceof UserType);
    }
    return switch (scalar.category()) {
      case TEXT -> kind == Literal.Kind.STRING;
      case TIME -> kind == Literal.Kind.STRING || kind == Literal.Kind.INTEGER;
      case WHOLE_NUMBER -> kind == Literal.Kind.INTEGER;
      case FRACTION -> kind == Literal.Kind.INTEGER || kind == Literal.Kind.FLOAT;
      case UUID -> kind == Literal.Kind.UUID || scalar == ScalarType.LEXICAL_UUID;
      case BOOLEAN -> kind == Literal.Kind.BOOLEAN;
      case BLOB -> kind == Literal.Kind.HEX;
      case DURATION -> kind == Literal.Kind.DURATION;
    };
  }

  private static Bytes constant(Literal literal, String receiver, DataType type) {
    if (!fits(literal.kind(), type)) {
      throw invalid(
          "Invalid %s constant (%.80s) for \"%s\" of type %s"
              .formatted(literal.kind(), literal.text(), receiver, CqlTypes.nameOf(type)));
    }
    try {
      if (literal.kind() != Literal.Kind.HEX) {
        return (type == ScalarType.COUNTER ? ScalarType.LONG : type).parse(literal.text());
      }
      Bytes value = ScalarType.BYTES.parse(literal.text().substring("0x".length()));
      type.validate(value);
      return value;
    } catch (InvalidValueException e) {
      throw invalid("Invalid value for " + receiver + ": " + e.getMessage());
    }
  }

  private static Value collection(
      Term.Collection literal, String receiver, DataType type, Items items) {
    boolean emptyBraces = literal.items().isEmpty() && literal.kind() == CollectionType.Kind.SET;
    CollectionType.Kind alternative = emptyBraces ? CollectionType.Kind.MAP : literal.kind();
    if (!(type instanceof CollectionType collection)
        || (collection.kind() != literal.kind() && collection.kind() != alternative)) {
      throw misfit(literal.kind().name().toLowerCase(Locale.ROOT), receiver, type);
    }
    List<Value> values = new ArrayList<>();
    for (Term item : literal.items()) {
      values.add(
          items.compile(item, "value(" + receiver + ")", collection.itemType(values.size())));
    }
    return scope -> {
      List<Bytes> present =
          Value.evaluate(values, scope).stream().filter(Objects::nonNull).toList();
      if (present.size() < values.size()) {
        throw invalid("null is not supported inside collections, such as " + receiver);
      }
      return collection.sortAndEncode(present);
    };
  }

  private static Value tuple(Term.Tuple literal, String receiver, DataType type, Items items) {
    if (!(type instanceof TupleType tuple) || literal.items().size() > tuple.types().size()) {
      throw misfit("tuple", receiver, type);
    }
    List<Value> fields = new ArrayList<>();
    for (Term item : literal.items()) {
      int i = fields.size();
      fields.add(items.compile(item, receiver + "[" + i + "]", tuple.types().get(i)));
    }
    return scope -> TupleType.encode(Value.evaluate(fields, scope));
  }

  /** The fields that the literal leaves out are null. */
  private static Value userValue(
      Term.Collection literal, String receiver, UserType type, Items items) {
    if (literal.kind() != CollectionType.Kind.MAP) {
      throw misfit(literal.kind().name().toLowerCase(Locale.ROOT), receiver, type);
    }
    List<Value> fields = new ArrayList<>(Collections.nCopies(type.parts().size(), scope -> null));
    Set<String> given = new HashSet<>();
    for (int i = 0; i < literal.items().size(); i += 2) {
      if (!(literal.items().get(i) instanceof Term.ColumnName field)) {
        throw misfit("map", receiver, type);
      }
      int position = type.fieldNames().indexOf(field.name());
      if (position < 0) {
        throw invalid(
            "Unknown field '%s' in value of user defined type %s".formatted(field, type.name()));
      }
      if (!given.add(field.name())) {
        throw invalid("Field '" + field + "' is given twice for " + receiver);
      }
      fields.set(
          position,
          items.compile(
              literal.items().get(i + 1), receiver + "." + field, type.parts().get(position)));
    }
    return scope -> TupleType.encode(Value.evaluate(fields, scope));
  }

  private static RequestException misfit(String shape, String receiver, DataType type) {
    return invalid(
        "Invalid %s literal for %s of type %s".formatted(shape, receiver, CqlTypes.nameOf(type)));
  }
}
