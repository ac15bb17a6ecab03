package dev.heirloom.rocks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/**
 * Loads RocksDB's native code. Left to itself RocksDB deletes its unpacked copy only at a clean
 * exit, so each kill would leave 15 MB behind.
 */
final class NativeLibrary {
  private NativeLibrary() {}

  static void load() throws IOException {
    Path directory = Files.createTempDirectory("heirloom-rocksdb-");
    try {
      NativeLibraryLoader.getInstance().loadLibrary(directory.toString());
      RocksDB.loadLibrary();
    } catch (UnsatisfiedLinkError e) {
      throw new IOException(
          "RocksDB cannot be loaded ("
              + e.getMessage()
              + "); -Djava.io.tmpdir must allow executables",
          e);
    } finally {
      // Windows refuses to delete a loaded library, which is no reason to fail.
      try (Stream<Path> unpacked = Files.list(directory)) {
        Stream.concat(unpacked, Stream.of(directory)).forEach(path -> path.toFile().delete());
      }
    }
  }
}
