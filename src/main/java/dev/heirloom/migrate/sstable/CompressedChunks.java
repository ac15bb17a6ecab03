package dev.heirloom.migrate.sstable;

import static dev.heirloom.migrate.sstable.UnreadableFileException.damaged;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.zip.Checksum;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** The content of a compressed Data.db. No chunk is passed on before its checksum has matched. */
final class CompressedChunks implements Input.Blocks {
  /** A thousand times the default. */
  private static final int LARGEST_CHUNK = 64 << 20;

  private interface Decompressor {
    /** Fills {@code plain} from its start, and returns how far. */
    int expand(byte[] stored, byte[] plain) throws IOException, DataFormatException;
  }

  private final Format format;
  private final Input info;
  private final Input data;
  private final Decompressor decompressor;
  private final byte[] plain;
  private final long plainLength;
  private int chunksLeft;

  private CompressedChunks(Format format, Input info, Path dataFile, LongConsumer progress)
      throws IOException {
    this.format = format;
    this.info = info;
    decompressor = decompressorNamed(info.shortBytes().toUtf8());
    for (int options = info.count(info.int32(), 4); options > 0; options--) {
      info.shortBytes();
      info.shortBytes();
    }
    int chunkSize = info.int32();
    plainLength = info.int64();
    chunksLeft = info.count(info.int32(), Long.BYTES);
    if (chunkSize <= 0
        || chunkSize > LARGEST_CHUNK
        || plainLength < 0
        || (chunksLeft > 0 && info.int64() != 0)) {
      throw damaged("the sizes in its CompressionInfo.db are impossible");
    }
    plain = new byte[(int) Math.min(chunkSize, plainLength)];
    data = Input.of(dataFile, progress);
  }

  static Input open(Format format, Path infoFile, Path dataFile, LongConsumer progress)
      throws IOException {
    Input info = Input.of(infoFile);
    try {
      CompressedChunks chunks = new CompressedChunks(format, info, dataFile, progress);
      return new Input(chunks, chunks.plainLength);
    } catch (IOException e) {
      info.close();
      throw e;
    }
  }

  @Override
  public @Nullable ByteBuffer next() throws IOException {
    if (chunksLeft == 0) {
      return null;
    }
    long start = data.position();
    long size = (--chunksLeft > 0 ? info.int64() - start : data.remaining()) - Integer.BYTES;
    if (size > 2L * plain.length + 1024) {
      throw damaged("the chunk at byte " + start + " is too long");
    }
    byte[] stored = data.bytes(size).toArray();
    int checksum = data.int32();
    if (format.isAtLeast(Format.JB)) {
      verify(stored, stored.length, checksum, start);
    }
    int length = expand(stored, start);
    if (!format.isAtLeast(Format.JB)) {
      verify(plain, length, checksum, start);
    }
    return ByteBuffer.wrap(plain, 0, length);
  }

  @Override
  public void close() throws IOException {
    try (info) {
      data.close();
    }
  }

  private void verify(byte[] bytes, int length, int expected, long start) throws IOException {
    Checksum checksum = format.newChecksum();
    checksum.update(bytes, 0, length);
    if ((int) checksum.getValue() != expected) {
      throw damaged("the chunk at byte " + start + " fails its checksum");
    }
  }

  private int expand(byte[] stored, long start) throws IOException {
    try {
      return decompressor.expand(stored, plain);
    } catch (IOException | DataFormatException | LZ4Exception e) {
      throw damaged("the chunk at byte " + start + " does not decompress");
    }
  }

  private static Decompressor decompressorNamed(String name) throws IOException {
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "LZ4Compressor" -> CompressedChunks::expandLz4;
      case "SnappyCompressor" -> CompressedChunks::expandSnappy;
      case "DeflateCompressor" -> CompressedChunks::inflate;
      default -> throw new UnreadableFileException("its compressor, " + name + ", is unknown");
    };
  }

  /** The block follows its plain length, which the safe decompressor does not need. */
  private static int expandLz4(byte[] stored, byte[] plain) throws DataFormatException {
    if (stored.length <= Integer.BYTES) {
      throw new DataFormatException();
    }
    return LZ4Factory.safeInstance()
        .safeDecompressor()
        .decompress(stored, Integer.BYTES, stored.length - Integer.BYTES, plain, 0);
  }

  /** Snappy's native code writes as many bytes as the block claims, whatever the array's size. */
  private static int expandSnappy(byte[] stored, byte[] plain)
      throws IOException, DataFormatException {
    if (Integer.toUnsignedLong(Snappy.uncompressedLength(stored)) > plain.length) {
      throw new DataFormatException();
    }
    return Snappy.uncompress(stored, 0, stored.length, plain, 0);
  }

  private static int inflate(byte[] stored, byte[] plain) throws DataFormatException {
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(stored);
      int length = inflater.inflate(plain);
      if (inflater.inflate(new byte[1]) > 0) {
        throw new DataFormatException();
      }
      return length;
    } finally {
      inflater.end();
    }
  }
}
