package dev.heirloom.rocks;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Index;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.store.Catalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The embedded store's schema, and the spaces that its tables and indexes occupy.
 *
 * <p>A space counts only once the stored schema names it. Whatever a crash leaves in others, such
 * as half an index or a dropped table, is deleted at the next start.
 */
final class RocksCatalog implements Catalog {
  private final Database database;
  private final RowLocks locks;
  private final Reclaimer reclaimer;
  private int lastSpace = Keys.SCHEMA_SPACE;

  /** What is stored, and what readers see. */
  private volatile StoredSchema committed;

  /** What writers see: the same, but with the indexes that are still being built. */
  private volatile StoredSchema maintained;

  RocksCatalog(Database database, RowLocks locks, Reclaimer reclaimer) {
    this.database = database;
    this.locks = locks;
    this.reclaimer = reclaimer;
    this.committed = SchemaRecords.load(database);
    this.maintained = committed;
    Set<Integer> occupied = occupiedSpaces();
    occupied.addAll(committed.spaces());
    occupied.forEach(space -> lastSpace = Math.max(lastSpace, space));
    dropUnused(occupied);
  }

  @Override
  public Schema schema() {
    return committed.schema();
  }

  @Override
  public synchronized Schema change(UnaryOperator<Schema> change) {
    Schema schema = change.apply(schema()).withVersion(UUID.randomUUID());
    Map<UUID, TableSpace> tables = new HashMap<>();
    for (Table table : schema.tables()) {
      long copies = schema.keyspace(table.keyspace()).replication().copies();
      tables.put(table.id(), place(table, copies, committed.tables().get(table.id())));
    }
    adopt(new StoredSchema(schema, tables));
    return schema;
  }

  /** Moves the table to new, empty spaces. */
  synchronized void truncate(Table table) {
    TableSpace old = stored(table);
    adopt(committed.with(place(old.definition(), old.copies(), null)));
  }

  TableSpace stored(Table table) {
    return committed.stored(table);
  }

  /** A writer must ask for this while it holds its rows' locks, or it could miss a new index. */
  StoredSchema forWriting() {
    return maintained;
  }

  /** Gives a table its spaces, keeping those of its {@code old} self where their contents hold. */
  private TableSpace place(Table table, long copies, @Nullable TableSpace old) {
    if (old != null && old.definition().equals(table)) {
      return new TableSpace(table, old.space(), old.indexes(), copies);
    }
    if (old != null && !table.comparator().keepsKeysOf(old.definition().comparator())) {
      throw invalid("The comparator of " + table + " cannot change to one that sorts differently");
    }
    List<StoredIndex> unclaimed = new ArrayList<>(old == null ? List.of() : old.indexes());
    List<StoredIndex> indexes = new ArrayList<>();
    for (Index definition : table.indexes()) {
      StoredIndex index = new StoredIndex(table, definition, ++lastSpace);
      StoredIndex same = unclaimed.stream().filter(index::hasSameEntries).findAny().orElse(null);
      unclaimed.remove(same);
      indexes.add(same == null ? index : new StoredIndex(table, definition, same.space()));
    }
    return new TableSpace(table, old == null ? ++lastSpace : old.space(), indexes, copies);
  }

  private void adopt(StoredSchema next) {
    Set<Integer> touched = new HashSet<>(committed.spaces());
    touched.addAll(next.spaces());
    try (KeyBatch batch = new KeyBatch()) {
      next.tables().values().forEach(this::buildNewIndexes);
      SchemaRecords.save(committed, next, batch);
      database.write(batch);
      committed = next;
    } finally {
      maintained = committed;
    }
    database.syncLog();
    locks.awaitCurrentWriters();
    dropUnused(touched);
  }

  /** Writers keep the new indexes from the start, while the builder catches up with older cells. */
  private void buildNewIndexes(TableSpace table) {
    TableSpace old = maintained.tables().get(table.definition().id());
    if (old == null || old.space() != table.space()) {
      return;
    }
    List<Integer> built = old.spaces().toList();
    List<StoredIndex> added =
        table.indexes().stream().filter(index -> !built.contains(index.space())).toList();
    if (!added.isEmpty()) {
      List<StoredIndex> all = new ArrayList<>(old.indexes());
      all.addAll(added);
      maintained =
          maintained.with(new TableSpace(old.definition(), old.space(), all, old.copies()));
      locks.awaitCurrentWriters();
      new IndexBuilder(database, locks, table, added).build();
    }
  }

  private Set<Integer> occupiedSpaces() {
    Set<Integer> spaces = new HashSet<>();
    try (KeyScanner scanner = database.scan()) {
      scanner.seek(Span.ofSpace(Keys.SCHEMA_SPACE).to());
      while (scanner.isValid()) {
        int space = Keys.spaceOf(scanner.key());
        spaces.add(space);
        scanner.seek(Span.ofSpace(space).to());
      }
    }
    return spaces;
  }

  private void dropUnused(Set<Integer> candidates) {
    candidates.removeAll(committed.spaces());
    candidates.forEach(reclaimer::drop);
  }
}
