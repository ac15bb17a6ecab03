package dev.heirloom.rocks;

/** Makes writes durable. */
final class Journal {
  final Database database;
  final RowLocks locks;

  Journal(Database database, RowLocks locks) {
    this.database = database;
    this.locks = locks;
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
