package dev.heirloom.rocks;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.stream.Collectors.toMap;

import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Catalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The embedded store's schema, and the spaces that its tables and indexes occupy.
 *
 * <p>A space counts only once the stored schema names it. Whatever a crash leaves in others, such
 * as half an index or a dropped table, is deleted at the next start.
 */
final class RocksCatalog implements Catalog {
  private static final Logger LOG = LoggerFactory.getLogger(RocksCatalog.class);

  private final Journal journal;
  private final Duration keepFor;
  private final Timestamps clock;

  /** Each is a table with only the indexes that some change is building for it. */
  private final List<TableSpace> builds = new ArrayList<>();

  /** No space is given out twice, because the log may still hold writes to one that was dropped. */
  private int lastSpace;

  /** What is stored, and what readers see. */
  private volatile StoredSchema committed;

  /** What writers see: the same, but with the indexes that are still being built. */
  private volatile StoredSchema maintained;

  private volatile Map<Integer, TableSpace> maintainedBySpace = Map.of();

  RocksCatalog(Journal journal, Duration keepFor, Timestamps clock) {
    Database database = journal.database();
    this.journal = journal;
    this.keepFor = keepFor;
    this.clock = clock;
    this.committed = SchemaRecords.load(database);
    this.maintained = committed;
    publish();
    Set<Integer> occupied = SchemaRecords.spacesIn(database);
    occupied.addAll(committed.spaces());
    lastSpace = occupied.stream().reduce(SchemaRecords.lastSpace(database), Math::max);
    dropUnused(occupied);
  }

  @Override
  public Schema schema() {
    return committed.schema();
  }

  /**
   * New indexes are built without the catalog's lock, so that other changes go on. The change is
   * then applied again, to whatever the schema has become.
   */
  @Override
  public Schema change(UnaryOperator<Schema> change) {
    List<TableSpace> built = new ArrayList<>();
    try {
      while (true) {
        List<TableSpace> unbuilt;
        synchronized (this) {
          StoredSchema next = place(change.apply(schema()).withVersion(UUID.randomUUID()), built);
          unbuilt = unbuiltIn(next, built);
          if (unbuilt.isEmpty()) {
            adopt(next);
            return next.schema();
          }
          built.addAll(unbuilt);
          builds.addAll(unbuilt);
          publish();
        }
        // Writers keep the new indexes from now on, while the builder catches up with older cells.
        for (TableSpace table : unbuilt) {
          new IndexBuilder(journal, table, table.indexes()).build(() -> isLive(table));
        }
      }
    } finally {
      endBuilds(built);
    }
  }

  /** Moves the table to new, empty spaces. */
  synchronized void truncate(Table table) {
    TableSpace old = stored(table);
    adopt(committed.with(place(old.definition(), old.copies(), null, List.of())));
  }

  TableSpace stored(Table table) {
    return committed.stored(table);
  }

  /** The schema with the indexes that are still being built. */
  StoredSchema forWriting() {
    return maintained;
  }

  /** The live or kept table in a space, as writers see it. Null if the space was dropped. */
  @Nullable TableSpace tableIn(int space) {
    return maintainedBySpace.get(space);
  }

  Collection<KeptTable> kept() {
    return committed.kept().values();
  }

  synchronized void free(Collection<KeptTable> tables) {
    Map<UUID, KeptTable> left = new HashMap<>(committed.kept());
    tables.forEach(table -> left.remove(table.definition().id()));
    adopt(new StoredSchema(schema(), committed.tables(), left));
  }

  /** A table that has the id of a kept one takes over its spaces. */
  private StoredSchema place(Schema schema, List<TableSpace> built) {
    Map<UUID, TableSpace> tables = new HashMap<>();
    for (Table table : schema.tables()) {
      long copies = schema.keyspace(table.keyspace()).replication().copies();
      tables.put(table.id(), place(table, copies, committed.find(table.id()), built));
    }
    return new StoredSchema(schema, tables, committed.kept());
  }

  /** Gives a table its spaces, keeping those of its {@code old} self where their contents hold. */
  private TableSpace place(
      Table table, long copies, @Nullable TableSpace old, List<TableSpace> built) {
    if (old != null && old.definition().equals(table)) {
      return new TableSpace(table, old.space(), old.indexes(), copies);
    }
    if (old != null && !table.comparator().keepsKeysOf(old.definition().comparator())) {
      throw invalid("The comparator of " + table + " cannot change to one that sorts differently");
    }
    List<StoredIndex> unclaimed = old == null ? new ArrayList<>() : indexesOf(old, built);
    List<StoredIndex> indexes = new ArrayList<>();
    for (Index definition : table.indexes()) {
      StoredIndex index = new StoredIndex(table, definition, ++lastSpace);
      StoredIndex same = unclaimed.stream().filter(index::hasSameEntries).findAny().orElse(null);
      unclaimed.remove(same);
      indexes.add(same == null ? index : new StoredIndex(table, definition, same.space()));
    }
    return new TableSpace(table, old == null ? ++lastSpace : old.space(), indexes, copies);
  }

