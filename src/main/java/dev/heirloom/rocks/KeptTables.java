package dev.heirloom.rocks;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.type.UserType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists, brings back and frees what truncates and drops have left as {@link KeptTable}s. */
final class KeptTables {
  private static final Logger LOG = LoggerFactory.getLogger(KeptTables.class);
  private static final String LINE = "%-6s %-9s %-20s %-20s %8s  %s%n";
  private static final int BATCH_BYTES = 1 << 20;
  private static final int BYTES_PER_CELL = 100;

  private final RocksStore store;
  private final RocksCatalog catalog;
  private final Journal journal;

  /** Nothing is freed while something is being brought back. */
  private final Lock turn = new ReentrantLock();

  private final Set<Integer> knownToHaveRows = new HashSet<>();

  KeptTables(RocksStore store, RocksCatalog catalog, Journal journal) {
    this.store = store;
    this.catalog = catalog;
    this.journal = journal;
  }

  /** A table for people to read, the oldest first. */
  String describe() {
    List<KeptTable> tables = new ArrayList<>(catalog.kept());
    if (tables.isEmpty()) {
      return "Nothing is kept.%n".formatted();
    }
    tables.sort(Comparator.comparing(KeptTable::since).thenComparing(KeptTable::number));
    StringBuilder text =
        new StringBuilder(LINE.formatted("NUMBER", "WAS", "AT", "KEPT UNTIL", "MIB", "TABLE"));
    for (KeptTable kept : tables) {
      text.append(
          LINE.formatted(
              kept.number(),
              kept.wasDropped() ? "dropped" : "truncated",
              Instant.ofEpochSecond(kept.since()),
              Instant.ofEpochSecond(kept.until()),
              mebibytesOf(kept),
              kept.definition()));
    }
    return text.toString();
  }

  /**
   * Makes a kept table live again, or merges it into the table that has its name. If that is
   * interrupted, it can be repeated.
   *
   * @param which its number, or its name
   * @param newName null to bring it back under its own
   */
  String bringBack(String which, @Nullable String newName, BooleanSupplier stillWanted) {
    turn.lock();
    try {
      List<KeptTable> matches = matching(which);
      if (matches.size() > 1) {
        List<Integer> numbers = matches.stream().map(KeptTable::number).sorted().toList();
        throw invalid(which + " is kept more than once: give one of the numbers " + numbers);
      }
      KeptTable kept = matches.get(0);
      Table table = newName == null ? kept.definition() : kept.renamed(newName);
      Table live = catalog.schema().findTable(table.keyspace(), table.name()).orElse(null);
      if (live == null || newName != null) {
        catalog.change(schema -> withHomeOf(kept, schema).createTable(table));
      } else {
        merge(kept.definition(), live, stillWanted);
        journal.flush();
        catalog.free(List.of(kept));
      }
      return logged("Brought back " + table + " from number " + kept.number());
    } finally {
      turn.unlock();
    }
  }

  /**
   * Gives their space back.
   *
   * @param which a number, a table's name, or null for all
   */
  String free(@Nullable String which) {
    turn.lock();
    try {
      List<KeptTable> tables = which == null ? List.copyOf(catalog.kept()) : matching(which);
      catalog.free(tables);
      return logged("Kept tables freed: " + tables.size());
    } finally {
      turn.unlock();
    }
  }

  /** Frees the tables whose time is up, and those that never had a row. */
  void freeExpired(long now) {
    if (turn.tryLock()) {
      try {
        List<KeptTable> due =
            catalog.kept().stream().filter(kept -> kept.until() <= now || isEmpty(kept)).toList();
        if (!due.isEmpty()) {
          catalog.free(due);
          due.forEach(kept -> knownToHaveRows.remove(kept.number()));
        }
      } finally {
        turn.unlock();
      }
    }
  }

  /** Rounded up, so that a table which is still in memory does not seem empty. */
  private long mebibytesOf(KeptTable kept) {
    Stream<Span> spans = kept.table().spaces().map(Span::ofSpace);
    return (spans.mapToLong(journal.database()::approximateBytes).sum() >> 20) + 1;
  }

