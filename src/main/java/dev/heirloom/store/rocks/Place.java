package dev.heirloom.store.rocks;

import dev.heirloom.model.Slice;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;

/**
 * A point in a row's order, as it is stored: 00 for the start, 01 and the comparator's key for a
 * name, and 02 for the end. It is a type of its own so that nobody mistakes one for a name.
 */
record Place(Bytes bytes) implements Comparable<Place> {
  static final Place START = new Place(Bytes.ofHex("00"));
  static final Place END = new Place(Bytes.ofHex("02"));

  static Place of(Bytes name, DataType comparator) {
    ByteSink place = new ByteSink(name.length() + 16).putByte(1);
    comparator.appendKey(name, place);
    return new Place(place.view());
  }

  static Place firstOf(Slice slice, DataType comparator) {
    Bytes first = slice.first();
    return first == null ? START : of(first, comparator);
  }

  static Place lastOf(Slice slice, DataType comparator) {
    Bytes last = slice.last();
    return last == null ? END : of(last, comparator);
  }

  /** The place that ends a key, after {@code prefixLength} bytes of something else. */
  static Place inKey(Bytes key, int prefixLength) {
    return new Place(key.slice(prefixLength, key.length()));
  }

  /** The very next place. After a name's place that is no name's, since no key extends another. */
  Place successor() {
    return new Place(new ByteSink(bytes.length() + 1).put(bytes).putByte(0).view());
  }

  /** A place shortly before this one. */
  Place shortened() {
    return new Place(bytes.slice(0, bytes.length() - 1));
  }

  boolean isBefore(Place other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(Place other) {
    return bytes.compareTo(other.bytes);
  }
}
