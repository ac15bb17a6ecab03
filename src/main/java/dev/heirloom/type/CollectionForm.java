package dev.heirloom.type;

import java.util.ArrayList;
import java.util.List;

/**
 * How a protocol sends a list, set or map. Only the outermost collection differs between the forms.
 * Values of other types are the same in both.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public enum CollectionForm {
  /**
   * Counts and lengths of 16 bits: Thrift in Cassandra 2.2, and version 2 of the native protocol.
   */
  BITS_16,
  /** Counts and lengths of 32 bits, which is how {@link CollectionType} holds a value. */
  BITS_32;

  private static final int MOST = 0xffff;

  /**
   * A value in this form.
   *
   * @throws InvalidValueException if it is too large for the form
   */
  public Bytes write(DataType type, Bytes value) {
    if (this == BITS_32
        || value.isEmpty()
        || !(type.unreversed() instanceof CollectionType collection)) {
      return value;
    }
    List<Bytes> items = collection.decode(value);
    ByteSink out = new ByteSink(value.length());
    out.putShort(fitted(items.size() / collection.kind().arity(), "elements"));
    for (Bytes item : items) {
      out.putShort(fitted(item.length(), "bytes in one element")).put(item);
    }
    return out.view();
  }

  /**
   * The reverse of {@link #write}.
   *
   * @throws InvalidValueException if the bytes are not in this form
   */
  public Bytes read(DataType type, Bytes value) {
    if (this == BITS_32
        || value.isEmpty()
        || !(type.unreversed() instanceof CollectionType collection)) {
      return value;
    }
    int count = lengthAt(value, 0) * collection.kind().arity();
    List<Bytes> items = new ArrayList<>();
    int position = Short.BYTES;
    while (items.size() < count) {
      int start = position + Short.BYTES;
      position = start + lengthAt(value, position);
      if (position > value.length()) {
        throw malformed();
      }
      items.add(value.slice(start, position));
    }
    if (position < value.length()) {
      throw malformed();
    }
    return collection.encode(items);
  }

  private static int fitted(int count, String what) {
    if (count > MOST) {
      throw new InvalidValueException(
          "A collection has %d %s, and this client's protocol carries at most %d"
              .formatted(count, what, MOST));
    }
    return count;
  }

  private static int lengthAt(Bytes value, int position) {
    if (position + Short.BYTES > value.length()) {
      throw malformed();
    }
    return value.getUnsignedShort(position);
  }

  private static InvalidValueException malformed() {
    return new InvalidValueException(
        "The bytes are not a collection with 16-bit counts and lengths, as this protocol sends one");
  }
}
