package dev.heirloom.cql;

import static java.util.stream.Collectors.joining;

import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The names that CQL gives to data types. */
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
    if (base instanceof TupleType tuple) {
      return "tuple" + parameters(tuple.types());
    }
    return SCALARS.entrySet().stream()
        .filter(scalar -> scalar.getValue() == base)
        .map(Map.Entry::getKey)
        .findAny()
        .orElse("'" + base + "'");
  }

  private static String parameters(List<DataType> types) {
    return types.stream().map(CqlTypes::nameOf).collect(joining(", ", "<", ">"));
  }
}
