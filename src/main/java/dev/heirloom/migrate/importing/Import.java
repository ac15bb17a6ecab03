package dev.heirloom.migrate.importing;

import dev.heirloom.client.Progress;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.migrate.nodes.Findings;
import dev.heirloom.migrate.nodes.SourceCluster;
import dev.heirloom.migrate.nodes.SourceKeyspace;
import dev.heirloom.migrate.nodes.SourceTable;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksStore;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings an embedded store up to date with a cluster's files, one table after another. */
public final class Import {
  private final RocksStore store;
  private final Path directory;
  private final Timestamps clock;
  private final Findings findings;
  private final Progress progress;

  private Import(
      RocksStore store, Path directory, Timestamps clock, Findings findings, Progress progress) {
    this.store = store;
    this.directory = directory;
    this.clock = clock;
    this.findings = findings;
    this.progress = progress;
  }

  /**
   * Imports into a data directory, which is made if it is missing.
   *
   * @param done takes each table's counts once its data is durable
   * @throws MoveException if nothing can be imported
   */
  public static void run(
      SourceCluster.Request request,
      Path directory,
      Timestamps clock,
      Findings findings,
      Progress progress,
      Consumer<TableCounts> done)
      throws IOException {
    SourceCluster source = new SourceCluster(request, findings);
    List<SourceKeyspace> keyspaces = source.keyspaces();
    if (keyspaces.isEmpty()) {
      throw new MoveException("there is no keyspace to import");
    }
    RocksSettings settings = RocksSettings.DEFAULTS.withPartitioner(source.partitioner());
    try (RocksStore store = RocksStore.open(directory, settings, clock)) {
      Import job = new Import(store, directory, clock, findings, progress);
      for (SourceKeyspace keyspace : keyspaces) {
        job.importKeyspace(keyspace, done);
      }
    }
  }

  private void importKeyspace(SourceKeyspace source, Consumer<TableCounts> done)
      throws IOException {
    define(source.definition());
    dropVanishedTables(source);
    for (SourceTable table : source.tables()) {
      Optional<Table> existing = find(table.definition());
      if (existing.isPresent() && holdsOthersData(existing.get())) {
        findings.problem(
            "Left out %s: it holds data that was not imported, and an import could overwrite that."
                    .formatted(existing.get())
                + " Drop it first, or use another directory.");
      } else {
        done.accept(importTable(table, existing.orElse(null)));
      }
    }
  }

  private TableCounts importTable(SourceTable source, @Nullable Table existing) throws IOException {
    Checkpoint earlier =
        existing == null
            ? null
            : store.bulk().progress(existing).map(Checkpoint::decode).orElse(null);
    Table table;
    Checkpoint start = Checkpoint.before(source);
    if (existing == null || earlier == null) {
      table = recreate(source.definition(), existing);
    } else {
      Optional<String> obstacle =
          isSameBesidesId(existing, source.definition())
              ? earlier.obstacleTo(source, clock.epochSecond())
              : Optional.of("its definition has changed");
      obstacle.ifPresent(why -> findings.note("Reading %s afresh: %s".formatted(existing, why)));
      boolean recounts = existing.isCounter() && !earlier.hasReadExactly(source);
      if (obstacle.isPresent() || recounts) {
        table = recreate(source.definition(), existing);
      } else {
        table = existing;
        start = earlier.continuedWith(source);
      }
    }
    return new TableImport(
            store.bulk(), table, source, start, clock.epochSecond(), findings, progress)
        .run(directory);
  }

  /** A table loses its import's record with the first write of an application. */
  private boolean holdsOthersData(Table table) {
    if (store.bulk().progress(table).isPresent()) {
      return false;
    }
    try (Cursor<Row> rows =
        store.scan(table, KeyRange.ALL, List.of(), Selection.ALL, Consistency.ONE)) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        if (row.cells().next() != null) {
          return true;
        }
      }
      return false;
    }
  }

  private void define(Keyspace keyspace) {
    Keyspace stored = store.catalog().schema().findKeyspace(keyspace.name()).orElse(null);
    if (stored == null) {
      store.catalog().change(schema -> schema.createKeyspace(keyspace));
      return;
    }
    // A table whose types have changed is made anew afterwards.
    Keyspace updated =
        SourceKeyspace.withMissingTypes(keyspace, stored).withTables(stored.tables());
    if (!updated.equals(stored)) {
      Map<String, Keyspace> all = new HashMap<>(store.catalog().schema().userKeyspaces());
      all.put(updated.name(), updated);
      store.catalog().change(schema -> new Schema(schema.version(), all));
    }
  }

  private void dropVanishedTables(SourceKeyspace source) {
    Set<String> names = source.allTableNames();
    for (Table table :
        store.catalog().schema().keyspace(source.definition().name()).tables().values()) {
      if (names != null
          && !names.contains(table.name())
          && store.bulk().progress(table).isPresent()) {
        findings.note("Dropping " + table + ", which the source no longer has");
        drop(table);
      }
    }
  }

  private Table recreate(Table definition, @Nullable Table existing) {
    if (existing != null) {
      drop(existing);
    }
    Table table =
        definition.withIdentity(UUID.randomUUID(), definition.keyspace(), definition.name());
    store.catalog().change(schema -> schema.createTable(table));
    return find(table).orElseThrow();
  }

  private void drop(Table table) {
    store.catalog().change(schema -> schema.dropTable(table.keyspace(), table.name()));
  }

  private Optional<Table> find(Table table) {
    return store.catalog().schema().findTable(table.keyspace(), table.name());
  }

  private static boolean isSameBesidesId(Table stored, Table definition) {
    return stored.equals(definition.withIdentity(stored.id(), stored.keyspace(), stored.name()));
  }
}
