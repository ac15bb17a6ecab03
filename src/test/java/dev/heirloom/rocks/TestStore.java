package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * A real store that does nothing by itself, with a clock that the test moves and a view of its
 * RocksDB keys.
 */
final class TestStore implements AutoCloseable {
  static final String KEYSPACE = "k";
  static final RocksSettings PERIODIC =
      RocksSettings.DEFAULTS.withSync(RocksSettings.Sync.PERIODIC);

  /** Every step of a fold is a write of its own, and every deletion of two runs is a long one. */
  static final Portions TINY = new Portions(1 << 20, 1, 1, Duration.ZERO);

  private final AtomicLong second = new AtomicLong(1_800_000_000);
  private final Path path;
  private final RocksSettings settings;
  private final UnaryOperator<Database> wrapper;
  private final Portions portions;
  private final UnaryOperator<CommitLog> logWrapper;
  Database database;
  CommitLog log;
  RocksStore store;

  TestStore(Path path) throws IOException {
    this(path, PERIODIC, database -> database);
  }

  TestStore(Path path, RocksSettings settings, UnaryOperator<Database> wrapper) throws IOException {
    this(path, settings, Portions.USUAL, wrapper, log -> log);
  }

  TestStore(
      Path path,
      RocksSettings settings,
      Portions portions,
      UnaryOperator<Database> wrapper,
      UnaryOperator<CommitLog> logWrapper)
      throws IOException {
    this.portions = portions;
    this.logWrapper = logWrapper;
    this.path = path;
    this.settings = settings;
    this.wrapper = wrapper;
    open();
  }

  long now() {
    return second.get();
  }

  void advance(long seconds) {
    second.addAndGet(seconds);
  }

  void restart() throws IOException {
    store.close();
    open();
  }

  /** Starts again after losing all that was only in memory. */
  void kill() throws IOException {
    store.journal().close();
    restart();
  }

  void fold() {
    store.journal().fold();
  }

  /** What the background would do, if it believed the clock. */
  void tidy() {
    store.sweep(now());
    store.reclaim(now());
  }

  Table create(Table table) {
    if (store.catalog().schema().findKeyspace(KEYSPACE).isEmpty()) {
      store
          .catalog()
          .change(schema -> schema.createKeyspace(new Keyspace(KEYSPACE, Replication.simple(1))));
    }
    store.catalog().change(schema -> schema.createTable(table));
    return table;
  }

  Table alter(Table table) {
    store.catalog().change(schema -> schema.alterTable(table));
    return table;
  }

  void write(Table table, Bytes key, List<Change> changes) {
    store.write(
        List.of(new RowMutation(table, key, changes)), Store.Atomicity.EACH_ROW, Consistency.ONE);
  }

  List<Cell> read(Table table, Bytes key, Selection selection) {
    return store.read(table, key, selection, Consistency.ONE).toList();
  }

  List<Bytes> rowKeys(Table table, Filter... filters) {
    return store
        .scan(table, KeyRange.ALL, List.of(filters), Selection.ALL, Consistency.ONE)
        .map(Row::key)
        .toList();
  }

  /** Every key outside the schema. */
  List<Bytes> dataKeys() {
    fold();
    List<Bytes> keys = new ArrayList<>();
    try (KeyScanner scanner = database.scan()) {
      for (scanner.seek(Bytes.ofInt(1)); scanner.isValid(); scanner.next()) {
        keys.add(scanner.key());
      }
    }
    return keys;
  }

  void flush() {
    store.compact();
  }

  List<String> problems() {
    return store.check().problems();
  }

  @Override
  public void close() {
    assertThat(store.openCursors()).as("open cursors").isZero();
    store.close();
  }

  private void open() throws IOException {
    DataDirectory directory = new DataDirectory(path);
    database = wrapper.apply(directory.open(settings));
    log = logWrapper.apply(new CommitLog(directory.log()));
    try {
      store =
          new RocksStore(
              directory,
              Journal.resume(database, log, portions),
              settings,
              new Timestamps(() -> Instant.ofEpochSecond(now())));
    } catch (IOException | RuntimeException e) {
      database.close();
      directory.close();
      throw e;
    }
  }
}
