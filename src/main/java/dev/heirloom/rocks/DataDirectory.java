package dev.heirloom.rocks;

import dev.heirloom.model.RequestException;
import dev.heirloom.rocks.DatabaseOptions.Opening;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * A store's directory: RocksDB's files, the write log and a {@link Label}. The label gets its name
 * last, so a directory that has one is complete. No file is changed until all have been verified.
 */
final class DataDirectory implements AutoCloseable {
  private static final String DATABASE = "rocksdb";
  private static final String LOG = "log";
  private static final String CHECKPOINTS = "checkpoint";
  private static final String LAST_BACKUP = "last-backup";

  /** The label of a store that is being made. The next start finishes the job. */
  private static final String NEW_LABEL = Label.FILE + ".new";

  private final Path path;
  private @Nullable DirectoryLock lock;

  /** The verified files of a store, by their names within its directory. */
  record Snapshot(String identity, Instant taken, Map<String, HashedFile> files) {}

  /** Reads a {@link Shadow} of the database. */
  @FunctionalInterface
  interface Inspection<T> {
    T of(Database database, Shadow shadow) throws IOException;
  }

  DataDirectory(Path path) {
    this.path = path;
  }

  Path path() {
    return path;
  }

  Path database() {
    return path.resolve(DATABASE);
  }

  Path log() {
    return path.resolve(LOG);
  }

  /** Whether a store was made here, even if it has since lost its label. */
  boolean exists() {
    return Files.exists(path.resolve(Label.FILE))
        || (Files.exists(database()) && !Files.exists(path.resolve(NEW_LABEL)));
  }

  /** Refuses a directory that is not ours, or is of a later format. */
  Label label() throws IOException {
    requireStore();
    try {
      return Label.read(path.resolve(Label.FILE));
    } catch (DamageException e) {
      throw damaged(e.getMessage());
    }
  }

