package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksSettings.Sync;
import dev.heirloom.server.Limits;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Catalog;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Ring;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The embedded store: one copy of the data, in one directory. A crash keeps all of a write or none.
 */
public final class RocksStore implements Store {
  private final DataDirectory directory;
  private final Database database;
  private final RocksSettings settings;
  private final Housekeeping housekeeping = new Housekeeping();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Journal journal;
  private final Runnable sync;
  private final RocksCatalog catalog;
  private final KeptTables kept;
  private final ImportProgress imports;
  private final Ring ring;
  private final SnapshotReader reads;
  private final RowWrites writes;
  private final PurgeClock purgeClock;

  /** A store that does nothing in the background. */
  RocksStore(DataDirectory directory, Database database, RocksSettings settings, Timestamps clock)
      throws IOException {
    this(
        directory,
        Journal.resume(database, new CommitLog(directory.log()), Portions.USUAL),
        settings,
        clock);
  }

  RocksStore(DataDirectory directory, Journal journal, RocksSettings settings, Timestamps clock)
      throws IOException {
    this.directory = directory;
    this.database = journal.database();
    this.settings = settings;
    this.journal = journal;
    this.sync = journal::sync;
    RowLocks locks = new RowLocks();
    try {
      catalog = new RocksCatalog(journal, settings.keepFor(), clock);
      journal.replayRows(catalog::tableIn);
      imports = new ImportProgress(journal, catalog.forWriting());
      purgeClock = new PurgeClock(database, clock);
      if (journal.isUnused()) {
        catalog
            .forWriting()
            .tables()
            .values()
            .forEach(table -> new FormatUpgrade(journal, table).run());
        // A new database is flushed too. From then on it expects a log, and notices a lost one.
        journal.flush();
      }
    } catch (IOException | RuntimeException e) {
      journal.close();
      throw e;
    }
    kept = new KeptTables(this, catalog, journal);
    reads = new SnapshotReader(journal, catalog, clock);
    ring = new LocalRing(reads, catalog, settings.partitioner());
    writes = new RowWrites(journal, locks, imports, clock);
  }

  /**
   * A store for reading, over a throwaway database and the directory's real log, which it leaves
   * untouched. It takes every sound record, and reports the rest.
   */
  static RocksStore inspect(
      DataDirectory directory,
      Database shadow,
      RocksSettings settings,
      Timestamps clock,
      Consumer<DamageException> onDamage)
      throws IOException {
    return new RocksStore(
        directory, Journal.inspect(shadow, directory.log(), onDamage), settings, clock);
  }

