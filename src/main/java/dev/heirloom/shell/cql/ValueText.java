package dev.heirloom.shell.cql;

import static java.util.stream.Collectors.joining;

import dev.heirloom.syntax.CqlText;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Values as CQL spells them, except that text outside a collection has no quotes. */
final class ValueText {
  private ValueText() {}

  /** A real Cassandra has types that we lack, such as user-defined ones. They are shown in hex. */
  static DataType typeOrBytes(@Nullable String name) {
    try {
      return name == null ? ScalarType.BYTES : DataType.named(name).unreversed();
    } catch (InvalidValueException e) {
      return ScalarType.BYTES;
    }
  }

  static boolean isNumber(DataType type) {
    return type instanceof ScalarType scalar
        && switch (scalar) {
          case BYTE, SHORT, INT32, LONG, INTEGER, COUNTER, FLOAT, DOUBLE, DECIMAL -> true;
          default -> false;
        };
  }

  static String of(DataType type, Bytes value) {
    try {
      if (type instanceof CollectionType collection) {
        return collection(collection, value);
      }
      if (type instanceof TupleType tuple) {
        return tuple(tuple, value);
      }
      DataType shownAs = type == ScalarType.COUNTER ? ScalarType.LONG : type;
      shownAs.validate(value);
      return type == ScalarType.BYTES ? value.toString() : shownAs.format(value);
    } catch (InvalidValueException e) {
      return value.toString();
    }
  }

  private static String collection(CollectionType type, Bytes value) {
    List<Bytes> items = items(type, value);
    int arity = type.kind().arity();
    boolean isList = type.kind() == CollectionType.Kind.LIST;
    return IntStream.range(0, items.size() / arity)
        .mapToObj(
            element ->
                IntStream.range(element * arity, (element + 1) * arity)
                    .mapToObj(item -> literal(type.itemType(item), items.get(item)))
                    .collect(joining(": ")))
        .collect(joining(", ", isList ? "[" : "{", isList ? "]" : "}"));
  }

  private static String tuple(TupleType type, Bytes value) {
    List<String> fields = new ArrayList<>();
    for (Bytes field : type.decode(value)) {
      fields.add(field == null ? "null" : literal(type.types().get(fields.size()), field));
    }
    return "(" + String.join(", ", fields) + ")";
  }

  /** Cassandra 3 sends the count and the lengths in 32 bits, and Cassandra 2 in 16. */
  private static List<Bytes> items(CollectionType type, Bytes value) {
    try {
      return type.decode(value);
    } catch (InvalidValueException notIn32Bits) {
      List<Bytes> items = new ArrayList<>();
      int position = Short.BYTES;
      while (position + Short.BYTES <= value.length()) {
        int start = position + Short.BYTES;
        position = start + value.getUnsignedShort(position);
        items.add(value.slice(start, Math.min(position, value.length())));
      }
      if (position != value.length()) {
        throw notIn32Bits;
      }
      return items;
    }
  }

  private static String literal(DataType type, Bytes value) {
    boolean isQuoted =
        type instanceof ScalarType scalar
            && switch (scalar) {
              case ASCII, UTF8, INET_ADDRESS, DATE, TIMESTAMP, SIMPLE_DATE, TIME -> true;
              default -> false;
            };
    return isQuoted ? CqlText.quote(of(type, value)) : of(type, value);
  }
}
