package dev.heirloom.rocks;

import dev.heirloom.rocks.DatabaseOptions.Opening;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;

/**
 * A stand-in for a database, in a temporary directory, so that RocksDB can open it without touching
 * the real one. It has links to the table files, and copies of the sound parts of the rest.
 */
final class Shadow implements Closeable {
  private static final long CACHE_BYTES = 32L << 20;

  private final DatabaseFiles real;
  private final Path path;
  private @Nullable Database database;

  Shadow(DatabaseFiles real) throws IOException {
    this.real = real;
    this.path = Files.createTempDirectory("heirloom-shadow-");
  }

  /** Opens the stand-in, until this is closed. */
  Database open(Opening opening) throws IOException {
    NativeLibrary.load();
    real.manifest().writeTo(path);
    for (Path table : real.manifest().tables()) {
      Files.createSymbolicLink(path.resolve(table.getFileName()), table.toAbsolutePath());
    }
    for (RecordFile log : real.logs()) {
      Path copy = Files.createFile(path.resolve(log.path().getFileName()));
      try (FileChannel output = FileChannel.open(copy, StandardOpenOption.WRITE)) {
        Files.copy(log.path(), Channels.newOutputStream(output));
        output.truncate(log.soundBytes());
      }
    }
    try {
      database = Database.open(path, opening, CACHE_BYTES);
      return database;
    } catch (RocksDBException e) {
      throw Database.failure(e);
    }
  }

  /** Makes one of RocksDB's messages name the real files. */
  String withRealPaths(@Nullable String message) {
    return String.valueOf(message).replace(path.toString(), real.path().toString());
  }

  @Override
  public void close() throws IOException {
    if (database != null) {
      database.close();
    }
    Directories.delete(path);
  }
}
