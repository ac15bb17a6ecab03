package dev.heirloom.rocks;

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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** A real store with a clock that the test moves, and a view of its RocksDB keys. */
final class TestStore implements AutoCloseable {
  static final String KEYSPACE = "k";

  private final AtomicLong second = new AtomicLong(1_800_000_000);
  private final Path path;
  private final RocksSettings settings;
  private final UnaryOperator<Database> wrapper;
  Database database;
  RocksStore store;

  TestStore(Path path) throws IOException {
    this(path, RocksSettings.DEFAULTS.withSync(RocksSettings.Sync.PERIODIC), database -> database);
  }

  TestStore(Path path, RocksSettings settings, UnaryOperator<Database> wrapper) throws IOException {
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
    List<Bytes> keys = new ArrayList<>();
    try (KeyScanner scanner = database.scan()) {
      for (scanner.seek(Bytes.ofInt(1)); scanner.isValid(); scanner.next()) {
        keys.add(scanner.key());
      }
    }
    return keys;
  }

  void flush() {
    database.compact(new Keys.Span(Bytes.ofInt(0), Bytes.ofInt(-1)));
  }

  List<String> problems() {
    return new Checker(database).check().problems();
  }

  @Override
  public void close() {
    store.close();
  }

  private void open() throws IOException {
    DataDirectory directory = new DataDirectory(path);
    database = wrapper.apply(directory.open(settings));
    store =
        new RocksStore(
            directory, database, settings, new Timestamps(() -> Instant.ofEpochSecond(now())));
  }
}
