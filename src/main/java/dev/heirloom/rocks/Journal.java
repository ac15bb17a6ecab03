package dev.heirloom.rocks;

import dev.heirloom.model.RequestException;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The way of every write: into the log and a buffer at once, and from there into the database.
 *
 * <p>A <em>fold</em> moves the buffer into RocksDB's memory. A <em>flush</em> then has RocksDB
 * write its files, after which the log so far is deleted. Only the thread whose <em>turn</em> it is
 * changes stored rows, so folds, sweeps and index builds need no locks on rows.
 */
final class Journal implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

  private static final long LONGEST_LOG = 64L << 20;

  /** A buffer is folded early once it has cost readers about as much as a small fold does. */
  private static final Duration MOST_DETOURS = Duration.ofMillis(5);

  /** Past this, the tables whose rows cannot be folded refuse further writes. */
  private static final int MOST_UNFOLDABLE_BYTES = 4 << 20;

  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Database database;
  private final CommitLog log;
  private final Portions portions;
  private final Reclaimer reclaimer;
  private final GroupSync syncs;
  private final ReentrantLock turn = new ReentrantLock(true);
  private final Semaphore due = new Semaphore(0);
  private IntFunction<@Nullable TableSpace> tables = space -> null;

  /** The buffer that takes writes, after the one that is being folded if there is one. */
  private volatile List<WriteBuffer> buffers = List.of(new WriteBuffer(0));

  private volatile Fold.Remainder remainder = Fold.Remainder.NONE;

  /** The size of the active buffer that is not due to new writes. */
  private volatile long carriedBytes;

  /** The log position at which the buffer being folded ends. */
  private long frozenAt;

  private long bytesAtLastLook;

  private Journal(Database database, CommitLog log, Portions portions) {
    this.database = database;
    this.log = log;
    this.portions = portions;
    this.reclaimer = new Reclaimer(database, this);
    this.syncs = new GroupSync(log::sync);
  }

  /**
   * The first half of a start. It refuses a damaged log, replays what {@link #commit} logged, which
   * includes the schema, and readies the log for more.
   */
  static Journal resume(Database database, CommitLog log, Portions portions) throws IOException {
    Journal journal = new Journal(database, log, portions);
    LogReader reader = journal.replay(journal::replayKeys);
    reader.refuseDamage();
    try {
      log.resume(reader.position());
    } catch (IOException e) {
      log.close();
      throw e;
    }
    return journal;
  }

  /** Like {@link #resume}, for a journal that takes no writes and never changes the log's files. */
  static Journal inspect(Database shadow, Path log, Consumer<DamageException> onDamage)
      throws IOException {
    Journal journal = new Journal(shadow, new CommitLog(log), Portions.USUAL);
    journal.replay(journal::replayKeys).damage().forEach(onDamage);
    return journal;
  }

  /** The second half: replays the writes to rows. {@code tables} gives null for a dropped space. */
  void replayRows(IntFunction<@Nullable TableSpace> tables) throws IOException {
    this.tables = tables;
    carry(Fold.remainderIn(database));
    frozenAt =
        replay(
                (payload, end) -> {
                  if (LogRecord.holdsRows(payload)) {
                    active().add(payload, tables);
                  }
                  if (newBytes() >= portions.bufferBytes()) {
                    freeze();
                    frozenAt = end;
                    foldFrozen(() -> true);
                  }
                })
            .position();
  }

  /** Whether this is the first start on a database that is new, or of format 1. */
  boolean isUnused() {
    return log.isOpen() && Fold.positionIn(database).isEmpty();
  }

  Reclaimer reclaimer() {
    return reclaimer;
  }

  Database database() {
    return database;
  }

  @Nullable TableSpace tableIn(int space) {
    return tables.apply(space);
  }

  /** A new list whenever a fold begins or ends. */
  List<WriteBuffer> buffers() {
    return buffers;
  }

  /** Holds a writer back while the buffers are full. It must hold no lock. */
  void awaitRoom() {
    if (isOverfull()) {
      takeTurnSoon();
      try {
        if (isOverfull()) {
          foldAll(false, () -> true);
        }
      } finally {
        turn.unlock();
      }
    }
  }

  /** Refuses a table that has too many writes waiting for rows that cannot be read. */
  void checkFoldable(TableSpace table) {
    Fold.Remainder left = remainder;
    RuntimeException cause =
        left.rows().length() > MOST_UNFOLDABLE_BYTES ? left.failures().get(table.space()) : null;
    if (cause != null) {
      throw new RequestException(
          RequestException.Kind.STORAGE_FAILURE,
          table.definition()
              + " takes no more writes while its rows cannot be read. "
              + cause.getMessage(),
          cause);
    }
  }

  /** Logs a write and shows it to readers. It survives a killed process, but is not yet synced. */
  void append(LogRecord record) {
    log.append(record.bytes(), () -> active().add(record.payload(), tables));
    foldSoonIfDue();
  }

  /** Applies a batch, in order with the writes to rows. It is then logged, but not yet synced. */
  void commit(KeyBatch batch) {
    log.append(LogRecord.ofKeys(batch).bytes(), () -> database.write(batch));
  }

  /** Returns once any write that is being logged now is in the buffer. */
  void awaitCurrentWrite() {
    log.cut(false, () -> {});
  }

  /** Returns once all that was logged before is on the disk. */
  void sync() {
    syncs.await();
  }

  boolean isWritable() {
    return log.isWritable() && !(isOverfull() && hasFailedFold());
  }

  /** Runs {@code work} while nobody else changes stored rows. */
  private void inTurn(Runnable work) {
    turn.lock();
    try {
      work.run();
    } finally {
      turn.unlock();
    }
  }

  /** Gives {@code work} a session in its turn, and writes what it has done. */
  void edit(Consumer<EditSession> work) {
    inTurn(
        () -> {
          try (EditSession session = new EditSession(database, reclaimer, portions)) {
            work.accept(session);
            session.refresh();
          }
        });
  }

  /** Folds all that was written before. It goes on with long deletions until somebody waits. */
  void fold() {
    inTurn(
        () -> {
          if (buffers.size() > 1 || active().bytes() > 0) {
            foldAll(
                false,
                () ->
                    turn.hasQueuedThreads()
                        || isFoldDue()
                        || Thread.currentThread().isInterrupted());
          }
        });
  }

  /** Returns once the database's files alone hold all that was written before. */
  void flush() {
    inTurn(
        () -> {
          foldAll(true, () -> true);
          database.flush();
          log.release(frozenAt);
        });
  }

  /** Runs {@code action} after a flush, and before any later write reaches the database. */
  void whileFlushed(Runnable action) {
    inTurn(
        () -> {
          flush();
          action.run();
        });
  }

  void foldSoonIfDue() {
    if (isFoldDue() && due.availablePermits() == 0) {
      due.release();
    }
  }

  /** One round of the background thread, which waits up to a second for something to do. */
  void keepUp() throws InterruptedException {
    boolean woken = remainder.deletionsGoOn() || due.tryAcquire(1, TimeUnit.SECONDS);
    due.drainPermits();
    database.stopCompactingIfDamaged();
    // Reads are quickest without a buffer, so a pause in the writes is taken as a chance.
    boolean paused = !woken && newBytes() > 0 && newBytes() == bytesAtLastLook;
    bytesAtLastLook = newBytes();
    if (log.isBroken() || log.length() > LONGEST_LOG) {
      flush();
    } else if (paused || isFoldDue() || remainder.deletionsGoOn() || buffers.size() > 1) {
      fold();
    }
    if (database.holdsManyDeletions()) {
      flush();
    }
  }

  /** Makes all durable before closing, and if it can, leaves nothing to replay. */
  void finish() {
    try {
      if (log.isOpen()) {
        flush();
      }
    } catch (RequestException e) {
      LOG.warn("The next start will replay the write log: {}", e.getMessage());
      log.sync();
    }
  }

  @Override
  public void close() {
    try {
      log.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void replayKeys(Bytes payload, long end) {
    if (!LogRecord.holdsRows(payload)) {
      try (KeyBatch batch = LogRecord.keysOf(payload)) {
        database.write(batch);
      }
    }
  }

  private LogReader replay(LogReader.Receiver receiver) throws IOException {
    LogReader reader = new LogReader(log.directory(), database, "RocksDB's MANIFEST");
    reader.read(receiver);
    return reader;
  }

  WriteBuffer active() {
    List<WriteBuffer> current = buffers;
    return current.get(current.size() - 1);
  }

  private long newBytes() {
    return active().bytes() - carriedBytes;
  }

  private boolean isFoldDue() {
    return newBytes() >= portions.bufferBytes() || active().detourNanos() > MOST_DETOURS.toNanos();
  }

  private boolean isOverfull() {
    return newBytes() >= portions.bufferBytes() * 3 / 2;
  }

  /** A fold that fails leaves its buffer behind. */
  private boolean hasFailedFold() {
    return buffers.size() > 1 && !turn.isLocked();
  }

  private void takeTurnSoon() {
    try {
      if (turn.tryLock(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new RequestException(
        RequestException.Kind.OVERLOADED,
        "The store cannot write its files as fast as writes arrive");
  }

  private void foldAll(boolean inNewLogFile, BooleanSupplier othersWait) {
    if (buffers.size() > 1) {
      foldFrozen(othersWait);
    }
    frozenAt = Math.max(frozenAt, log.cut(inNewLogFile, this::freeze));
    foldFrozen(othersWait);
  }

  private void freeze() {
    buffers = List.of(active(), new WriteBuffer(active().number() + 1));
    carriedBytes = 0;
  }

  /** If this fails, the buffer stays where readers see it, and the next fold begins with it. */
  private void foldFrozen(BooleanSupplier othersWait) {
    // The database must not get ahead of the log, or a power cut could leave half of a write.
    if (!log.isBroken()) {
      log.sync();
    }
    try (EditSession session = new EditSession(database, reclaimer, portions)) {
      carry(new Fold(session, othersWait).apply(buffers.get(0), frozenAt, tables));
    }
    buffers = List.of(active());
  }

  private void carry(Fold.Remainder left) {
    left.failures()
        .forEach(
            (space, cause) -> {
              if (!remainder.failures().containsKey(space)) {
                LOG.error(
                    "Writes to rows that cannot be read are kept aside until they can", cause);
              }
            });
    remainder = left;
    if (!left.isEmpty()) {
      carriedBytes = active().add(left.rows(), tables);
    }
  }
}
