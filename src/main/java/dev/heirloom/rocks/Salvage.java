package dev.heirloom.rocks;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.DatabaseOptions.Opening;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;

/**
 * Makes a new store of all that can be read from a damaged one, which it only reads. The keys are
 * rescued first, and the log is replayed on them. Their cells are then written to the new store as
 * any others are, which mends rows that have lost a part and fills the indexes.
 */
public final class Salvage {
  /** The keyspace for rows whose table's definition is lost. */
  private static final String NAMELESS = "Salvaged";

  private static final long CACHE_BYTES = 32L << 20;
  private static final Duration KEEP_FOR = Duration.ofHours(24);

  private final DataDirectory source;
  private final Set<String> losses = new LinkedHashSet<>();

  private Salvage(DataDirectory source) {
    this.source = source;
  }

  /** Fills {@code target}, which must be missing or empty, and says what may have been lost. */
  public static List<String> run(Path path, Path target) throws IOException {
    try (DataDirectory source = new DataDirectory(path)) {
      source.lock(false);
      Directories.createEmpty(target, "is not empty: name a new directory");
      Path scratch = Files.createDirectory(target.resolve("unfinished"));
      Salvage salvage = new Salvage(source);
      try {
        DataDirectory saved = new DataDirectory(scratch.resolve("saved"));
        salvage.save(scratch.resolve("rescued"), saved.path());
        for (Path part : List.of(saved.database(), saved.log(), saved.path().resolve(Label.FILE))) {
          Directories.rename(part, target.resolve(part.getFileName()));
        }
      } finally {
        Directories.delete(scratch);
      }
      return List.copyOf(salvage.losses);
    }
  }

  private void save(Path scratch, Path target) throws IOException {
    Label label = labelIfSound();
    NativeLibrary.load();
    try (Database rescued = Database.open(scratch, Opening.NEW, CACHE_BYTES)) {
      KeyRescue keys = new KeyRescue(source.database(), rescued);
      keys.run(label == null ? !Files.exists(source.log()) : label.usesRocksLog(), wouldStart());
      losses.addAll(keys.doubts());
      try (Journal journal = Journal.inspect(rescued, source.log(), this::noteLostWrites)) {
        StoredSchema schema = SchemaRecords.load(rescued, Salvage::plainKeyspace);
        if (keys.unreadable().stream()
            .anyMatch(span -> LossReport.overlaps(span, SchemaRecords.KEYS))) {
          losses.add("Definitions of keyspaces and tables may be missing or out of date.");
          schema = withNamelessTables(schema, rescued);
        }
        Map<Integer, TableSpace> bySpace = new HashMap<>();
        schema.all().forEach(table -> bySpace.put(table.space(), table));
        journal.replayRows(bySpace::get);
        Partitioner partitioner =
            label == null ? partitionerOf(journal, bySpace) : label.partitioner();
        LossReport report = new LossReport(rescued, partitioner, keys.unreadable());
        schema
            .all()
            .sorted(Comparator.comparing(TableSpace::space))
            .forEach(table -> losses.addAll(report.about(table)));
        write(schema, journal, target, partitioner);
      }
    } catch (RocksDBException e) {
      throw Database.failure(e);
    }
  }

  private @Nullable Label labelIfSound() throws IOException {
    try {
      return Label.read(source.path().resolve(Label.FILE));
    } catch (DamageException e) {
      return null;
    }
  }

  private boolean wouldStart() {
    try {
      return source.inspect(Opening.READ_ONLY, (database, shadow) -> true);
    } catch (IOException refusal) {
      return false;
    }
  }

  private void noteLostWrites(DamageException damage) {
    losses.add("Writes to any table may be lost: " + damage.getMessage());
  }

