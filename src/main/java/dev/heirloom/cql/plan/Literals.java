package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Term.Literal;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;

/** Which types a constant or a computed value may take, and the bytes of constants. */
final class Literals {
  private Literals() {}

  static Bytes parse(Literal literal, String receiver, DataType type) {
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

  /** A type that CQL has no name for takes any constant that it can read. */
  static boolean fits(Literal.Kind kind, DataType type) {
    if (!(type.unreversed() instanceof ScalarType scalar)) {
      return !(type.unreversed() instanceof CollectionType
          || type.unreversed() instanceof TupleType);
    }
    return switch (scalar) {
      case ASCII, INET_ADDRESS, UTF8 -> kind == Literal.Kind.STRING;
      case DATE, SIMPLE_DATE, TIME, TIMESTAMP ->
          kind == Literal.Kind.STRING || kind == Literal.Kind.INTEGER;
      case BYTE, COUNTER, INT32, INTEGER, LONG, SHORT -> kind == Literal.Kind.INTEGER;
      case DECIMAL, DOUBLE, FLOAT -> kind == Literal.Kind.INTEGER || kind == Literal.Kind.FLOAT;
      case TIME_UUID, UUID -> kind == Literal.Kind.UUID;
      case BOOLEAN -> kind == Literal.Kind.BOOLEAN;
      case BYTES -> kind == Literal.Kind.HEX;
      case LEXICAL_UUID -> true;
    };
  }

  /** Whether every value of type {@code from} is valid as {@code to}, and means the same. */
  static boolean isAssignable(DataType from, DataType to) {
    DataType source = CollectionType.freeze(from.unreversed());
    DataType target = CollectionType.freeze(to.unreversed());
    if (source.equals(target) || !(target instanceof ScalarType scalar)) {
      return source.equals(target);
    }
    return switch (scalar) {
      case BYTES -> true;
      case UTF8 -> source == ScalarType.ASCII;
      case UUID -> source == ScalarType.TIME_UUID;
      case INTEGER -> source == ScalarType.INT32 || source == ScalarType.LONG;
      case LONG, DATE, TIMESTAMP ->
          source == ScalarType.LONG || source == ScalarType.DATE || source == ScalarType.TIMESTAMP;
      default -> false;
    };
  }
}
