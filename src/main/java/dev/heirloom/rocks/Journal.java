package dev.heirloom.rocks;

/** Makes writes durable. */
final class Journal {
  final Database database;
  final RowLocks locks;

  Journal(Database database, RowLocks locks) {
    this.database = database;
    this.locks = locks;
  }

  /** Applies a batch, in order with the writes to rows. It is then logged, but not yet synced. */
  void commit(KeyBatch batch) {
    database.write(batch);
  }

  /** Returns once all that was logged before is on the disk. */
  void sync() {
    database.syncLog();
  }

  /** Returns once all that was written before, to rows or straight to the database, will last. */
  void flush() {
    database.syncLog();
  }

  /** Runs {@code action} while the database alone holds every write that was made before. */
  void whileFlushed(Runnable action) {
    flush();
    action.run();
  }
}