  /** Opens the database, after creating it if the directory is missing or empty. */
  Database open(RocksSettings settings) throws IOException {
    try {
      return exists() ? openExisting(settings) : create(settings);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Verifies the files, and lets {@code inspection} read them. It writes nothing here. */
  <T> T inspect(Opening opening, Inspection<T> inspection) throws IOException {
    lock(false);
    return inspect(verifiedFiles(), opening, inspection);
  }

  /** Reads every checksum. The files stay as they are until this directory is closed. */
  Snapshot snapshot() throws IOException {
    lock(false);
    Instant taken = Instant.now();
    DatabaseFiles verified = verifiedFiles();
    Map<String, HashedFile> files = new TreeMap<>();
    for (Path part : List.of(path.resolve(Label.FILE), database(), log())) {
      hash(part, files);
    }
    // Checksums are read last, so that they vouch for what was hashed.
    return inspect(
        verified,
        Opening.READ_ONLY,
        (database, shadow) -> {
          database.verifyChecksums();
          return new Snapshot(verified.manifest().identity(), taken, files);
        });
  }

  /** Makes this missing or empty directory a copy of a snapshot, or leaves it empty. */
  void fill(Map<String, HashedFile> files) throws IOException {
    Directories.createEmpty(path, "is not empty: name a new directory");
    try {
      for (Map.Entry<String, HashedFile> file : files.entrySet()) {
        if (file.getKey().matches("(" + DATABASE + "|" + LOG + ")/[^/]+")) {
          Path copy = path.resolve(file.getKey());
          Files.createDirectories(copy.getParent());
          file.getValue().copyTo(copy);
        }
      }
      Files.createFile(database().resolve(DirectoryLock.FILE));
      Directories.sync(path);
      Objects.requireNonNull(files.get(Label.FILE)).copyTo(path.resolve(Label.FILE));
    } catch (IOException e) {
      Directories.delete(database());
      Directories.delete(log());
      throw e;
    }
  }

  /**
   * Makes a data directory inside this one, for a backup to read. The caller deletes it.
   *
   * @param linker fills the directory that it is given with hard links to the database's files, and
   *     returns the position in the log that those have reached
   */
  Path checkpoint(ToLongFunction<Path> linker) throws IOException {
    Path checkpoints = Files.createDirectories(path.resolve(CHECKPOINTS));
    DataDirectory checkpoint = new DataDirectory(Files.createTempDirectory(checkpoints, ""));
    try {
      CommitLog.createAt(linker.applyAsLong(checkpoint.database()), checkpoint.log());
      Files.writeString(checkpoint.path.resolve(Label.FILE), label().text());
      return checkpoint.path;
    } catch (IOException | RuntimeException e) {
      Directories.delete(checkpoint.path);
      throw e;
    }
  }

  void noteBackup(Instant taken) throws IOException {
    Files.setLastModifiedTime(
        Files.writeString(path.resolve(LAST_BACKUP), ""), FileTime.from(taken));
  }

  /** The moment that the last backup from a running server holds. */
  Optional<Instant> lastBackup() {
    long millis = path.resolve(LAST_BACKUP).toFile().lastModified();
    return millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
  }

  /** The size of the store's files, give or take those that come and go meanwhile. */
  long bytes() {
    return Stream.of(database(), log())
        .flatMap(part -> Stream.ofNullable(part.toFile().listFiles()).flatMap(Stream::of))
        .mapToLong(File::length)
        .sum();
  }

  /** Keeps servers out until this is closed, and if the caller {@code writes}, readers too. */
  void lock(boolean writes) throws IOException {
    if (lock == null) {
      requireStore();
      lock = DirectoryLock.take(path, database(), writes);
    }
  }

  String remedy() {
    return "restore a backup, or save what is sound with `heirloom salvage " + path + " NEW_DIR`";
  }

  private IOException damaged(@Nullable String how) {
    return new IOException(path + " is damaged, so " + remedy() + ": " + how);
  }

  /** Explains a failure to open the store, whose {@code cause} may or may not be damage. */
  IOException refusal(Throwable failure, @Nullable String cause) {
    Throwable root = failure instanceof RequestException ? failure.getCause() : failure;
    if (root instanceof DamageException || isCorruption(root)) {
      return damaged(cause);
    }
    // RocksDB has no code for a lock that is held.
    if (String.valueOf(cause).contains(DATABASE + "/" + DirectoryLock.FILE)) {
      return DirectoryLock.inUse(path);
    }
    return new IOException(
        "%s cannot be opened: %s. If a file is damaged, %s".formatted(path, cause, remedy()),
        failure);
  }

  /** Lets others in. The database must have been closed. */
  @Override
  public void close() {
    if (lock != null) {
      lock.close();
      lock = null;
    }
  }

  private Database create(RocksSettings settings) throws IOException {
    Path newLabel = path.resolve(NEW_LABEL);
    if (!Files.exists(newLabel)) {
      Directories.createEmpty(path, "is not empty, and " + notOurs());
    }
    lock = DirectoryLock.take(path, database(), true);
    Files.writeString(newLabel, new Label(Label.FORMAT, settings.partitioner()).text());
    Directories.sync(path);
    Files.createDirectories(database());
    Database database = openDatabase(Opening.NEW, settings);
    try {
      Directories.rename(newLabel, path.resolve(Label.FILE));
      return database;
    } catch (IOException e) {
      database.close();
      throw e;
    }
  }

  private Database openExisting(RocksSettings settings) throws IOException {
    lock(true);
    Label label = label();
    if (label.partitioner() != settings.partitioner()) {
      throw new IOException(
          "%s was created with %s, and cannot be opened with %s"
              .formatted(
                  path, label.partitioner().className(), settings.partitioner().className()));
    }
    DatabaseFiles files = verifiedFiles();
    // Whatever a start must read is read here first, where a failure has changed nothing.
    inspect(
        files,
        Opening.READ_ONLY,
        (database, shadow) -> {
          // An upgrade reads everything.
          if (label.format() < Label.FORMAT) {
            database.verifyChecksums();
          }
          return SchemaRecords.spacesIn(database);
        });
    files.cutUnfinishedEnds();
    Directories.delete(path.resolve(CHECKPOINTS));
    if (label.usesRocksLog()) {
      openDatabase(Opening.FORMAT_1, settings).close();
      // From here on an older release must keep out, since the store goes on to change the rows.
      Directories.replace(
          path.resolve(Label.FILE), new Label(Label.FORMAT, label.partitioner()).text());
    }
    return openDatabase(Opening.EXISTING, settings);
  }

  private Database openDatabase(Opening opening, RocksSettings settings) throws IOException {
    NativeLibrary.load();
    if (lock != null) {
      lock.leaveToRocksDb();
    }
    try {
      return Database.open(database(), opening, settings.cacheBytes());
    } catch (RocksDBException e) {
      throw refusal(e, e.getMessage());
    }
  }

  private DatabaseFiles verifiedFiles() throws IOException {
    Label label = label();
    try {
      return DatabaseFiles.verified(database(), label);
    } catch (DamageException e) {
      throw damaged(e.getMessage());
    }
  }

  private <T> T inspect(DatabaseFiles files, Opening opening, Inspection<T> inspection)
      throws IOException {
    try (Shadow shadow = new Shadow(files)) {
      try {
        Database database = shadow.open(opening);
        CommitLog.verify(log(), database, files.manifest().file().path());
        SchemaRecords.load(database);
        return inspection.of(database, shadow);
      } catch (DamageException | RuntimeException e) {
        throw refusal(e, shadow.withRealPaths(e.getMessage()));
      }
    }
  }

  private void hash(Path entry, Map<String, HashedFile> files) throws IOException {
    if (Files.isDirectory(entry)) {
      for (Path file : Directories.contents(entry)) {
        hash(file, files);
      }
    } else if (Files.exists(entry) && !entry.endsWith(DirectoryLock.FILE)) {
      files.put(path.relativize(entry).toString(), HashedFile.of(entry));
    }
  }

  private void requireStore() throws IOException {
    if (!exists()) {
      throw new IOException(path + " " + notOurs());
    }
  }

  private String notOurs() {
    return new Generations(path).exists()
        ? "holds generations of backups: make a data directory of one with `heirloom restore`"
        : "is not a Heirloom data directory";
  }

  private static boolean isCorruption(@Nullable Throwable failure) {
    return failure instanceof RocksDBException rocks
        && rocks.getStatus() != null
        && rocks.getStatus().getCode() == Status.Code.Corruption;
  }
}
