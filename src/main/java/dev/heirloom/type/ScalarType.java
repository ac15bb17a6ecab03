package dev.heirloom.type;

import java.util.Arrays;
import java.util.Optional;

/** The types without parameters. An empty value sorts first, in those that allow one. */
public enum ScalarType implements DataType {
  ASCII("AsciiType"),
  BOOLEAN("BooleanType"),
  BYTE("ByteType"),
  BYTES("BytesType"),
  COUNTER("CounterColumnType"),
  /** The old timestamp type. It sorts unsigned, so 1969 follows 1970. */
  DATE("DateType"),
  DECIMAL("DecimalType"),
  DOUBLE("DoubleType"),
  FLOAT("FloatType"),
  INET_ADDRESS("InetAddressType"),
  INT32("Int32Type"),
  /** An integer of any size. */
  INTEGER("IntegerType"),
  LEXICAL_UUID("LexicalUUIDType"),
  LONG("LongType"),
  SHORT("ShortType"),
  SIMPLE_DATE("SimpleDateType"),
  TIME("TimeType"),
  TIME_UUID("TimeUUIDType"),
  TIMESTAMP("TimestampType"),
  UTF8("UTF8Type"),
  UUID("UUIDType");

  private final String simpleName;

  ScalarType(String simpleName) {
    this.simpleName = simpleName;
  }

  static Optional<ScalarType> withSimpleName(String name) {
    return Arrays.stream(values()).filter(type -> type.simpleName.equals(name)).findAny();
  }

  /** The name without its package, such as {@code UTF8Type}. */
  public String simpleName() {
    return simpleName;
  }

  @Override
  public void validate(Bytes value) {
    ScalarValidation.validate(this, value);
  }

  @Override
  public int compare(Bytes a, Bytes b) {
    if (a.isEmpty() || b.isEmpty()) {
      return a.length() - b.length();
    }
    return switch (this) {
      case ASCII, BYTES, COUNTER, DATE, INET_ADDRESS, SIMPLE_DATE, TIME, UTF8 -> a.compareTo(b);
      case LONG, TIMESTAMP -> Long.compare(a.getLong(0), b.getLong(0));
      case INT32 -> Integer.compare(a.getInt(0), b.getInt(0));
      case DECIMAL -> ScalarText.decimal(a).compareTo(ScalarText.decimal(b));
      default -> key(a).compareTo(key(b));
    };
  }

  @Override
  public void appendKey(Bytes value, ByteSink key) {
    key.putByte(value.isEmpty() ? 0 : 1);
    if (!value.isEmpty()) {
      ScalarKeys.append(this, value, key);
    }
  }

  @Override
  public boolean keepsKeysOf(DataType older) {
    return older == this
        || (older == ASCII && this == UTF8)
        || ((older == ASCII || older == UTF8) && this == BYTES);
  }

  @Override
  public String format(Bytes value) {
    return value.isEmpty() ? "" : ScalarText.format(this, value);
  }

  @Override
  public Bytes parse(String text) {
    Bytes value = text.isEmpty() ? Bytes.EMPTY : ScalarText.parse(this, text);
    validate(value);
    return value;
  }

  @Override
  public String toString() {
    return PACKAGE + simpleName;
  }
}