  /**
   * Opens the store in {@code path}, or creates one if that is missing or empty.
   *
   * @throws IOException naming a directory that is in use, damaged or not ours, or that has another
   *     format or partitioner
   */
  public static RocksStore open(Path path, RocksSettings settings, Timestamps clock)
      throws IOException {
    DataDirectory directory = new DataDirectory(path);
    Database database = directory.open(settings);
    try {
      RocksStore store = new RocksStore(directory, database, settings, clock);
      store.startHousekeeping();
      return store;
    } catch (IOException | RuntimeException e) {
      database.close();
      directory.close();
      throw directory.refusal(e, e.getMessage());
    }
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Ring ring() {
    return ring;
  }

  @Override
  public Cursor<Cell> read(Table table, Bytes key, Selection selection, Consistency consistency) {
    return reads.cells(row(available(catalog.stored(table), consistency), key), selection);
  }

  @Override
  public Cursor<Cell> readInTurn(
      Table table, Bytes key, List<Selection> selections, Consistency consistency) {
    return reads.cellsInTurn(row(available(catalog.stored(table), consistency), key), selections);
  }

  @Override
  public Cursor<Row> readAll(
      Table table, List<Bytes> keys, Selection selection, Consistency consistency) {
    TableSpace stored = available(catalog.stored(table), consistency);
    return reads.rows(Cursor.over(keys).map(key -> row(stored, key)), selection);
  }

  @Override
  public Cursor<Row> scan(
      Table table,
      KeyRange range,
      List<Filter> filters,
      Selection selection,
      Consistency consistency) {
    return reads.scan(available(catalog.stored(table), consistency), range, filters, selection);
  }

  @Override
  public Cursor<Hit> lookUp(
      Table table, Index index, Bytes term, KeyRange range, Consistency consistency) {
    return reads.hits(catalog.stored(table), index, term, range);
  }

  @Override
  public void write(List<RowMutation> mutations, Atomicity atomicity, Consistency consistency) {
    List<RowChanges> changes = new ArrayList<>(mutations.size());
    for (RowMutation mutation : mutations) {
      changes.add(changesOf(mutation, consistency));
    }
    writes.write(changes);
    awaitDurable();
  }

  @Override
  public CasResult compareAndSet(
      Condition condition, RowMutation mutation, Consistency serial, Consistency commit) {
    CasResult result = writes.compareAndSet(condition, changesOf(mutation, commit));
    // A refusal too must rest only on writes that will last.
    awaitDurable();
    return result;
  }

  @Override
  public void truncate(Table table) {
    catalog.truncate(table);
  }

  long diskBytes() {
    return directory.bytes();
  }

  DataDirectory directory() {
    return directory;
  }

  TableSpace stored(Table table) {
    return catalog.stored(table);
  }

  KeptTables kept() {
    return kept;
  }

  /**
   * A data directory of hard links, with every write acknowledged so far. The caller deletes it.
   */
  Path checkpoint() throws IOException {
    return directory.checkpoint(
        links -> {
          AtomicLong folded = new AtomicLong();
          journal.whileFlushed(
              () -> {
                database.checkpoint(links);
                folded.set(Fold.positionIn(database).orElseThrow());
              });
          return folded.get();
        });
  }

  /** Rewrites all files, so that they take the least space. */
  void compact() {
    journal.flush();
    database.compact(new Keys.Span(Bytes.ofInt(0), Bytes.ofInt(-1)));
  }

  public BulkWriter bulk() {
    return new BulkWriter(catalog, imports, journal, settings.partitioner());
  }

  /** How many cursors are open, with any calls into RocksDB that are under way. */
  public int openCursors() {
    return database.users();
  }

  PurgeClock purgeClock() {
    return purgeClock;
  }

  Journal journal() {
    return journal;
  }

  /** Replays a log that has been verified into a throwaway database, and checks the outcome. */
  static RocksMaintenance.Report check(DataDirectory directory, Database shadow)
      throws IOException {
    RocksSettings settings =
        RocksSettings.DEFAULTS.withPartitioner(directory.label().partitioner());
    return inspect(
            directory, shadow, settings, new Timestamps(InstantSource.system()), damage -> {})
        .check();
  }

  /** Folds the buffer, and checks all that the database then holds. */
  RocksMaintenance.Report check() {
    journal.fold();
    return new Checker(database).check();
  }

  @Override
  public boolean isWritable() {
    return journal.isWritable();
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      try (directory;
          database;
          journal) {
        housekeeping.stop(database::abortCompactions);
        journal.finish();
      }
    }
  }

  /** Removes what has expired or outlived gc_grace by {@code now}. */
  void sweep(long now) {
    new Sweeper(journal, imports).sweep(catalog.forWriting().tables().values(), now);
  }

  /** Gives back the space of what was removed, where that pays. */
  void reclaim(long now) {
    kept.freeExpired(now);
    journal.reclaimer().reclaim();
  }

  private void startHousekeeping() {
    housekeeping.loop("folding", journal::keepUp);
    housekeeping.once("setup", () -> database.shareDescriptors(Limits.descriptors()));
    housekeeping.repeat("sync", journal::sync);
    housekeeping.repeat("upkeep", this::keepTime);
    housekeeping.repeat("sweeping", () -> sweep(purgeClock.now()));
    housekeeping.repeat("reclaiming", () -> reclaim(purgeClock.now()));
  }

  private void keepTime() {
    database.dropIdleIterators();
    purgeClock.tick(Housekeeping.SECONDS_BETWEEN);
  }

  private RowChanges changesOf(RowMutation mutation, Consistency consistency) {
    TableSpace table = available(catalog.stored(mutation.table()), consistency);
    return new RowChanges(row(table, mutation.key()), mutation.changes());
  }

  private void awaitDurable() {
    if (settings.sync() == Sync.ALWAYS) {
      CallContext.current().syncBeforeAnswer(sync);
    }
  }

  private StoredRow row(TableSpace table, Bytes key) {
    return StoredRow.of(table, key, settings.partitioner());
  }

  /** The one copy stands for all that the keyspace asks for, but for no more than that. */
  private static TableSpace available(TableSpace table, Consistency consistency) {
    if (table.copies() < consistency.fewestReplicas()) {
      throw new RequestException(
          RequestException.Kind.UNAVAILABLE,
          "Consistency level %s needs more replicas than keyspace %s has"
              .formatted(consistency, table.definition().keyspace()));
    }
    return table;
  }
}
