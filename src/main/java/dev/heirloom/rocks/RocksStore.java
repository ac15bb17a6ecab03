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
import dev.heirloom.store.Catalog;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Ring;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** The embedded store: one copy of the data, in one directory. Every write is atomic as a whole. */
public final class RocksStore implements Store {
  private final DataDirectory directory;
  private final Database database;
  private final RocksSettings settings;
  private final Timestamps clock;
  private final RowLocks locks = new RowLocks();
  private final Housekeeping housekeeping = new Housekeeping();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Reclaimer reclaimer;
  private final RocksCatalog catalog;
  private final KeptTables kept;
  private final Ring ring;
  private final SnapshotReader reads;
  private final EditCommitter writes;
  private final Sweeper sweeper;
  private final GroupSync sync;
  private final Journal journal;
  private final ImportProgress imports;

  RocksStore(DataDirectory directory, Database database, RocksSettings settings, Timestamps clock) {
    this.directory = directory;
    this.database = database;
    this.settings = settings;
    this.clock = clock;
    journal = new Journal(database, locks);
    reclaimer = new Reclaimer(database);
    catalog = new RocksCatalog(database, journal, locks, reclaimer, settings.keepFor(), clock);
    kept = new KeptTables(this, catalog, journal, database);
    imports = new ImportProgress(database, journal, catalog.forWriting());
    ring = new LocalRing(database, catalog, settings.partitioner());
    reads = new SnapshotReader(database, catalog, clock);
    writes = new EditCommitter(database, reclaimer);
    sweeper = new Sweeper(database, catalog, locks, writes, reclaimer, clock);
    sync = new GroupSync(database::syncLog);
    housekeeping.repeat("sync", sync::await);
    housekeeping.repeat("tidying", this::tidy);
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
      return new RocksStore(directory, database, settings, clock);
    } catch (RuntimeException e) {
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
  public Cursor<Hit> lookUp(Table table, Index index, Bytes term, KeyRange range) {
    return reads.hits(catalog.stored(table), index, term, range);
  }

  @Override
  public void write(List<RowMutation> mutations, Atomicity atomicity, Consistency consistency) {
    Bytes[] keys = new Bytes[mutations.size()];
    Arrays.setAll(keys, i -> mutations.get(i).key());
    try (RowLocks.Held held = locks.lock(keys)) {
      apply(mutations, 0, consistency);
    }
    awaitDurable();
  }

  @Override
  public CasResult compareAndSet(
      Condition condition, RowMutation mutation, Consistency serial, Consistency commit) {
    Table table = mutation.table();
    CasResult result;
    try (RowLocks.Held held = locks.lock(mutation.key())) {
      List<Cell> current = read(table, mutation.key(), condition.selection(), commit).toList();
      boolean holds = condition.holdsFor(current, table.comparator());
      if (holds) {
        apply(List.of(mutation), clock.next(), commit);
      }
      result = new CasResult(holds, holds ? List.of() : current);
    }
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

  KeptTables kept() {
    return kept;
  }

  /**
   * A data directory of hard links, with every write acknowledged so far. The caller deletes it.
   */
  Path checkpoint() throws IOException {
    return directory.checkpoint(links -> journal.whileFlushed(() -> database.checkpoint(links)));
  }

  /** Rewrites all files, so that they take the least space. */
  void compact() {
    journal.flush();
    database.compact(new Keys.Span(Bytes.ofInt(0), Bytes.ofInt(-1)));
  }

  public BulkWriter bulk() {
    return new BulkWriter(catalog, imports, this::writeExactly);
  }

  private void writeExactly(Table table, List<BulkWriter.Part> parts) {
    try (RowLocks.Held held =
            locks.lock(parts.stream().map(BulkWriter.Part::key).toArray(Bytes[]::new));
        KeyBatch batch = new KeyBatch()) {
      TableSpace stored = catalog.forWriting().stored(table);
      Map<Bytes, RowEdit> edits = new HashMap<>();
      for (BulkWriter.Part part : parts) {
        RowEdit edit = edits.computeIfAbsent(part.key(), key -> new RowEdit(row(stored, key)));
        part.cells().forEach(edit::add);
        part.deletions()
            .forEach(each -> edit.delete(each.range(), each.range().timestamp(), each.second()));
      }
      writes.commit(edits.values(), batch);
    }
  }

  @Override
  public boolean isWritable() {
    try (KeyBatch nothing = new KeyBatch()) {
      database.write(nothing);
      return true;
    } catch (RequestException e) {
      return false;
    }
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      try (directory;
          database) {
        housekeeping.stop(database::abortCompactions);
        database.syncLog();
      }
    }
  }

  /** Removes what has expired or outlived gc_grace, and gives space back where that pays. */
  void tidy() {
    database.dropIdleIterators();
    kept.freeExpired(clock.epochSecond());
    sweeper.sweep(imports);
    reclaimer.reclaim();
  }

  private void apply(List<RowMutation> mutations, long timestampOrigin, Consistency consistency) {
    StoredSchema schema = catalog.forWriting();
    Map<Bytes, RowEdit> edits = new HashMap<>();
    for (RowMutation mutation : mutations) {
      StoredRow row = row(available(schema.stored(mutation.table()), consistency), mutation.key());
      imports.remove(row.table());
      edits
          .computeIfAbsent(row.runsPrefix(), prefix -> new RowEdit(row))
          .add(mutation.changes(), timestampOrigin, clock);
    }
    try (KeyBatch batch = new KeyBatch()) {
      writes.commit(edits.values(), batch);
    }
  }

  private void awaitDurable() {
    if (settings.sync() == Sync.ALWAYS) {
      sync.await();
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
