package dev.heirloom.rocks;

import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * The format of RocksDB's MANIFEST and of its log. We read it ourselves because RocksDB takes some
 * kinds of damage for the end of the file, and silently drops all that follows.
 *
 * <p>A file is blocks of 32 KiB. A record is cut into fragments that stay within a block, and each
 * has a checksum (4 bytes), a length (2), a type (1) and data.
 *
 * @param soundBytes where the last of the sound records at the start of the file ends
 * @param tail what comes after those records
 */
record RecordFile(Path path, long soundBytes, Tail tail) {
  private static final int BLOCK = 32_768;
  private static final int SECTOR = 512;
  private static final int HEADER = 7;
  private static final int LENGTH_OFFSET = 4;
  private static final int TYPE_OFFSET = 6;
  private static final int CHECKSUM_MASK = 0xa282ead8;

  private static final int WHOLE = 1;
  private static final int FIRST = 2;
  private static final int MIDDLE = 3;
  private static final int LAST = 4;

  /** A record may end in a few zeros of its own, which say nothing of an unfinished write. */
  private static final int FEWEST_UNWRITTEN_ZEROS = 16;

  enum Tail {
    NONE,
    /** Part of a record, or zeros, as an interrupted write leaves them. */
    UNFINISHED,
    /** A sector of zeros with more after it. A power cut can do that to what was never synced. */
    HOLE,
    /** Something that no interrupted write explains. */
    DAMAGED
  }

  /** Gives {@code reader} each record up to the first that is not sound. */
  static RecordFile read(Path path, Consumer<Bytes> reader) throws IOException {
    long soundBytes = 0;
    long blockStart = 0;
    ByteSink record = new ByteSink();
    try (InputStream input = Files.newInputStream(path)) {
      for (ByteBuffer block = next(input); block.limit() > 0; block = next(input)) {
        int at = 0;
        while (at < block.limit() && at <= BLOCK - HEADER) {
          if (!isSound(block, at)) {
            return new RecordFile(path, soundBytes, tailAt(block, at, input));
          }
          int end = endOf(block, at);
          int type = block.get(at + TYPE_OFFSET);
          record.put(Bytes.wrap(block.slice(at + HEADER, end - at - HEADER)));
          if (type == WHOLE || type == LAST) {
            reader.accept(record.view());
            record = new ByteSink();
            soundBytes = blockStart + end;
          }
          at = end;
        }
        blockStart += block.limit();
      }
    }
    return new RecordFile(path, soundBytes, soundBytes == blockStart ? Tail.NONE : Tail.UNFINISHED);
  }

  /** Writes a file of one record. */
  static void write(Path path, Bytes record) throws IOException {
    ByteSink file = new ByteSink();
    for (int from = 0; from < record.length(); from += BLOCK - HEADER) {
      int to = Math.min(record.length(), from + BLOCK - HEADER);
      boolean isLast = to == record.length();
      int type = from == 0 ? (isLast ? WHOLE : FIRST) : (isLast ? LAST : MIDDLE);
      file.put(fragment(type, record.slice(from, to)));
    }
    Files.write(path, file.toArray());
  }

  DamageException damage() {
    return new DamageException(path, "is damaged after its first " + soundBytes + " bytes");
  }

  /** Judges the bad fragment at {@code at}, and what is left of the file. */
  private static Tail tailAt(ByteBuffer block, int at, InputStream rest) throws IOException {
    if (isZero(rest) && isCutShort(block, at)) {
      return Tail.UNFINISHED;
    }
    int end = Math.min(endOf(block, at), block.limit());
    for (int from = at; from < end; from += SECTOR - from % SECTOR) {
      if (isZero(block, from, Math.min(from + SECTOR - from % SECTOR, block.limit()))) {
        return Tail.HOLE;
      }
    }
    return Tail.DAMAGED;
  }

  /** A damaged length can also reach past the end, but then the rest of the data is still there. */
  private static boolean isCutShort(ByteBuffer block, int at) {
    int written = block.limit();
    while (written > at && block.get(written - 1) == 0) {
      written--;
    }
    if (written > at && block.limit() - written < FEWEST_UNWRITTEN_ZEROS) {
      written = block.limit();
    }
    return endOf(block, at) > written
        && IntStream.rangeClosed(at + HEADER, block.limit())
            .noneMatch(end -> checksum(block, at, end) == block.getInt(at) || isSound(block, end));
  }

  private static boolean isSound(ByteBuffer block, int at) {
    int end = endOf(block, at);
    return end <= block.limit() && checksum(block, at, end) == block.getInt(at);
  }

  /** Where the fragment says that it ends, which may be past the end of the block. */
  private static int endOf(ByteBuffer block, int at) {
    int data = at + HEADER;
    return data > block.limit() ? data : data + block.getChar(at + LENGTH_OFFSET);
  }

  private static int checksum(ByteBuffer block, int at, int end) {
    CRC32C checksum = new CRC32C();
    checksum.update(block.slice(at + TYPE_OFFSET, end - at - TYPE_OFFSET));
    return Integer.rotateRight((int) checksum.getValue(), 15) + CHECKSUM_MASK;
  }

  private static Bytes fragment(int type, Bytes data) {
    ByteBuffer fragment =
        ByteBuffer.allocate(HEADER + data.length()).order(ByteOrder.LITTLE_ENDIAN);
    fragment.putInt(0).putChar((char) data.length()).put((byte) type).put(data.toBuffer());
    return Bytes.wrap(fragment.putInt(0, checksum(fragment, 0, fragment.limit())).array());
  }

  private static ByteBuffer next(InputStream input) throws IOException {
    return ByteBuffer.wrap(input.readNBytes(BLOCK)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static boolean isZero(InputStream input) throws IOException {
    ByteBuffer block = next(input);
    while (block.limit() > 0 && isZero(block, 0, block.limit())) {
      block = next(input);
    }
    return block.limit() == 0;
  }

  private static boolean isZero(ByteBuffer block, int from, int to) {
    return IntStream.range(from, to).allMatch(i -> block.get(i) == 0);
  }
}
