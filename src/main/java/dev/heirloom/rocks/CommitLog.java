package dev.heirloom.rocks;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.RequestException;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The write log: one endless sequence of records, cut into files that are named by the position of
 * their first byte. Each new file skips one position, so that every flush moves the log on and a
 * database that has lost a flush no longer fits it.
 *
 * <p>A record's header is its payload's length, the payload's checksum, and a checksum of those two
 * with the record's position. The file {@code synced} says how far the log is known to be on the
 * disk, which is how {@link LogReader} tells damage from an unfinished tail.
 *
 * <p>A {@link FileChannel} closes when a thread that uses it is interrupted, so none is shared.
 */
class CommitLog implements Closeable {
  static final int HEADER_BYTES = 3 * Integer.BYTES;

  private static final Logger LOG = LoggerFactory.getLogger(CommitLog.class);
  private static final String SYNCED = "synced";
  private static final Pattern SEGMENT = Pattern.compile("[0-8]\\d{18}\\.log");

  /** The JDK copies each write into memory outside the heap, which the allocator then keeps. */
  private static final int LARGEST_WRITE = 64 << 10;

  private final Path directory;
  private final Object syncTurn = new Object();

  /** The segment being written, after any that are still to be synced. None until resumed. */
  private final Deque<Segment> open = new ArrayDeque<>();

  private @Nullable Segment syncedFile;
  private @Nullable AsynchronousFileChannel directoryChannel;
  private long position;
  private long synced;
  private volatile long released;
  private boolean lastAppendFailed;

  /** After a failed sync the kernel may have dropped the pages, so no later sync can be trusted. */
  private volatile @Nullable RequestException broken;

  private record Segment(long start, RandomAccessFile file, AsynchronousFileChannel channel)
      implements Closeable {
    static Segment open(long start, Path path) throws IOException {
      RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
      try {
        return new Segment(
            start, file, AsynchronousFileChannel.open(path, StandardOpenOption.WRITE));
      } catch (IOException e) {
        file.close();
        throw e;
      }
    }

    @Override
    public void close() throws IOException {
      try (file) {
        channel.close();
      }
    }
  }

  CommitLog(Path directory) {
    this.directory = directory;
  }

  /** Makes an empty log that fits only a database which holds all writes before {@code start}. */
  static void createAt(long start, Path directory) throws IOException {
    Files.createFile(segmentAt(start, Files.createDirectories(directory)));
    Files.write(directory.resolve(SYNCED), encodeSynced(start));
  }

  private static Path segmentAt(long start, Path directory) {
    return directory.resolve(String.format(Locale.ROOT, "%019d.log", start));
  }

  /** Makes the log of a database that has had none. */
  private static void createEmpty(Path directory) throws IOException {
    Files.createDirectories(directory);
    Files.write(
        directory.resolve(SYNCED),
        encodeSynced(0),
        StandardOpenOption.CREATE,
        StandardOpenOption.WRITE,
        StandardOpenOption.SYNC);
    Directories.sync(directory);
    Directories.sync(directory.resolve(".."));
  }

  /** Refuses a log that lacks anything that was synced and is not in the database. */
  static void verify(Path directory, Database database, Path manifest) throws IOException {
    LogReader reader = new LogReader(directory, database, manifest.toString());
    reader.read((payload, end) -> {});
    reader.refuseDamage();
  }

  static long syncedPosition(Path directory) throws IOException {
    Path file = directory.resolve(SYNCED);
    if (!Files.exists(file)) {
      throw new DamageException(file, "is missing");
    }
    byte[] bytes = Files.readAllBytes(file);
    long position = bytes.length < Long.BYTES ? 0 : Bytes.wrap(bytes).getLong(0);
    if (!Arrays.equals(bytes, encodeSynced(position))) {
      throw new DamageException(file, "does not match its checksum");
    }
    return position;
  }

