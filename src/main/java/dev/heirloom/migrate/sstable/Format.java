package dev.heirloom.migrate.sstable;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/** The versions of the file format, oldest first, by the letters in a file's name. */
public enum Format {
  /** Cassandra 1.0 writes up to HD, and 1.1 up to HF. */
  H,
  HB,
  HC,
  HD,
  HE,
  HF,
  /** Cassandra 1.2. */
  IA,
  IB,
  IC,
  /** Cassandra 2.0. */
  JA,
  JB,
  /** Cassandra 2.1. */
  KA,
  /** Cassandra 2.2. */
  LA,
  LB,
  /** Cassandra 3.0 to 3.11. */
  MA,
  MB,
  MC,
  MD,
  ME;

  static Optional<Format> named(String letters) {
    return Arrays.stream(values())
        .filter(format -> format.name().toLowerCase(Locale.ROOT).equals(letters))
        .findAny();
  }

  public boolean isAtLeast(Format other) {
    return compareTo(other) >= 0;
  }

  Checksum newChecksum() {
    return isAtLeast(JB) && !isAtLeast(MA) ? new Adler32() : new CRC32();
  }
}