  private StoredSchema withNamelessTables(StoredSchema known, Database rescued) {
    Keyspace keyspace = known.schema().findKeyspace(NAMELESS).orElse(plainKeyspace(NAMELESS));
    Map<UUID, TableSpace> tables = new HashMap<>(known.tables());
    Set<Integer> spaces = SchemaRecords.spacesIn(rescued);
    spaces.removeAll(known.spaces());
    Map<String, Keyspace> keyspaces = new HashMap<>(known.schema().userKeyspaces());
    for (int space : spaces) {
      if (firstRun(space, rescued) != null) {
        Table table = Table.dense(NAMELESS, "space_" + space, ScalarType.BYTES, ScalarType.BYTES);
        tables.put(table.id(), new TableSpace(table, space, List.of(), 1));
        keyspace = keyspace.withTable(table);
        keyspaces.put(NAMELESS, keyspace);
        losses.add(
            table + " holds, as plain bytes, the cells of a table whose definition is lost.");
        // The bounds of deleted ranges mean nothing without the comparator.
        try (KeyBatch batch = new KeyBatch()) {
          batch.delete(Span.under(Section.TOMBSTONES.in(space)));
          rescued.write(batch);
        }
      }
    }
    return new StoredSchema(new Schema(known.schema().version(), keyspaces), tables, known.kept());
  }

  /** Each stored row begins with its token, which shows the partitioner that a lost label named. */
  private static Partitioner partitionerOf(Journal journal, Map<Integer, TableSpace> tables) {
    List<Bytes> rows = new ArrayList<>();
    for (int space : tables.keySet()) {
      Bytes run = firstRun(space, journal.database());
      if (run != null) {
        rows.add(Keys.rowAt(run, Keys.SECTION_LENGTH));
      }
    }
    journal.active().forEachRow(tables::get, (row, edit) -> rows.add(row.encoded()));
    for (Partitioner partitioner : Partitioner.values()) {
      if (rows.stream()
          .allMatch(row -> partitioner.tokenOf(Keys.keyOfRow(row)).equals(Keys.tokenOfRow(row)))) {
        return partitioner;
      }
    }
    throw RequestException.invalid("The rows fit no partitioner");
  }

  private void write(StoredSchema schema, Journal from, Path target, Partitioner partitioner)
      throws IOException {
    RocksSettings settings =
        new RocksSettings(partitioner, RocksSettings.Sync.PERIODIC, CACHE_BYTES, KEEP_FOR);
    try (RocksStore store =
        RocksStore.open(target, settings, new Timestamps(InstantSource.system()))) {
      List<KeptTable> kept = new ArrayList<>(schema.kept().values());
      kept.sort(Comparator.comparing(KeptTable::since).thenComparing(KeptTable::number));
      for (KeptTable table : kept) {
        store
            .catalog()
            .change(none -> none.createKeyspace(table.home().withTable(table.definition())));
        copy(table.table(), from, store);
        store.catalog().change(one -> one.dropKeyspace(table.home().name()));
      }
      store.catalog().change(none -> schema.schema());
      schema.tables().values().forEach(table -> copy(table, from, store));
      store.journal().flush();
    }
  }

  private void copy(TableSpace table, Journal from, RocksStore store) {
    RowCopier copier =
        new RowCopier(from.database(), table, store.journal(), store.stored(table.definition()));
    Span span = Span.ofSpace(table.space());
    try (KeyScanner keys = from.database().scan(span)) {
      for (keys.seek(span.from()); keys.isValid(); keys.next()) {
        try {
          copier.copy(keys.key(), keys.value());
        } catch (RequestException e) {
          // A fault of the disk has a cause. A value that lacks a part has none.
          if (e.getCause() != null) {
            throw e;
          }
          losses.add(String.valueOf(e.getMessage()));
        }
      }
    }
    copier.copyUnfolded(from);
  }

  private static @Nullable Bytes firstRun(int space, Database database) {
    Span runs = Span.under(Section.RUNS.in(space));
    try (KeyScanner scanner = database.scan(runs)) {
      scanner.seek(runs.from());
      return scanner.isValid() ? scanner.key() : null;
    }
  }

  private static Keyspace plainKeyspace(String name) {
    return new Keyspace(name, Replication.simple(1));
  }
}