  /** The tables that may have cells already, each with only the indexes that still lack them. */
  private List<TableSpace> unbuiltIn(StoredSchema next, List<TableSpace> built) {
    List<TableSpace> unbuilt = new ArrayList<>();
    for (TableSpace table : next.tables().values()) {
      TableSpace old = committed.tables().get(table.definition().id());
      if (old != null) {
        List<Integer> whole = indexesOf(old, built).stream().map(StoredIndex::space).toList();
        List<StoredIndex> added =
            table.indexes().stream().filter(index -> !whole.contains(index.space())).toList();
        if (!added.isEmpty()) {
          unbuilt.add(new TableSpace(table.definition(), table.space(), added, table.copies()));
        }
      }
    }
    return unbuilt;
  }

  /** A table's own indexes, and then those among {@code builds} that are for the same cells. */
  private static List<StoredIndex> indexesOf(TableSpace table, List<TableSpace> builds) {
    List<StoredIndex> indexes = new ArrayList<>(table.indexes());
    for (TableSpace build : builds) {
      if (isSame(build, table)) {
        build.indexes().stream()
            .filter(index -> table.spaces().noneMatch(space -> space == index.space()))
            .forEach(indexes::add);
      }
    }
    return indexes;
  }

  /** False once the table has been truncated or dropped. */
  private boolean isLive(TableSpace table) {
    TableSpace now = committed.tables().get(table.definition().id());
    return now != null && isSame(now, table);
  }

  private static boolean isSame(TableSpace one, TableSpace other) {
    return one.space() == other.space() && one.definition().id().equals(other.definition().id());
  }

  private void endBuilds(List<TableSpace> ended) {
    if (!ended.isEmpty()) {
      synchronized (this) {
        builds.removeAll(ended);
        publish();
        Set<Integer> spaces = new HashSet<>();
        ended.forEach(table -> table.indexes().forEach(index -> spaces.add(index.space())));
        dropUnused(spaces);
      }
    }
  }

  private void adopt(StoredSchema proposed) {
    StoredSchema next = new StoredSchema(proposed.schema(), proposed.tables(), keptIn(proposed));
    StoredSchema before = committed;
    try (KeyBatch batch = new KeyBatch()) {
      SchemaRecords.save(committed, next, lastSpace, batch);
      journal.commit(batch);
    }
    committed = next;
    publish();
    journal.sync();
    dropUnused(before.spaces());
    // Import and salvage empty tables too, but they report on their own work.
    if (CallContext.current().reached().isPresent()) {
      for (TableSpace old : displaced(before, next)) {
        LOG.info(
            "{} was {} by {}",
            old.definition(),
            isDropped(old, next) ? "dropped" : "truncated",
            CallContext.current().caller());
      }
    }
  }

  /** The tables that a change truncates or drops. */
  private static List<TableSpace> displaced(StoredSchema before, StoredSchema next) {
    return before.tables().values().stream()
        .filter(old -> isDropped(old, next) || next.stored(old.definition()).space() != old.space())
        .toList();
  }

  private static boolean isDropped(TableSpace old, StoredSchema next) {
    return !next.tables().containsKey(old.definition().id());
  }

  /** The kept tables, with those that {@code next} displaces and less those that it brings back. */
  private Map<UUID, KeptTable> keptIn(StoredSchema next) {
    Map<UUID, KeptTable> kept = new HashMap<>(next.kept());
    kept.keySet().removeAll(next.tables().keySet());
    long now = clock.epochSecond();
    if (!keepFor.isZero()) {
      for (TableSpace old : displaced(committed, next)) {
        Keyspace home = schema().keyspace(old.definition().keyspace());
        KeptTable table =
            KeptTable.of(old, home, isDropped(old, next), now, now + keepFor.toSeconds());
        kept.put(table.definition().id(), table);
      }
    }
    return kept;
  }

  /** Shows writers what is committed and what is being built. */
  private void publish() {
    StoredSchema next = committed;
    for (TableSpace build : builds) {
      if (isLive(build)) {
        TableSpace table = committed.stored(build.definition());
        List<StoredIndex> all = indexesOf(table, builds);
        next = next.with(new TableSpace(table.definition(), table.space(), all, table.copies()));
      }
    }
    maintainedBySpace = next.all().collect(toMap(TableSpace::space, table -> table));
    maintained = next;
  }

  private void dropUnused(Set<Integer> candidates) {
    candidates.removeAll(committed.spaces());
    candidates.forEach(journal.reclaimer()::drop);
  }
}
