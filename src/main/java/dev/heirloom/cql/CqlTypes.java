package dev.heirloom.cql;

import static java.util.stream.Collectors.joining;

import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.model.UserTypes;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The names that CQL gives to data types, and which of them can stand for which. */
public final class CqlTypes {
  private static final Map<String, ScalarType> SCALARS =
      Map.ofEntries(
          Map.entry("ascii", ScalarType.ASCII),
          Map.entry("bigint", ScalarType.LONG),
          Map.entry("blob", ScalarType.BYTES),
          Map.entry("boolean", ScalarType.BOOLEAN),
          Map.entry("counter", ScalarType.COUNTER),
          Map.entry("date", ScalarType.SIMPLE_DATE),
          Map.entry("decimal", ScalarType.DECIMAL),
          Map.entry("double", ScalarType.DOUBLE),
          Map.entry("duration", ScalarType.DURATION),
          Map.entry("float", ScalarType.FLOAT),
          Map.entry("inet", ScalarType.INET_ADDRESS),
          Map.entry("int", ScalarType.INT32),
          Map.entry("smallint", ScalarType.SHORT),
          Map.entry("text", ScalarType.UTF8),
          Map.entry("time", ScalarType.TIME),
          Map.entry("timestamp", ScalarType.TIMESTAMP),
          Map.entry("timeuuid", ScalarType.TIME_UUID),
          Map.entry("tinyint", ScalarType.BYTE),
          Map.entry("uuid", ScalarType.UUID),
          Map.entry("varint", ScalarType.INTEGER));

  private CqlTypes() {}

  /** The scalar type with this name, which is in lower case. */
  public static Optional<ScalarType> scalar(String name) {
    return Optional.ofNullable(SCALARS.get(name.equals("varchar") ? "text" : name));
  }

  /** The type as a statement would spell it: by its class, in quotes, if CQL has no name for it. */
  public static String nameOf(DataType type) {
    DataType base = type.unreversed();
    if (base instanceof CollectionType collection) {
      String name = collection.kind().name().toLowerCase(Locale.ROOT);
      String spelled = name + parameters(collection.parameters());
      return collection.frozen() ? "frozen<" + spelled + ">" : spelled;
    }
    if (base instanceof UserType user) {
      String name =
          scalar(user.name()).isPresent()
              ? '"' + user.name() + '"'
              : CqlText.quoteName(user.name());
      return user.frozen() ? "frozen<" + name + ">" : name;
    }
    if (base instanceof TupleType tuple) {
      return "tuple" + parameters(tuple.types());
    }
    return SCALARS.entrySet().stream()
        .filter(scalar -> scalar.getValue() == base)
        .map(Map.Entry::getKey)
        .findAny()
        .orElse("'" + base + "'");
  }

  /**
   * The reverse of {@link #nameOf}.
   *
   * @param userTypes those of the keyspace, by name
   * @throws dev.heirloom.model.RequestException if the type is malformed or unknown
   */
  public static DataType parse(String spelling, Map<String, UserType> userTypes) {
    return UserTypes.resolve(CqlParser.parseTypeWithReferences(spelling), "", userTypes);
  }

  /** Whether the values of one type may be taken as they are for values of another. */
  public static boolean isAssignable(DataType from, DataType to) {
    DataType source = from.unreversed();
    DataType target = to.unreversed();
    if (target.keepsKeysOf(source)) {
      return true;
    }
    if (!(target instanceof ScalarType scalar)) {
      return hasAssignableParts(source, target);
    }
    boolean isLong =
        source == ScalarType.LONG || source == ScalarType.DATE || source == ScalarType.TIMESTAMP;
    return switch (scalar) {
      case BYTES -> !CollectionType.isMultiCell(source);
      case UUID -> source == ScalarType.TIME_UUID;
      case INTEGER -> isLong || source == ScalarType.INT32;
      case LONG, DATE, TIMESTAMP -> isLong;
      case SIMPLE_DATE -> source == ScalarType.INT32;
      case TIME -> source == ScalarType.LONG;
      default -> false;
    };
  }

  /** A set's members and a map's keys must keep their order too. */
  private static boolean hasAssignableParts(DataType source, DataType target) {
    if (source instanceof CollectionType from && target instanceof CollectionType to) {
      return from.kind() == to.kind()
          && from.frozen() == to.frozen()
          && to.cellKeyType().keepsKeysOf(from.cellKeyType())
          && isAssignable(from.itemType(1), to.itemType(1));
    }
    return source instanceof TupleType
        && target instanceof TupleType
        && source.parts().size() <= target.parts().size()
        && IntStream.range(0, source.parts().size())
            .allMatch(i -> isAssignable(source.parts().get(i), target.parts().get(i)));
  }

  /** Durations cannot be ordered, so neither can any type that holds one. */
  public static boolean hasDuration(DataType type) {
    return type.contains(ScalarType.DURATION::equals);
  }

  private static String parameters(List<DataType> types) {
    return types.stream().map(CqlTypes::nameOf).collect(joining(", ", "<", ">"));
  }
}
