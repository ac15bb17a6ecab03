package dev.heirloom.benchmark;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/**
 * The benchmark's data. Cells are numbered, and a value is a function of its row, its cell and its
 * timestamp, so that every answer is checked without a copy of what was written.
 */
final class Cells {
  static final int WIDE_ROW = 10_000;
  static final int NARROW_ROW = 10;

  /** So many cells in a run share the first of their names' three parts. */
  static final int GROUP = 100;

  static final int KEY_BYTES = 16;
  static final int VALUE_BYTES = 32;
  static final long TIMESTAMP = 1_700_000_000_000_000L;

  /** Half of each key and value, so that they compress about as text does. */
  static final long TEXT = ByteBuffer.wrap(ascii("abcdefgh")).getLong();

  static final byte[] OPEN = {};

  private static final byte[][] NAMES =
      IntStream.range(0, WIDE_ROW).mapToObj(Cells::encodeName).toArray(byte[][]::new);

  private Cells() {}

  /** Names of a wide row sort by their numbers. Beyond it, only those within one group do. */
  static byte[] name(int cell) {
    return cell < WIDE_ROW ? NAMES[cell] : encodeName(cell);
  }

  static String[] nameParts(int cell) {
    return new String[] {group(cell / GROUP), "item-" + cell / 10 % 10, "field-" + cell % 10};
  }

  static String group(int number) {
    return "group-" + number / 10 + number % 10;
  }

  /** The bound before every name with this first part. */
  static byte[] start(String first) {
    return composite(0, first);
  }

  /** The bound after every name with this first part. */
  static byte[] end(String first) {
    return composite(1, first);
  }

  static byte[] key(long row) {
    return ByteBuffer.allocate(KEY_BYTES).putLong(TEXT).putLong(row).array();
  }

  /** A value is this number, {@link #mix} of it, and {@link #TEXT} twice. */
  static long noise(long row, int cell, long timestamp) {
    return mix(mix(row * WIDE_ROW + cell) + timestamp * 31 + 1);
  }

  static long mix(long value) {
    long spread = (value ^ value >>> 31) * 0x9e3779b97f4a7c15L;
    return spread ^ spread >>> 29;
  }

  static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  private static byte[] encodeName(int cell) {
    return composite(0, nameParts(cell));
  }

  private static byte[] composite(int endOfComponent, String... parts) {
    int size = 0;
    for (String part : parts) {
      size += part.length() + 3;
    }
    ByteBuffer name = ByteBuffer.allocate(size);
    for (String part : parts) {
      name.putShort((short) part.length()).put(ascii(part)).put((byte) 0);
    }
    return name.put(size - 1, (byte) endOfComponent).array();
  }
}
