package dev.heirloom.type;

/** A type with no text form but hex, whose order is that of its keys. */
interface OpaqueType extends DataType {
  @Override
  default int compare(Bytes a, Bytes b) {
    return key(a).compareTo(key(b));
  }

  @Override
  default String format(Bytes value) {
    return value.toHex();
  }

  @Override
  default Bytes parse(String text) {
    Bytes value = ScalarType.BYTES.parse(text);
    validate(value);
    return value;
  }
}
