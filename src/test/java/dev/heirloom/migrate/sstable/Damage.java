package dev.heirloom.migrate.sstable;

import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Ways to spoil a file. */
public final class Damage {
  private Damage() {}

  /** Rewrites a Data.db plain and without a digest, so that damage to it reaches the parser. */
  public static void removeChecksums(Path data) throws IOException {
    Path info = sibling(data, "CompressionInfo.db");
    if (Files.exists(info)) {
      Bytes plain;
      try (Input in = CompressedChunks.open(Sstable.open(data).format(), info, data, bytes -> {})) {
        plain = in.bytes(in.remaining());
      }
      Files.write(data, plain.toArray());
      Files.delete(info);
    }
    for (String digest : List.of("sha1", "adler32", "crc32")) {
      Files.deleteIfExists(sibling(data, "Digest." + digest));
    }
  }

  public static Path sibling(Path data, String component) {
    return data.resolveSibling(data.getFileName().toString().replace("Data.db", component));
  }

  /** Changes a bit, writes the bytes of an extreme length, or cuts off the end. */
  public static byte[] spoil(byte[] original, SplittableRandom random) {
    byte[] bytes = original.clone();
    int at = random.nextInt(bytes.length);
    switch (random.nextInt(5)) {
      case 0 -> bytes = Arrays.copyOf(bytes, at);
      case 1, 2 -> {
        Arrays.fill(bytes, at, Math.min(bytes.length, at + random.nextInt(1, 10)), (byte) 0xff);
        bytes[at] = (byte) List.of(0x00, 0x0f, 0x7f, 0xf0, 0xff).get(random.nextInt(5)).intValue();
      }
      default -> bytes[at] ^= (byte) (1 << random.nextInt(8));
    }
    return bytes;
  }
}
