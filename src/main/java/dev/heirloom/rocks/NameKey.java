package dev.heirloom.rocks;

import dev.heirloom.model.Slice;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;

/**
 * A point in a row's order, as it is stored: 00 for the start, 01 and the comparator's key for a
 * name, and 02 for the end. It is a type of its own so that nobody mistakes one for a name.
 */
record NameKey(Bytes bytes) implements Comparable<NameKey> {
  static final NameKey START = new NameKey(Bytes.ofHex("00"));
  static final NameKey END = new NameKey(Bytes.ofHex("02"));

  static NameKey of(Bytes name, DataType comparator) {
    ByteSink place = new ByteSink(name.length() + 16).putByte(1);
    comparator.appendKey(name, place);
    return new NameKey(place.view());
  }

  static NameKey firstOf(Slice slice, DataType comparator) {
    Bytes first = slice.first();
    return first == null ? START : of(first, comparator);
  }

  static NameKey lastOf(Slice slice, DataType comparator) {
    Bytes last = slice.last();
    return last == null ? END : of(last, comparator);
  }

  /** The place that ends a key, after {@code prefixLength} bytes of something else. */
  static NameKey inKey(Bytes key, int prefixLength) {
    return new NameKey(key.slice(prefixLength, key.length()));
  }

  /** The very next place. After a name's place that is no name's, since no key extends another. */
  NameKey successor() {
    return new NameKey(new ByteSink(bytes.length() + 1).put(bytes).putByte(0).view());
  }

  /** A place shortly before this one. */
  NameKey shortened() {
    return new NameKey(bytes.slice(0, bytes.length() - 1));
  }

  boolean isBefore(NameKey other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(NameKey other) {
    return bytes.compareTo(other.bytes);
  }
}
