package dev.heirloom.migrate.sstable;

import static dev.heirloom.migrate.sstable.UnreadableFileException.damaged;

import dev.heirloom.type.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Reads the numbers and byte strings of Cassandra's files from a series of blocks. */
final class Input implements Closeable {
  /** Cassandra itself takes a longer value for damage. */
  private static final int LONGEST_VALUE = 256 << 20;

  private static final int BLOCK_SIZE = 64 << 10;

  /** A file's content, a piece at a time. */
  interface Blocks extends Closeable {
    /** The next piece, which is valid until the following call, or null at the end. */
    @Nullable ByteBuffer next() throws IOException;
  }

  private final Blocks blocks;
  private final long length;
  private ByteBuffer block = ByteBuffer.allocate(0);
  private long endOfBlock;

  Input(Blocks blocks, long length) {
    this.blocks = blocks;
    this.length = length;
  }

  static Input of(Path file) throws IOException {
    return of(file, bytesRead -> {});
  }

  /** The bytes of a file as they are stored. {@code progress} hears the size of each block. */
  static Input of(Path file, LongConsumer progress) throws IOException {
    long length = Files.size(file);
    FileChannel channel = FileChannel.open(file);
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(length, BLOCK_SIZE));
    return new Input(
        new Blocks() {
          @Override
          public @Nullable ByteBuffer next() throws IOException {
            if (channel.read(buffer.clear()) <= 0) {
              return null;
            }
            progress.accept(buffer.position());
            return buffer.flip();
          }

          @Override
          public void close() throws IOException {
            channel.close();
          }
        },
        length);
  }

  long position() {
    return endOfBlock - block.remaining();
  }

  long remaining() {
    return length - position();
  }

  int unsignedByte() throws IOException {
    return available().get() & 0xff;
  }

  int unsignedShort() throws IOException {
    return (int) append(0, Short.BYTES);
  }

  int int32() throws IOException {
    return block.remaining() >= Integer.BYTES ? block.getInt() : (int) append(0, Integer.BYTES);
  }

  long int64() throws IOException {
    return block.remaining() >= Long.BYTES ? block.getLong() : append(0, Long.BYTES);
  }

  /** An unsigned number whose first byte has a leading 1 for each byte that follows. */
  long vint() throws IOException {
    int first = unsignedByte();
    int following = Integer.numberOfLeadingZeros(~(first << 24));
    return append(first & (0xff >> following), following);
  }

  /** Checks a claimed number of items, each of which takes at least {@code size} bytes. */
  int count(long claimed, int size) throws IOException {
    if (claimed < 0 || claimed > Math.min(remaining() / size, Integer.MAX_VALUE)) {
      throw damaged("a count or length of " + claimed + " before byte " + position());
    }
    return (int) claimed;
  }

  /** The array grows as its bytes arrive, so a false length costs no more than the file holds. */
  Bytes bytes(long claimed) throws IOException {
    int size = count(claimed, 1);
    if (size > LONGEST_VALUE) {
      throw damaged("a value of " + size + " bytes at byte " + position());
    }
    byte[] bytes = new byte[Math.min(size, BLOCK_SIZE)];
    for (int filled = 0; filled < size; ) {
      if (filled == bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.min(size, 4 * filled));
      }
      int step = Math.min(available().remaining(), bytes.length - filled);
      block.get(bytes, filled, step);
      filled += step;
    }
    return Bytes.wrap(bytes);
  }

  Bytes shortBytes() throws IOException {
    return bytes(unsignedShort());
  }

  Bytes longBytes() throws IOException {
    return bytes(int32());
  }

  Bytes vintBytes() throws IOException {
    return bytes(vint());
  }

  void skip(long claimed) throws IOException {
    for (int left = count(claimed, 1); left > 0; ) {
      int step = Math.min(available().remaining(), left);
      block.position(block.position() + step);
      left -= step;
    }
  }

  /** Checks that what claimed to end at this position did. */
  void expectPosition(long end) throws IOException {
    if (position() != end) {
      throw damaged("a row ends at byte " + position() + ", though its size says " + end);
    }
  }

  /** Checks that nothing follows the claimed length. A 3.x file can end in an empty block. */
  void expectEnd() throws IOException {
    for (ByteBuffer rest = block; rest != null; rest = blocks.next()) {
      if (rest.hasRemaining() || remaining() != 0) {
        throw damaged("it is longer than the " + length + " bytes that it claims");
      }
    }
  }

  @Override
  public void close() throws IOException {
    blocks.close();
  }

  private long append(long high, int byteCount) throws IOException {
    long value = high;
    for (int i = 0; i < byteCount; i++) {
      value = value << Byte.SIZE | unsignedByte();
    }
    return value;
  }

  private ByteBuffer available() throws IOException {
    while (!block.hasRemaining()) {
      ByteBuffer next = blocks.next();
      if (next == null) {
        throw damaged("it ends early, at byte " + position());
      }
      block = next;
      endOfBlock += next.remaining();
    }
    return block;
  }
}
