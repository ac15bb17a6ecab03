package dev.heirloom.rocks;

import dev.heirloom.model.Partitioner;
import dev.heirloom.rocks.DatabaseOptions.Opening;
import java.io.IOException;
import java.io.Reader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A store's directory: RocksDB's files, and a label that names their format and partitioner. The
 * label gets its final name last, so a directory that has it is complete.
 */
final class DataDirectory {
  static final String FORMAT = "1";

  private static final Logger LOG = LoggerFactory.getLogger(DataDirectory.class);
  private static final String LABEL = "heirloom.properties";
  private static final String UNFINISHED_LABEL = LABEL + ".new";
  private static final String DATABASE = "rocksdb";
  private static final String CHECKPOINT = "checkpoint";

  /** What file systems and desktops put into a directory that its owner takes for empty. */
  private static final Set<String> CLUTTER = Set.of("lost+found", ".DS_Store");

  private final Path path;

  DataDirectory(Path path) {
    this.path = path;
  }

  /** Opens the database, after creating it if the directory is missing or empty. */
  Database open(RocksSettings settings) throws IOException {
    boolean isNew = !Files.exists(path.resolve(LABEL));
    if (isNew) {
      if (!Files.exists(path.resolve(UNFINISHED_LABEL))) {
        createEmpty("is not empty, and is not a Heirloom data directory");
      }
      write(path.resolve(UNFINISHED_LABEL), settings.partitioner());
      Files.createDirectories(path.resolve(DATABASE));
    } else if (partitioner() != settings.partitioner()) {
      throw new IOException(
          "%s was created with %s, and cannot be opened with %s"
              .formatted(path, partitioner().className(), settings.partitioner().className()));
    }
    Database database = openDatabase(isNew, settings.cacheBytes());
    try {
      if (isNew) {
        finishLabel();
      }
      deleteCheckpoint();
      return database;
    } catch (IOException e) {
      database.close();
      throw e;
    }
  }

  /** Reads the label, and refuses a directory that is not ours or is of another format. */
  Partitioner partitioner() throws IOException {
    Path file = path.resolve(LABEL);
    if (!Files.exists(file)) {
      throw new IOException(path + " is not a Heirloom data directory");
    }
    Properties label = new Properties();
    try (Reader reader = Files.newBufferedReader(file)) {
      label.load(reader);
    }
    String format = label.getProperty("format");
    if (format != null && !format.equals(FORMAT)) {
      throw new IOException(
          "%s has format %s, and this release reads format %s".formatted(path, format, FORMAT));
    }
    return Partitioner.withClassName(label.getProperty("partitioner", ""))
        .filter(partitioner -> format != null)
        .orElseThrow(() -> new IOException(file + " is damaged"));
  }

  /** Copies the files, since a backup made of hard links would share their damage. */
  synchronized void backUp(Database database, Path targetPath) throws IOException {
    DataDirectory target = new DataDirectory(targetPath);
    target.createEmpty("is not empty: name a new directory for the backup");
    Path copies = Files.createDirectory(targetPath.resolve(DATABASE));
    try {
      database.checkpoint(path.resolve(CHECKPOINT));
      for (Path file : list(path.resolve(CHECKPOINT))) {
        sync(Files.copy(file, copies.resolve(file.getFileName())));
      }
    } finally {
      deleteCheckpoint();
    }
    sync(copies);
    write(targetPath.resolve(UNFINISHED_LABEL), partitioner());
    target.finishLabel();
  }

  /** The size of the database's files, give or take those that come and go meanwhile. */
  long bytes() throws IOException {
    return list(path.resolve(DATABASE)).stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private Database openDatabase(boolean isNew, long cacheBytes) throws IOException {
    NativeLibrary.load();
    Path files = path.resolve(DATABASE);
    WriteLog log = WriteLog.in(files);
    if (!isNew && log.files().isEmpty()) {
      throw damaged("the write log (*.log) is missing from " + files);
    }
    try {
      try {
        return Database.open(files, isNew ? Opening.NEW : Opening.EXISTING, cacheBytes);
      } catch (RocksDBException e) {
        if (!isCorruption(e) || !log.isTornAtItsEnd()) {
          throw e;
        }
        LOG.warn("Dropping the unfinished record that a power cut left in {}", log.files());
        return Database.open(files, Opening.TORN, cacheBytes);
      }
    } catch (RocksDBException e) {
      throw refusal(e, log);
    }
  }

  private IOException refusal(RocksDBException failure, WriteLog log) {
    String cause = String.valueOf(failure.getMessage());
    if (cause.contains(DATABASE + "/LOCK")) {
      return new IOException(
          path + " is in use by another server: stop it, or choose another directory");
    }
    if (!isCorruption(failure)) {
      return new IOException(path + " cannot be opened: " + cause, failure);
    }
    // RocksDB names any damaged file but its log.
    return damaged(
        cause.contains(DATABASE + "/") ? cause : cause + " in the write log " + log.files());
  }

  private IOException damaged(String how) {
    return new IOException(path + " is damaged, so restore a backup: " + how);
  }

  private static boolean isCorruption(RocksDBException failure) {
    return failure.getStatus() != null && failure.getStatus().getCode() == Status.Code.Corruption;
  }

  private void createEmpty(String otherwise) throws IOException {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new IOException(path + " is not a directory");
    }
    Files.createDirectories(path);
    if (!list(path).stream().allMatch(entry -> CLUTTER.contains(entry.getFileName().toString()))) {
      throw new IOException(path + " " + otherwise);
    }
    if (isPosix(path)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }
  }

  private void finishLabel() throws IOException {
    Files.move(path.resolve(UNFINISHED_LABEL), path.resolve(LABEL), StandardCopyOption.ATOMIC_MOVE);
    sync(path);
    sync(path.resolve(".."));
  }

  /** RocksDB builds a checkpoint under a name of its own, which a crash may leave behind. */
  private void deleteCheckpoint() throws IOException {
    for (Path checkpoint : List.of(path.resolve(CHECKPOINT), path.resolve(CHECKPOINT + ".tmp"))) {
      if (Files.exists(checkpoint)) {
        for (Path file : list(checkpoint)) {
          Files.delete(file);
        }
        Files.delete(checkpoint);
      }
    }
  }

  private static void write(Path label, Partitioner partitioner) throws IOException {
    sync(
        Files.writeString(
            label, "format=" + FORMAT + "\npartitioner=" + partitioner.className() + "\n"));
  }

  /** Windows can sync neither a directory nor a file that is open only for reading. */
  private static void sync(Path entry) throws IOException {
    if (isPosix(entry)) {
      try (FileChannel channel = FileChannel.open(entry)) {
        channel.force(true);
      }
    }
  }

  private static boolean isPosix(Path entry) {
    return Files.getFileAttributeView(entry, PosixFileAttributeView.class) != null;
  }

  private static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    }
  }
}
