package dev.heirloom.type;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a collection or a tuple: each is a 32-bit length, negative for null, and bytes. */
final class Fields {
  private Fields() {}

  static void append(@Nullable Bytes field, ByteSink out) {
    if (field == null) {
      out.putInt(-1);
    } else {
      out.putInt(field.length()).put(field);
    }
  }

  /** The fields from {@code start} to the end of unchecked input. */
  static List<@Nullable Bytes> split(Bytes value, int start) {
    List<@Nullable Bytes> fields = new ArrayList<>();
    for (int position = start; position < value.length(); ) {
      int length = intAt(value, position);
      position += Integer.BYTES;
      requireBytes(value, position, length);
      fields.add(length < 0 ? null : value.slice(position, position + length));
      position += Math.max(length, 0);
    }
    return fields;
  }

  static int intAt(Bytes value, int position) {
    requireBytes(value, position, Integer.BYTES);
    return value.getInt(position);
  }

  private static void requireBytes(Bytes value, int position, int count) {
    if (value.length() - position < count) {
      throw new InvalidValueException("Not enough bytes to read a collection or tuple");
    }
  }
}
