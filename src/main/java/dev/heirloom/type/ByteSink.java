package dev.heirloom.type;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A growing buffer for building bytes on one thread. Numbers are big-endian.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public final class ByteSink {
  static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final Growth growth;
  private byte[] array;
  private int size;

  /** Finds room for a sink that is full. It may refuse by throwing, which changes nothing. */
  @FunctionalInterface
  public interface Growth {
    /** A copy of {@code full} with at least {@code needed} bytes. */
    byte[] grow(byte[] full, int needed);
  }

  /** An empty sink. */
  public ByteSink() {
    this(64);
  }

  /** An empty sink that holds {@code capacity} bytes before it first grows. */
  public ByteSink(int capacity) {
    this(
        new byte[capacity],
        (full, needed) -> Arrays.copyOf(full, Math.max(needed, full.length * 2)));
  }

  /** An empty sink that starts in {@code array}. */
  public ByteSink(byte[] array, Growth growth) {
    this.array = array;
    this.growth = growth;
  }

  /** Appends the low eight bits. */
  public ByteSink putByte(int value) {
    setByte(reserve(1), value);
    return this;
  }

  /** Appends the low sixteen bits. */
  public ByteSink putShort(int value) {
    int position = reserve(Short.BYTES);
    array[position] = (byte) (value >> 8);
    array[position + 1] = (byte) value;
    return this;
  }

  /** Appends four bytes. */
  public ByteSink putInt(int value) {
    setInt(reserve(Integer.BYTES), value);
    return this;
  }

  /** Appends eight bytes. */
  public ByteSink putLong(long value) {
    setLong(reserve(Long.BYTES), value);
    return this;
  }

  /** Appends the bytes as they are, without a length. */
  public ByteSink put(Bytes bytes) {
    set(reserve(bytes.length()), bytes);
    return this;
  }

  /** Appends bytes so that order is kept and no value is the prefix of another. */
  public ByteSink putEscaped(Bytes bytes) {
    int zeros = 0;
    for (int i = 0; i < bytes.length(); i++) {
      zeros += bytes.get(i) == 0 ? 1 : 0;
    }
    int position = reserve(bytes.length() + zeros);
    for (int i = 0; i < bytes.length(); i++) {
      byte octet = bytes.get(i);
      array[position++] = octet;
      if (octet == 0) {
        array[position++] = (byte) 0xff;
      }
    }
    return putShort(0);
  }

  /** Appends {@code count} bytes for the set methods to fill, and returns where they start. */
  public int reserve(int count) {
    int position = size;
    int end = Math.addExact(position, count);
    if (end > array.length) {
      array = growth.grow(array, end);
    }
    size = end;
    return position;
  }

  /** Overwrites what was appended or reserved earlier, and returns the position after it. */
  public int set(int position, Bytes bytes) {
    bytes.copyTo(array, position);
    return position + bytes.length();
  }

  /** Like {@link #set}, for the low eight bits. */
  public int setByte(int position, int value) {
    array[position] = (byte) value;
    return position + 1;
  }

  /** Like {@link #set}, for four bytes. */
  public int setInt(int position, int value) {
    INTS.set(array, position, value);
    return position + Integer.BYTES;
  }

  /** Like {@link #set}, for eight bytes. */
  public int setLong(int position, long value) {
    LONGS.set(array, position, value);
    return position + Long.BYTES;
  }

  /** Inverts every bit from {@code position} on, which reverses the order of prefix-free keys. */
  void invertFrom(int position) {
    for (int i = position; i < size; i++) {
      array[i] = (byte) ~array[i];
    }
  }

  /** How many bytes it holds. */
  public int size() {
    return size;
  }

  /** Forgets all but the first {@code newSize} bytes. */
  public void truncate(int newSize) {
    size = newSize;
  }

  /** The contents, without copying. They stay valid until something is truncated or set. */
  public Bytes view() {
    return Bytes.wrap(array, 0, size);
  }

  /** The backing array, whose first {@link #size} bytes are the contents, for handing to I/O. */
  public byte[] array() {
    return array;
  }

  /** A copy of the contents. */
  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }
}
