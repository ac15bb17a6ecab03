package dev.heirloom.rocks;

import dev.heirloom.model.RequestException;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Checkpoint;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.FlushOptions;
import org.rocksdb.MutableColumnFamilyOptions;
import org.rocksdb.MutableDBOptions;
import org.rocksdb.Range;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;
import org.rocksdb.Status;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * RocksDB in this package's terms: {@link Bytes}, spans and unchecked failures. Using it after
 * {@link #close} is an exception, where RocksDB itself would crash the JVM.
 */
class Database implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);

  /** Readers cross deleted keys one by one, and only a flush starts their removal. */
  private static final int MOST_UNFLUSHED_DELETIONS = 512;

  /**
   * Writers wait at this many. RocksDB's own limit is set higher, because at its limit it also
   * refuses to flush, and would never get over a flush that had failed.
   */
  private static final int MOST_UNFLUSHED_MEMTABLES = 2;

  private static final Duration LONGEST_PAUSE = Duration.ofMillis(20);
  private static final int DESCRIPTORS_FOR_LOGS = 16;
  private static final int MOST_OPEN_FILES = 4_000;

  private final DatabaseOptions options;
  private final RocksDB rocks;
  private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true).setNoSlowdown(true);
  private final UseCount uses = new UseCount();

  /** Refreshing an iterator is cheaper than making one. */
  private final Deque<Snapshot> idleIterators = new ConcurrentLinkedDeque<>();

  /** Rises after every write. While it stands still, an iterator needs no refreshing. */
  private final AtomicLong version = new AtomicLong();

  private final AtomicLong unflushedDeletions = new AtomicLong();
  private boolean compactsNoMore;

  private record Snapshot(RocksIterator iterator, long version) {}

  @FunctionalInterface
  private interface Query<T extends @Nullable Object> {
    T ask() throws RocksDBException;
  }

  @FunctionalInterface
  interface Action {
    void run() throws RocksDBException;
  }

  private Database(DatabaseOptions options, RocksDB rocks) {
    this.options = options;
    this.rocks = rocks;
  }

  static Database open(Path path, DatabaseOptions.Opening opening, long cacheBytes)
      throws RocksDBException {

    DatabaseOptions options = new DatabaseOptions(opening, cacheBytes);
    try {
      return new Database(
          options,
          opening == DatabaseOptions.Opening.READ_ONLY || opening == DatabaseOptions.Opening.RESCUE
              ? RocksDB.openReadOnly(options.get(), path.toString())
              : RocksDB.open(options.get(), path.toString()));
    } catch (RocksDBException e) {
      options.close();
      throw e;
    }
  }

  /** RocksDB's message names the cause and the file. */
  static RequestException failure(RocksDBException cause) {
    return new RequestException(
        RequestException.Kind.STORAGE_FAILURE, "The store failed: " + cause.getMessage(), cause);
  }

  @Nullable Bytes get(Bytes key) {
    byte[] value = ask(() -> rocks.get(key.toArray()));
    return value == null ? null : Bytes.wrap(value);
  }

  /** A snapshot of all keys. It is cheap, but a step may cross any number of deleted ones. */
  KeyScanner scan() {
    uses.enter();
    long now = version.get();
    Snapshot idle = idleIterators.pollFirst();
    Snapshot snapshot = idle != null && idle.version == now ? idle : renew(idle, now);
    return new KeyScanner(
        snapshot.iterator,
        () -> {
          idleIterators.addFirst(snapshot);
          uses.exit();
        });
  }

  private Snapshot renew(@Nullable Snapshot stale, long now) {
    RocksIterator iterator = stale == null ? rocks.newIterator() : stale.iterator;
    try {
      iterator.refresh();
      return new Snapshot(iterator, now);
    } catch (RocksDBException e) {
      iterator.close();
      uses.exit();
      throw failure(e);
    }
  }

  /** A snapshot of the keys in {@code span}, which never looks outside it. */
  KeyScanner scan(Span span) {
    uses.enter();
    Slice from = new Slice(span.from().toArray());
    Slice to = new Slice(span.to().toArray());
    ReadOptions bounded = new ReadOptions().setIterateLowerBound(from).setIterateUpperBound(to);
    RocksIterator iterator = rocks.newIterator(bounded);
    return new KeyScanner(
        iterator,
        () -> {
          iterator.close();
          bounded.close();
          from.close();
          to.close();
          uses.exit();
        });
  }

  /** Applies all of a batch or none. A crash loses it, with all later ones, until a flush. */
  void write(KeyBatch batch) {
    await(() -> unflushedMemtables() < MOST_UNFLUSHED_MEMTABLES && tryWrite(batch));
    version.incrementAndGet();
    unflushedDeletions.addAndGet(batch.deletions());
  }

  /** Writes all that is in RocksDB's memory to its files. */
  void flush() {
    unflushedDeletions.set(0);
    await(this::requestFlush);
    await(this::isFlushed);
    dropIdleIterators();
  }

  boolean holdsManyDeletions() {
    return unflushedDeletions.get() > MOST_UNFLUSHED_DELETIONS;
  }

  /**
   * A compaction that meets damage would be tried for ever, and writes would come to a stop behind
   * it. Without compactions they go on, though files pile up and reads grow slower.
   */
  synchronized void stopCompactingIfDamaged() {
    if (options.compactionMetDamage() && !compactsNoMore) {
      run(
          () ->
              rocks.setOptions(
                  MutableColumnFamilyOptions.builder().setDisableAutoCompactions(true).build()));
      compactsNoMore = true;
      LOG.error(
          "A table file is damaged, so files are no longer compacted. Writes go on, but"
              + " reads will grow slower: run `heirloom salvage`, or restore a backup");
    }
  }

  /** Lets RocksDB keep files open within a quarter of the process's descriptors. */
  void shareDescriptors(long descriptors) {
    int files =
        (int) Math.max(20, Math.min(descriptors / 4 - DESCRIPTORS_FOR_LOGS, MOST_OPEN_FILES));
    run(() -> rocks.setDBOptions(MutableDBOptions.builder().setMaxOpenFiles(files).build()));
  }

  /** How many cursors and calls use the database now. */
  int users() {
    return uses.users.get();
  }

  /** An idle iterator keeps old files and write buffers alive. */
  void dropIdleIterators() {
    // Those that are in use now let go of theirs when they are next taken.
    version.incrementAndGet();
    for (Snapshot idle = idleIterators.poll(); idle != null; idle = idleIterators.poll()) {
      idle.iterator.close();
    }
  }

  /** Rewrites the files of a span without what was deleted or overwritten. */
  void compact(Span span) {
    try (CompactRangeOptions toTheBottom = new CompactRangeOptions()) {
      toTheBottom.setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized);
      byte[] from = span.from().toArray();
      byte[] to = span.to().toArray();
      run(() -> rocks.compactRange(rocks.getDefaultColumnFamily(), from, to, toTheBottom));
    }
    dropIdleIterators();
  }

  /** Ends compactions, now and for good, so that closing need not wait for them. */
  void abortCompactions() {
    run(rocks::abortAllCompactions);
  }

  long approximateBytes(Span span) {
    try (Slice from = new Slice(span.from().toArray());
        Slice to = new Slice(span.to().toArray())) {
      List<Range> ranges = List.of(new Range(from, to));
      return ask(
          () ->
              rocks
                  .getApproximateSizes(
                      ranges,
                      SizeApproximationFlag.INCLUDE_FILES,
                      SizeApproximationFlag.INCLUDE_MEMTABLES)[0]);
    }
  }

  /** Roughly how many of a span's keys are not yet flushed. */
  long keysInMemory(Span span) {
    try (Slice from = new Slice(span.from().toArray());
        Slice to = new Slice(span.to().toArray())) {
      return ask(() -> rocks.getApproximateMemTableStats(new Range(from, to)).count);
    }
  }

  /** Makes a directory of hard links that is a whole, consistent database. */
  void checkpoint(Path target) {
    run(
        () -> {
          try (Checkpoint checkpoint = Checkpoint.create(rocks)) {
            checkpoint.createCheckpoint(target.toString());
          }
        });
  }

  void verifyChecksums() {
    run(rocks::verifyChecksum);
  }

  @Override
  public void close() {
    if (uses.refuseNewAndAwaitNone()) {
      dropIdleIterators();
      rocks.close();
      unlogged.close();
      options.close();
    }
  }

  private boolean requestFlush() throws RocksDBException {
    try (FlushOptions atOnce = new FlushOptions().setWaitForFlush(false).setAllowWriteStall(true)) {
      return unlessBusy(() -> rocks.flush(atOnce));
    }
  }

  private long unflushedMemtables() {
    return figure("num-immutable-mem-table");
  }

  private long figure(String name) {
    return ask(() -> rocks.getLongProperty("rocksdb." + name));
  }

  private boolean isFlushed() throws RocksDBException {
    // An empty write throws the error of a flush that has stopped RocksDB, if one has.
    try (KeyBatch nothing = new KeyBatch()) {
      tryWrite(nothing);
    }
    return unflushedMemtables() == 0;
  }

  private boolean tryWrite(KeyBatch batch) throws RocksDBException {
    return unlessBusy(() -> rocks.write(unlogged, batch.get()));
  }

  /** False if RocksDB must first catch up with its flushes and compactions. */
  private static boolean unlessBusy(Action action) throws RocksDBException {
    try {
      action.run();
      return true;
    } catch (RocksDBException e) {
      Status.Code code = e.getStatus() == null ? null : e.getStatus().getCode();
      if (code == Status.Code.Incomplete || code == Status.Code.TryAgain) {
        return false;
      }
      throw e;
    }
  }

  /**
   * Waits for RocksDB's background work, unless that keeps failing, as on a full disk. RocksDB's
   * own waits would last as long as the fault.
   */
  private void await(Query<Boolean> isDone) {
    if (ask(isDone)) {
      return;
    }
    long failuresBefore = figure("background-errors");
    long began = System.nanoTime();
    while (!ask(isDone)) {
      LockSupport.parkNanos(Math.min((System.nanoTime() - began) / 4, LONGEST_PAUSE.toNanos()));
      stopCompactingIfDamaged();
      // The first failure may be that of an attempt which began before the cause was mended.
      if (figure("background-errors") > failuresBefore + 1) {
        throw new RequestException(
            RequestException.Kind.STORAGE_FAILURE, "The store failed: " + options.lastError());
      }
      // RocksDB does not try a failed flush again by itself.
      if (figure("background-errors") > 0
          && figure("mem-table-flush-pending") > 0
          && figure("num-running-flushes") == 0) {
        ask(this::requestFlush);
      }
    }
  }

  private <T extends @Nullable Object> T ask(Query<T> query) {
    uses.enter();
    try {
      return query.ask();
    } catch (RocksDBException e) {
      throw failure(e);
    } finally {
      uses.exit();
    }
  }

  private void run(Action action) {
    ask(
        () -> {
          action.run();
          return action;
        });
  }

  /** Counts the users of native memory, so that it is never freed under one. */
  private static final class UseCount {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final AtomicInteger users = new AtomicInteger();
    private final AtomicBoolean closed = new AtomicBoolean();

    void enter() {
      users.incrementAndGet();
      if (closed.get()) {
        exit();
        throw new RequestException(RequestException.Kind.UNAVAILABLE, "The store is closed");
      }
    }

    void exit() {
      users.decrementAndGet();
    }

    /** Returns true to the first caller alone, once the last user has left. */
    boolean refuseNewAndAwaitNone() {
      if (closed.getAndSet(true)) {
        return false;
      }
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (users.get() > 0) {
        if (System.nanoTime() - deadline > 0) {
          throw new IllegalStateException(users + " cursors or calls still use the store");
        }
        LockSupport.parkNanos(1_000_000);
      }
      return true;
    }
  }
}
