package dev.heirloom.type;

import dev.heirloom.syntax.Texts;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Optional;

/** The types without parameters. An empty value sorts first, in those that allow one. */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public enum ScalarType implements DataType {
  ASCII("AsciiType", Category.TEXT, new PlainCodecs.Ascii()),
  BOOLEAN("BooleanType", Category.BOOLEAN, new PlainCodecs.Booleans()),
  BYTE(
      "ByteType",
      Category.WHOLE_NUMBER,
      new NumberCodecs.Fixed(1, "Expected 1 byte for a tinyint")),
  BYTES("BytesType", Category.BLOB, new PlainCodecs.Blobs()),
  COUNTER("CounterColumnType", Category.WHOLE_NUMBER, new PlainCodecs.Counters()),
  /** The old timestamp type. It sorts unsigned, so 1969 follows 1970. */
  DATE("DateType", Category.TIME, new TimeCodecs.Instants(false)),
  DECIMAL("DecimalType", Category.FRACTION, new NumberCodecs.Decimals()),
  DOUBLE(
      "DoubleType",
      Category.FRACTION,
      new NumberCodecs.Reals(8, "Expected 8 or 0 byte value for a double")),
  FLOAT(
      "FloatType",
      Category.FRACTION,
      new NumberCodecs.Reals(4, "Expected 4 or 0 byte value for a float")),
  INET_ADDRESS("InetAddressType", Category.TEXT, new PlainCodecs.InetAddresses()),
  INT32("Int32Type", Category.WHOLE_NUMBER, new NumberCodecs.Fixed(4, "Expected 4 or 0 byte int")),
  /** An integer of any size. */
  INTEGER("IntegerType", Category.WHOLE_NUMBER, new NumberCodecs.Varints()),
  LEXICAL_UUID("LexicalUUIDType", Category.UUID, new PlainCodecs.LexicalUuids()),
  LONG("LongType", Category.WHOLE_NUMBER, new NumberCodecs.Fixed(8, "Expected 8 or 0 byte long")),
  SHORT(
      "ShortType",
      Category.WHOLE_NUMBER,
      new NumberCodecs.Fixed(2, "Expected 2 bytes for a smallint")),
  SIMPLE_DATE("SimpleDateType", Category.TIME, new TimeCodecs.Days()),
  TIME("TimeType", Category.TIME, new TimeCodecs.TimesOfDay()),
  TIME_UUID("TimeUUIDType", Category.UUID, new PlainCodecs.TimeUuids()),
  TIMESTAMP("TimestampType", Category.TIME, new TimeCodecs.Instants(true)),
  UTF8("UTF8Type", Category.TEXT, new PlainCodecs.Utf8()),
  UUID("UUIDType", Category.UUID, new PlainCodecs.AnyUuids()),
  /** Months, days and nanoseconds, as in {@code 1mo2d3h}. Cassandra 2.2 lacks this type. */
  DURATION("DurationType", Category.DURATION, new DurationCodec());

  /** What kind of thing a type's values are, which decides how CQL and JSON write them. */
  public enum Category {
    BLOB,
    BOOLEAN,
    DURATION,
    FRACTION,
    TEXT,
    TIME,
    UUID,
    WHOLE_NUMBER
  }

  private static final int LONGEST_QUOTED_TEXT = 80;

  private final String simpleName;
  private final Category category;

  @SuppressWarnings("ImmutableEnumChecker")
  private final ScalarCodec codec;

  ScalarType(String simpleName, Category category, ScalarCodec codec) {
    this.simpleName = simpleName;
    this.category = category;
    this.codec = codec;
  }

  static Optional<ScalarType> withSimpleName(String name) {
    return Arrays.stream(values()).filter(type -> type.simpleName.equals(name)).findAny();
  }

  /** The name without its package, such as {@code UTF8Type}. */
  public String simpleName() {
    return simpleName;
  }

  /** What kind of thing its values are. */
  public Category category() {
    return category;
  }

  /** Whether its values are numbers, whole or not. */
  public boolean isNumber() {
    return category == Category.WHOLE_NUMBER || category == Category.FRACTION;
  }

  @Override
  public void validate(Bytes value) {
    codec.validate(value);
  }

  @Override
  public int compare(Bytes a, Bytes b) {
    if (a.isEmpty() || b.isEmpty()) {
      return a.length() - b.length();
    }
    // The commonest comparators are spared the making of keys.
    return switch (this) {
      case ASCII, BYTES, COUNTER, DATE, INET_ADDRESS, SIMPLE_DATE, TIME, UTF8 -> a.compareTo(b);
      case LONG, TIMESTAMP -> Long.compare(a.getLong(0), b.getLong(0));
      case INT32 -> Integer.compare(a.getInt(0), b.getInt(0));
      case DECIMAL -> NumberCodecs.Decimals.decode(a).compareTo(NumberCodecs.Decimals.decode(b));
      default -> key(a).compareTo(key(b));
    };
  }

  /**
   * @hidden
   */
  @Override
  public void appendKey(Bytes value, ByteSink key) {
    key.putByte(value.isEmpty() ? 0 : 1);
    if (!value.isEmpty()) {
      codec.appendKey(value, key);
    }
  }

  /**
   * @hidden
   */
  @Override
  public boolean keepsKeysOf(DataType older) {
    return older == this
        || (older == ASCII && this == UTF8)
        || ((older == ASCII || older == UTF8) && this == BYTES);
  }

  @Override
  public String format(Bytes value) {
    return value.isEmpty() ? "" : codec.format(value);
  }

  @Override
  public Bytes parse(String text) {
    try {
      Bytes value = text.isEmpty() ? Bytes.EMPTY : codec.parse(text);
      validate(value);
      return value;
    } catch (InvalidValueException e) {
      throw e;
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new InvalidValueException(
          "'" + Texts.shorten(text, LONGEST_QUOTED_TEXT) + "' is not a valid " + simpleName);
    }
  }

  @Override
  public String toString() {
    return PACKAGE + simpleName;
  }
}
