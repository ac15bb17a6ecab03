package dev.heirloom.rocks;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps others out of a data directory, by locking the file that RocksDB locks. It writes nothing,
 * so it can be taken before the files are verified, and on a read-only mount.
 */
final class DirectoryLock implements AutoCloseable {
  static final String FILE = "LOCK";

  /** A process loses its lock when it closes any handle on the file, so it must not open two. */
  private static final Set<Path> HELD_IN_THIS_PROCESS = ConcurrentHashMap.newKeySet();

  private final Path directory;
  private @Nullable FileChannel channel;

  private DirectoryLock(Path directory) {
    this.directory = directory;
  }

  /** Several processes can hold the lock at once if none of them {@code writes}. */
  static DirectoryLock take(Path directory, Path database, boolean writes) throws IOException {
    DirectoryLock lock = new DirectoryLock(directory.toRealPath());
    if (!HELD_IN_THIS_PROCESS.add(lock.directory)) {
      throw inUse(directory);
    }
    try {
      Path file = database.resolve(FILE);
      if (Files.exists(file)) {
        lock.channel = FileChannel.open(file, writes ? WRITE : READ);
        if (lock.channel.tryLock(0, Long.MAX_VALUE, !writes) == null) {
          throw inUse(directory);
        }
      }
      return lock;
    } catch (IOException e) {
      lock.close();
      throw e;
    }
  }

  static IOException inUse(Path directory) {
    return new IOException(
        directory
            + " is in use by another server or a command: stop it, or choose another directory");
  }

  /** Lets go of the file for RocksDB to lock. The rest of this process stays shut out. */
  void leaveToRocksDb() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }

  @Override
  public void close() {
    try {
      leaveToRocksDb();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD_IN_THIS_PROCESS.remove(directory);
    }
  }
}
