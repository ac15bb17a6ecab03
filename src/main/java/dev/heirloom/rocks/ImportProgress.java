package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.Bytes;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The record that an import keeps with a table. It lies in the table's space, so a truncate or a
 * drop takes it along.
 */
final class ImportProgress {
  private final Database database;
  private final Journal journal;

  /** The spaces that have a record, so that an ordinary write need not read. */
  private final Set<Integer> spaces = ConcurrentHashMap.newKeySet();

  ImportProgress(Journal journal, StoredSchema schema) {
    this.database = journal.database();
    this.journal = journal;
    schema.tables().values().stream()
        .filter(table -> read(table).isPresent())
        .forEach(table -> spaces.add(table.space()));
  }

  boolean exists(TableSpace table) {
    return !spaces.isEmpty() && spaces.contains(table.space());
  }

  Optional<Bytes> read(TableSpace table) {
    return Optional.ofNullable(database.get(key(table)));
  }

  /** The record must never outlast the writes that it speaks of, so they are synced first. */
  synchronized void save(TableSpace table, Bytes record) {
    journal.sync();
    spaces.add(table.space());
    try (KeyBatch batch = new KeyBatch()) {
      batch.put(key(table), record);
      journal.commit(batch);
    }
    journal.sync();
  }

  /** Called before each ordinary write, so that the write never outlasts the removal. */
  void remove(TableSpace table) {
    if (exists(table)) {
      removeNow(table);
    }
  }

  private synchronized void removeNow(TableSpace table) {
    if (exists(table)) {
      try (KeyBatch batch = new KeyBatch()) {
        batch.delete(key(table));
        journal.commit(batch);
      }
      spaces.remove(table.space());
    }
  }

  private static Bytes key(TableSpace table) {
    return Section.IMPORT_PROGRESS.in(table.space());
  }
}
