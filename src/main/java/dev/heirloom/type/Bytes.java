package dev.heirloom.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Immutable bytes with value equality and unsigned order. Numbers are big-endian. */
public final class Bytes implements Comparable<Bytes> {
  /** No bytes at all. */
  public static final Bytes EMPTY = wrap(new byte[0]);

  private final byte[] array;
  private final int offset;
  private final int length;

  private Bytes(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = offset;
    this.length = length;
  }

  /** Takes over an array without copying: nobody may change it while the result is in use. */
  public static Bytes wrap(byte[] array) {
    return new Bytes(array, 0, array.length);
  }

  /** Like {@link #wrap(byte[])}, for part of an array. */
  public static Bytes wrap(byte[] array, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, array.length);
    return new Bytes(array, offset, length);
  }

  /** Like {@link #wrap(byte[])}, for what remains of a buffer. Its position does not move. */
  @SuppressWarnings("ByteBufferBackingArray")
  public static Bytes wrap(ByteBuffer buffer) {
    if (buffer.hasArray()) {
      return new Bytes(
          buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
    }
    byte[] copy = new byte[buffer.remaining()];
    buffer.get(buffer.position(), copy);
    return wrap(copy);
  }

  /** Text, as UTF8Type stores it. */
  public static Bytes ofUtf8(String text) {
    return wrap(text.getBytes(UTF_8));
  }

  /** The bytes that pairs of hex digits spell, without {@code 0x}. */
  public static Bytes ofHex(String digits) {
    return wrap(HexFormat.of().parseHex(digits));
  }

  /** Four bytes, as Int32Type stores a number. */
  public static Bytes ofInt(int value) {
    return new ByteSink(Integer.BYTES).putInt(value).view();
  }

  /** Eight bytes, as LongType stores a number. */
  public static Bytes ofLong(long value) {
    return new ByteSink(Long.BYTES).putLong(value).view();
  }

  /** The number of bytes. */
  public int length() {
    return length;
  }

  /** Whether there are no bytes. As a bound of a slice, that means open. */
  public boolean isEmpty() {
    return length == 0;
  }

  /** The signed byte at an index that counts from 0. */
  public byte get(int index) {
    return array[offset + Objects.checkIndex(index, length)];
  }

  /** The two bytes from {@code index} on, from 0 to 65,535. */
  public int getUnsignedShort(int index) {
    return (get(index) & 0xff) << 8 | (get(index + 1) & 0xff);
  }

  /** The four bytes from {@code index} on. */
  public int getInt(int index) {
    Objects.checkFromIndexSize(index, Integer.BYTES, length);
    return (int) ByteSink.INTS.get(array, offset + index);
  }

  /** The eight bytes from {@code index} on. */
  public long getLong(int index) {
    Objects.checkFromIndexSize(index, Long.BYTES, length);
    return (long) ByteSink.LONGS.get(array, offset + index);
  }

  /** The bytes from {@code from} up to but not including {@code to}, without copying. */
  public Bytes slice(int from, int to) {
    Objects.checkFromToIndex(from, to, length);
    return new Bytes(array, offset + from, to - from);
  }

  /** Whether these bytes begin with {@code prefix}, or equal it. */
  public boolean startsWith(Bytes prefix) {
    return length >= prefix.length && slice(0, prefix.length).equals(prefix);
  }

  int commonPrefixLength(Bytes other) {
    int mismatch =
        Arrays.mismatch(
            array, offset, offset + length, other.array, other.offset, other.offset + other.length);
    return mismatch < 0 ? length : mismatch;
  }

  /** An equal value in an array of its own, for keeping after a shared buffer is reused. */
  public Bytes copy() {
    return wrap(toArray());
  }

  /** A copy that the caller may change. */
  public byte[] toArray() {
    return Arrays.copyOfRange(array, offset, offset + length);
  }

  /** A buffer over the same memory, which the caller must only read. */
  public ByteBuffer toBuffer() {
    return ByteBuffer.wrap(array, offset, length);
  }

  /** The text, with U+FFFD for any bytes that are not UTF-8. */
  public String toUtf8() {
    return new String(array, offset, length, UTF_8);
  }

  /** Two lower-case digits for each byte. */
  public String toHex() {
    return HexFormat.of().formatHex(array, offset, offset + length);
  }

  void copyTo(byte[] target, int position) {
    System.arraycopy(array, offset, target, position, length);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(
        array, offset, offset + length, other.array, other.offset, other.offset + other.length);
  }

  /** Orders as if each byte were signed, which is how Cassandra breaks a tie between values. */
  public int compareSigned(Bytes other) {
    return Arrays.compare(
        array, offset, offset + length, other.array, other.offset, other.offset + other.length);
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Bytes other && length == other.length && compareTo(other) == 0;
  }

  @Override
  public int hashCode() {
    int hash = 1;
    for (int i = offset; i < offset + length; i++) {
      hash = 31 * hash + array[i];
    }
    return hash;
  }

  @Override
  public String toString() {
    return "0x" + toHex();
  }
}