  private boolean isEmpty(KeptTable kept) {
    if (!knownToHaveRows.add(kept.number())) {
      return false;
    }
    try (Cursor<Row> rows = rowsOf(kept.definition())) {
      return rows.next() == null;
    }
  }

  private List<KeptTable> matching(String which) {
    List<KeptTable> matches =
        catalog.kept().stream()
            .filter(
                kept ->
                    which.equals(String.valueOf(kept.number()))
                        || which.equals(kept.definition().toString()))
            .toList();
    if (matches.isEmpty()) {
      throw invalid("Nothing is kept as " + which + ": see `heirloom kept list`");
    }
    return matches;
  }

  /** Brings back the table's keyspace, or else the user types that it has lost since. */
  private static Schema withHomeOf(KeptTable kept, Schema schema) {
    Keyspace now = schema.findKeyspace(kept.home().name()).orElse(null);
    if (now == null) {
      return schema.createKeyspace(kept.home());
    }
    Schema restored = schema;
    for (UserType type : kept.home().typesInOrder()) {
      restored = now.types().containsKey(type.name()) ? restored : restored.createType(type);
    }
    return restored;
  }

  private void merge(Table kept, Table live, BooleanSupplier stillWanted) {
    if (!fits(kept, live)) {
      throw invalid(live + " is now defined differently: use --as to give the kept one a new name");
    }
    List<BulkWriter.Part> batch = new ArrayList<>();
    long bytes = 0;
    try (Cursor<Row> rows = rowsOf(kept)) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        for (Cell cell = row.cells().next(); cell != null; cell = row.cells().next()) {
          if (batch.isEmpty() || !batch.get(batch.size() - 1).key().equals(row.key())) {
            batch.add(new BulkWriter.Part(row.key(), new ArrayList<>(), List.of()));
          }
          batch.get(batch.size() - 1).cells().add(cell);
          bytes += BYTES_PER_CELL + cell.name().length() + cell.value().length();
          if (bytes >= BATCH_BYTES) {
            if (!stillWanted.getAsBoolean()) {
              throw invalid("The server is stopping, so run this again");
            }
            write(batch, kept, live);
            batch = new ArrayList<>();
            bytes = 0;
          }
        }
      }
    }
    write(batch, kept, live);
  }

  /** Counters are added and taken from the kept table in one write, so none is added twice. */
  private void write(List<BulkWriter.Part> parts, Table kept, Table live) {
    if (!live.isCounter()) {
      store.bulk().write(live, parts);
      return;
    }
    List<RowMutation> moves = new ArrayList<>();
    for (BulkWriter.Part part : parts) {
      List<Change> additions = new ArrayList<>();
      List<Change> deletions = new ArrayList<>();
      for (Cell cell : part.cells()) {
        additions.add(new Change.Increment(cell.name(), cell.value().getLong(0)));
        deletions.add(new Change.Delete(cell.name(), cell.timestamp()));
      }
      moves.add(new RowMutation(live, part.key(), additions));
      moves.add(new RowMutation(kept, part.key(), deletions));
    }
    store.write(moves, Store.Atomicity.ALL_ROWS, Consistency.ONE);
  }

  /** Whether clients would read the kept cells in the live table as they did before. */
  private static boolean fits(Table kept, Table live) {
    for (ColumnSpec column : kept.columns().values()) {
      ColumnSpec now = live.columns().get(column.name());
      if (now != null && (now.role() != column.role() || !now.type().equals(column.type()))) {
        return false;
      }
    }
    return kept.layout() == live.layout()
        && kept.keyType().equals(live.keyType())
        && kept.valueType().equals(live.valueType())
        && live.comparator().keepsKeysOf(kept.comparator());
  }

  private Cursor<Row> rowsOf(Table table) {
    return store.scan(table, KeyRange.ALL, List.of(), Selection.ALL, Consistency.ONE);
  }

  private static String logged(String outcome) {
    LOG.info(outcome);
    return outcome + System.lineSeparator();
  }
}
