package dev.heirloom.model;

import dev.heirloom.type.Bytes;

/**
 * The first half of MurmurHash3 x64-128 with seed 0, as Cassandra computes it. No library will do:
 * Cassandra sign-extends the bytes of the last, partial block.
 */
final class Murmur3 {
  private static final int BLOCK = 16;
  private static final long C1 = 0x87c37b91114253d5L;
  private static final long C2 = 0x4cf5ad432745937fL;

  private Murmur3() {}

  static long hash(Bytes key) {
    int tail = key.length() - key.length() % BLOCK;
    long low = 0;
    long high = 0;
    for (int i = 0; i < tail; i += BLOCK) {
      low ^= scrambleLow(Long.reverseBytes(key.getLong(i)));
      low = (Long.rotateLeft(low, 27) + high) * 5 + 0x52dce729;
      high ^= scrambleHigh(Long.reverseBytes(key.getLong(i + Long.BYTES)));
      high = (Long.rotateLeft(high, 31) + low) * 5 + 0x38495ab5;
    }
    low ^= scrambleLow(signExtendedWord(key, tail)) ^ key.length();
    high ^= scrambleHigh(signExtendedWord(key, tail + Long.BYTES)) ^ key.length();
    low += high;
    high += low;
    return avalanche(low) + avalanche(high);
  }

  private static long signExtendedWord(Bytes key, int from) {
    long word = 0;
    for (int i = from; i < Math.min(from + Long.BYTES, key.length()); i++) {
      word ^= (long) key.get(i) << (Byte.SIZE * (i - from));
    }
    return word;
  }

  private static long scrambleLow(long word) {
    return Long.rotateLeft(word * C1, 31) * C2;
  }

  private static long scrambleHigh(long word) {
    return Long.rotateLeft(word * C2, 33) * C1;
  }

  private static long avalanche(long value) {
    long mixed = (value ^ (value >>> 33)) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ (mixed >>> 33);
  }
}