  static NavigableMap<Long, Path> segmentsIn(Path directory) throws IOException {
    NavigableMap<Long, Path> segments = new TreeMap<>();
    if (Files.isDirectory(directory)) {
      try (Stream<Path> files = Files.list(directory)) {
        files
            .filter(file -> SEGMENT.matcher(file.getFileName().toString()).matches())
            .forEach(
                file ->
                    segments.put(
                        Long.parseLong(file.getFileName().toString().replace(".log", "")), file));
      }
    }
    return segments;
  }

  static boolean isHeaderAt(long position, Bytes header) {
    return header.getInt(0) > 0
        && header.getInt(2 * Integer.BYTES) == headerChecksum(position, header);
  }

  static int checksum(Bytes bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.toBuffer());
    return (int) crc.getValue();
  }

  Path directory() {
    return directory;
  }

  /** Cuts the log back to {@code end}, makes that much durable, and goes on from there. */
  synchronized void resume(long end) throws IOException {
    NavigableMap<Long, Path> segments = segmentsIn(directory);
    if (segments.isEmpty()) {
      createEmpty(directory);
    }
    for (Path later : segments.tailMap(end, false).values()) {
      Files.delete(later);
    }
    Directories.sync(directory);
    for (Map.Entry<Long, Path> each : segments.headMap(end, true).entrySet()) {
      try (FileChannel channel = FileChannel.open(each.getValue(), StandardOpenOption.WRITE)) {
        if (channel.size() > end - each.getKey()) {
          LOG.warn(
              "Dropping the end of {}, which was never synced and is not whole", each.getValue());
          channel.truncate(end - each.getKey());
        }
        channel.force(false);
      }
    }
    syncedFile = Segment.open(0, directory.resolve(SYNCED));
    // Windows cannot open a directory.
    directoryChannel =
        Directories.isPosix(directory) ? AsynchronousFileChannel.open(directory) : null;
    released = segments.isEmpty() ? end : segments.firstKey();
    beginSegment(segments.isEmpty() ? end : end + 1);
    Directories.sync(directory);
    markSynced(position);
  }

  /**
   * Appends a record, whose first bytes are left for the header, and then runs {@code apply}. If
   * either fails, the record is taken back.
   */
  void append(ByteSink record, Runnable apply) {
    Bytes bytes = record.view();
    record.setInt(
        record.setInt(0, bytes.length() - HEADER_BYTES),
        checksum(bytes.slice(HEADER_BYTES, bytes.length())));
    synchronized (this) {
      record.setInt(2 * Integer.BYTES, headerChecksum(position, bytes));
      write(record.array(), record.size());
      try {
        apply.run();
      } catch (RuntimeException e) {
        takeBack();
        throw e;
      }
      position += record.size();
    }
  }

  synchronized boolean isOpen() {
    return !open.isEmpty();
  }

  /** Whether an append would succeed. After a failed one it takes a trial to know. */
  synchronized boolean isWritable() {
    if (lastAppendFailed) {
      try {
        write(new byte[LARGEST_WRITE], LARGEST_WRITE);
        takeBack();
      } catch (RequestException e) {
        return false;
      }
    }
    return !isBroken();
  }

  /** Whether a sync has failed. Only a flush of all that the log holds mends that. */
  boolean isBroken() {
    return broken != null;
  }

  /** Runs {@code action} between two appends, and returns the position there. */
  synchronized long cut(boolean inNewFile, Runnable action) {
    Segment current = open.peekLast();
    // A flush that is tried again and again needs only one new file.
    if (inNewFile && current != null && (position > current.start || released == current.start)) {
      try {
        beginSegment(position + 1);
      } catch (IOException e) {
        throw failure(e);
      }
    }
    action.run();
    return position;
  }

  /** The bytes that a start after a crash would read. */
  synchronized long length() {
    return position - released;
  }

  /** Forces all that was appended so far onto the disk. */
  void sync() {
    synchronized (syncTurn) {
      long upTo;
      List<Segment> segments;
      synchronized (this) {
        throwIfBroken();
        upTo = position;
        segments = List.copyOf(open);
      }
      if (upTo > synced && !segments.isEmpty()) {
        try {
          force(segments);
          markSynced(upTo);
          closeBefore(segments.get(segments.size() - 1).start);
        } catch (IOException e) {
          synchronized (this) {
            broken = failure(e);
            throw broken;
          }
        }
      }
    }
  }

  /**
   * Deletes the files before the one that starts at {@code start}, once RocksDB holds their writes.
   */
  void release(long start) {
    synchronized (syncTurn) {
      if (syncedFile == null) {
        return;
      }
      try {
        closeBefore(start);
        if (isBroken()) {
          Directories.sync(directory);
        }
        markSynced(Math.max(synced, start));
        syncedFile.channel.force(false);
        for (Path file : segmentsIn(directory).headMap(start).values()) {
          Files.delete(file);
        }
      } catch (IOException e) {
        throw failure(e);
      }
      synchronized (this) {
        released = start;
        broken = position == start ? null : broken;
      }
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (syncTurn) {
      try (Segment mark = syncedFile;
          AsynchronousFileChannel folder = directoryChannel) {
        closeBefore(Long.MAX_VALUE);
      }
    }
  }

  /** The one place where records are forced to the disk. */
  void force(AsynchronousFileChannel segment) throws IOException {
    segment.force(false);
  }

  private void force(List<Segment> segments) throws IOException {
    for (Segment segment : segments) {
      force(segment.channel);
    }
    if (segments.size() > 1 && directoryChannel != null) {
      directoryChannel.force(true);
    }
  }

  /** The mark is not synced itself: if a power cut leaves an older one, that is still true. */
  private void markSynced(long upTo) throws IOException {
    RandomAccessFile file = requireNonNull(syncedFile).file;
    file.seek(0);
    file.write(encodeSynced(upTo));
    synced = upTo;
  }

  private void beginSegment(long start) throws IOException {
    Path file = segmentAt(start, directory);
    try {
      open.add(Segment.open(start, file));
    } catch (IOException e) {
      // Left there, it would claim the positions that the current file goes on to use.
      Files.deleteIfExists(file);
      throw e;
    }
    position = start;
  }

  private synchronized void closeBefore(long start) throws IOException {
    while (!open.isEmpty() && open.getFirst().start < start) {
      open.removeFirst().close();
    }
  }

  private void write(byte[] bytes, int length) {
    throwIfBroken();
    if (open.isEmpty()) {
      throw new RequestException(RequestException.Kind.UNAVAILABLE, "The store is closed");
    }
    try {
      for (int at = 0; at < length; at += LARGEST_WRITE) {
        open.getLast().file.write(bytes, at, Math.min(LARGEST_WRITE, length - at));
      }
      lastAppendFailed = false;
    } catch (IOException e) {
      lastAppendFailed = true;
      takeBack();
      throw failure(e);
    }
  }

  private void takeBack() {
    try {
      open.getLast().file.setLength(position - open.getLast().start);
    } catch (IOException e) {
      broken = failure(e);
    }
  }

  private void throwIfBroken() {
    RequestException cause = broken;
    if (cause != null) {
      throw new RequestException(cause.kind(), String.valueOf(cause.getMessage()), cause);
    }
  }

  private RequestException failure(IOException cause) {
    return new RequestException(
        RequestException.Kind.STORAGE_FAILURE,
        "The store failed to write its log in " + directory + ": " + cause.getMessage(),
        cause);
  }

  private static int headerChecksum(long position, Bytes header) {
    return checksum(
        new ByteSink(2 * Long.BYTES).putLong(position).putLong(header.getLong(0)).view());
  }

  private static byte[] encodeSynced(long position) {
    return new ByteSink().putLong(position).putInt(checksum(Bytes.ofLong(position))).toArray();
  }
}
