package dev.heirloom.shell.classic;

import dev.heirloom.shell.console.ShellException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.Uuids;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** The functions that give a literal its type. Their names also serve as names of types. */
public enum TypeFunction {
  ASCII(ScalarType.ASCII),
  BYTES(ScalarType.BYTES),
  COUNTERCOLUMN(ScalarType.COUNTER),
  DOUBLE(ScalarType.DOUBLE),
  INT(ScalarType.INT32),
  INTEGER(ScalarType.INTEGER),
  LEXICALUUID(ScalarType.LEXICAL_UUID),
  LONG(ScalarType.LONG),
  TIMEUUID(ScalarType.TIME_UUID),
  UTF8(ScalarType.UTF8);

  private final ScalarType type;

  TypeFunction(ScalarType type) {
    this.type = type;
  }

  static Optional<TypeFunction> named(String name) {
    return Arrays.stream(values()).filter(each -> each.name().equalsIgnoreCase(name)).findAny();
  }

  static List<String> names() {
    return Arrays.stream(values()).map(TypeFunction::toString).toList();
  }

  /** The type of a function's name, such as {@code utf8}, or of a type's own. */
  public static DataType typeNamed(String name) {
    return named(name).map(TypeFunction::type).orElseGet(() -> DataType.named(name));
  }

  DataType type() {
    return type;
  }

  Bytes apply(String argument) {
    if (!argument.isEmpty()) {
      return type.parse(argument);
    }
    return switch (this) {
      case TIMEUUID ->
          Uuids.toBytes(Uuids.timeBased(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())));
      case LEXICALUUID -> Uuids.toBytes(UUID.randomUUID());
      case ASCII, BYTES, UTF8 -> Bytes.EMPTY;
      default -> throw new ShellException(this + "() needs an argument");
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
