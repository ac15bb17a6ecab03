package dev.heirloom.client;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeText;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.NumberValues;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.Uuids;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Converts between Java objects and the bytes of keys, names and values. Wherever the client takes
 * an {@code Object}, it may be:
 *
 * <ul>
 *   <li>a {@code String} in the type's text form, such as {@code "42"} for a {@code LongType};
 *   <li>a {@code Number}, {@code Boolean}, {@code UUID}, {@code Instant}, {@code LocalDate}, {@code
 *       LocalTime} or {@code InetAddress} that the type can hold;
 *   <li>a {@code byte[]}, taken as it is;
 *   <li>for a composite, a {@code List} of its parts, or one of the above as its only part. A part
 *       of a dynamic composite is text that starts with its alias or type: {@code "s@Austin"};
 *   <li>{@link Bytes}, which is the whole value already encoded, composite or not.
 * </ul>
 *
 * <p>Anything else is an {@link InvalidValueException}.
 */
public final class Values {
  private Values() {}

  /** The bytes of {@code value} as a {@code type}. */
  public static Bytes encode(DataType type, Object value) {
    if (value instanceof Bytes encoded) {
      type.validate(encoded);
      return encoded;
    }
    List<?> parts = value instanceof List<?> list ? list : List.of(value);
    if (type.unreversed() instanceof CompositeType composite) {
      return encodeComposite(composite, parts);
    }
    if (type.unreversed() instanceof DynamicCompositeType) {
      List<String> texts = parts.stream().map(String::valueOf).toList();
      return type.parse(new CompositeText(texts, Composite.EXACT).join());
    }
    if (value instanceof List) {
      throw new InvalidValueException(shortName(type) + " is not a composite, so it has no parts");
    }
    return value instanceof byte[] array
        ? encode(type, Bytes.wrap(array.clone()))
        : type.parse(text(type, value));
  }

  /**
   * The Java object for {@code value}: of the classes above, the one that suits the type, with a
   * {@code List} for a composite and a {@code String} for an address. Blobs, and empty values that
   * are not text, stay {@link Bytes}.
   */
  public static Object decode(DataType type, Bytes value) {
    if (type.unreversed() instanceof CompositeType composite) {
      List<Bytes> parts = Composite.decode(value).components();
      return IntStream.range(0, parts.size())
          .mapToObj(i -> decode(composite.types().get(i), parts.get(i)))
          .toList();
    }
    if (type.unreversed() instanceof DynamicCompositeType dynamic) {
      return dynamic.decode(value).stream().map(part -> decode(part.type(), part.value())).toList();
    }
    return type.unreversed() instanceof ScalarType scalar ? decodeScalar(scalar, value) : value;
  }

  /** A type's name without Cassandra's package, for messages. */
  public static String shortName(DataType type) {
    return type.toString().replace(DataType.PACKAGE, "");
  }

  static Bytes encodeParts(DataType type, Object... parts) {
    return encode(type, parts.length == 1 ? parts[0] : List.of(parts));
  }

  private static Bytes encodeComposite(CompositeType type, List<?> parts) {
    if (parts.size() > type.types().size()) {
      throw new InvalidValueException(parts.size() + " parts are too many for " + shortName(type));
    }
    List<Bytes> components = new ArrayList<>();
    for (Object part : parts) {
      components.add(encode(type.types().get(components.size()), part));
    }
    return Composite.of(components).encode();
  }

  private static String text(DataType type, Object value) {
    if (value instanceof String text) {
      return text;
    }
    if (type.unreversed() instanceof ScalarType scalar && holds(scalar, value)) {
      if (scalar == ScalarType.FLOAT && overflowsAFloat((Number) value)) {
        throw new InvalidValueException(value + " is too large for a FloatType");
      }
      if (value instanceof Instant instant) {
        return Long.toString(instant.toEpochMilli());
      }
      return value instanceof InetAddress address ? address.getHostAddress() : value.toString();
    }
    throw new InvalidValueException(
        "%s cannot hold a value of class %s"
            .formatted(shortName(type), value.getClass().getSimpleName()));
  }

  private static boolean overflowsAFloat(Number number) {
    return Float.isInfinite(number.floatValue()) && Double.isFinite(number.doubleValue());
  }

  private static boolean holds(ScalarType type, Object value) {
    return switch (type) {
      case BOOLEAN -> value instanceof Boolean;
      case BYTE, SHORT, INT32, LONG, INTEGER, FLOAT, DOUBLE, DECIMAL -> value instanceof Number;
      case DATE, TIMESTAMP -> value instanceof Instant || value instanceof Long;
      case SIMPLE_DATE -> value instanceof LocalDate;
      case TIME -> value instanceof LocalTime;
      case UUID, TIME_UUID, LEXICAL_UUID -> value instanceof UUID;
      case INET_ADDRESS -> value instanceof InetAddress;
      default -> false;
    };
  }

  private static Object decodeScalar(ScalarType type, Bytes value) {
    if (value.isEmpty() && type != ScalarType.ASCII && type != ScalarType.UTF8) {
      return value;
    }
    return switch (type) {
      case BYTES -> value;
      case BOOLEAN -> value.get(0) != 0;
      case BYTE -> value.get(0);
      case SHORT -> (short) value.getUnsignedShort(0);
      case INT32 -> value.getInt(0);
      case LONG, COUNTER -> value.getLong(0);
      case INTEGER, FLOAT, DOUBLE -> NumberValues.decode(type, value);
      case DECIMAL -> new BigDecimal(type.format(value));
      case DATE, TIMESTAMP -> Instant.ofEpochMilli(value.getLong(0));
      case SIMPLE_DATE -> LocalDate.parse(type.format(value));
      case TIME -> LocalTime.ofNanoOfDay(value.getLong(0));
      case UUID, TIME_UUID, LEXICAL_UUID -> Uuids.fromBytes(value);
      default -> type.format(value);
    };
  }
}
