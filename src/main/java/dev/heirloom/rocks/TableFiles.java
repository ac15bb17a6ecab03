package dev.heirloom.rocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/** RocksDB's table files, seen without the {@link Manifest}. */
final class TableFiles {
  private static final String SUFFIX = ".sst";

  /** A table's properties are stored uncompressed, within this many bytes of its end. */
  private static final int PROPERTIES_WITHIN = 8_192;

  private static final String LAST_SEQUENCE = "key.largest.seqno";

  private TableFiles() {}

  static List<Path> in(Path database) throws IOException {
    return Directories.contents(database).stream()
        .filter(file -> Directories.nameOf(file).matches("\\d+\\" + SUFFIX))
        .toList();
  }

  static Path numbered(Path database, long number) {
    String digits = Long.toString(number);
    return database.resolve("0".repeat(Math.max(0, 6 - digits.length())) + digits + SUFFIX);
  }

  /** The number in the name of a table file, a log or a MANIFEST. */
  static long numberOf(Path file) {
    return Long.parseLong(Directories.nameOf(file).replaceAll("\\D", ""));
  }

  /**
   * The sequence number of the table's newest write, or none if the table was never finished.
   * RocksDB's Java binding does not give this property.
   */
  static OptionalLong lastSequence(Path table) throws IOException {
    try (InputStream input = Files.newInputStream(table)) {
      input.skipNBytes(Math.max(0, Files.size(table) - PROPERTIES_WITHIN));
      byte[] end = input.readAllBytes();
      int name = new String(end, ISO_8859_1).lastIndexOf(LAST_SEQUENCE);
      int value = name + LAST_SEQUENCE.length();
      return name < 0 || end.length - value < 2 * Long.BYTES
          ? OptionalLong.empty()
          : OptionalLong.of(Manifest.number(ByteBuffer.wrap(end).position(value)));
    }
  }
}
