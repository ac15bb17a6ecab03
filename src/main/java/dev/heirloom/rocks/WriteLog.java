package dev.heirloom.rocks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Tells a log that a power cut has torn from one that is damaged, which RocksDB does not: it either
 * refuses both, or silently drops all that follows the fault.
 *
 * <p>A log is blocks of 32 KiB, holding records of a checksum (4), a length (2), a type (1) and
 * data.
 */
record WriteLog(List<Path> files) {
  private static final int BLOCK = 32_768;
  private static final int HEADER = 7;
  private static final int TYPE_OFFSET = 6;
  private static final int CHECKSUM_MASK = 0xa282ead8;

  static WriteLog in(Path database) throws IOException {
    try (Stream<Path> files = Files.list(database)) {
      return new WriteLog(files.filter(file -> file.toString().endsWith(".log")).sorted().toList());
    }
  }

  /** Whether it has a bad record, and no sound one anywhere after that. */
  boolean isTornAtItsEnd() throws IOException {
    boolean torn = false;
    for (Path file : files) {
      ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
      int position = 0;
      while (position < log.limit()) {
        int length = soundRecordAt(position, log);
        if (length > 0 && torn) {
          return false;
        }
        boolean isPadding = BLOCK - position % BLOCK < HEADER;
        torn |= length == 0 && !isPadding;
        position += Math.max(1, length);
      }
    }
    return torn;
  }

  /** The record's whole length, or 0 if none with the right checksum starts here. */
  private static int soundRecordAt(int position, ByteBuffer log) {
    int room = Math.min(log.limit() - position, BLOCK - position % BLOCK);
    if (room < HEADER) {
      return 0;
    }
    int length = HEADER + Short.toUnsignedInt(log.getShort(position + Integer.BYTES));
    if (length > room) {
      return 0;
    }
    CRC32C checksum = new CRC32C();
    checksum.update(log.slice(position + TYPE_OFFSET, length - TYPE_OFFSET));
    int masked = Integer.rotateRight((int) checksum.getValue(), 15) + CHECKSUM_MASK;
    return masked == log.getInt(position) ? length : 0;
  }
}
