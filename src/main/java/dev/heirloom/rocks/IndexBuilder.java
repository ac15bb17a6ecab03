package dev.heirloom.rocks;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.KeyRange;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Fills new indexes from a table's cells, a few runs at a turn, while writes go on. */
final class IndexBuilder {
  private static final int RUNS_FOR_A_TURN = 256;

  private final Journal journal;
  private final TableSpace table;
  private final List<StoredIndex> indexes;

  /** The key from which runs are still to be indexed, or null once there are none. */
  private @Nullable Bytes next;

  /** Writers must already be keeping the indexes. */
  IndexBuilder(Journal journal, TableSpace table, List<StoredIndex> indexes) {
    this.journal = journal;
    this.table = table;
    this.indexes = indexes;
    this.next = Section.RUNS.in(table.space());
  }

  /**
   * Returns once the indexes are complete and durable, or early, leaving them incomplete, once
   * {@code stillWanted} says no.
   */
  void build(BooleanSupplier stillWanted) {
    journal.awaitCurrentWrite();
    try (ReadView view = new ReadView(journal, 0)) {
      if (view.rows(table, KeyRange.ALL).next() == null) {
        return;
      }
    }
    // Cells that were buffered before the indexes existed have no entries until they are folded.
    journal.fold();
    while (next != null && stillWanted.getAsBoolean()) {
      journal.edit(this::indexSomeRuns);
    }
    journal.flush();
  }

  private void indexSomeRuns(EditSession session) {
    Bytes runs = Section.RUNS.in(table.space());
    KeyScanner scanner = session.scanner(Section.RUNS);
    scanner.seek(requireNonNull(next));
    Bytes done = runs;
    for (int i = 0; i < RUNS_FOR_A_TURN && scanner.isUnder(runs); i++) {
      StoredRow row = StoredRow.ofRun(table, scanner.key());
      for (Entry entry : Run.decode(scanner.value(), table.definition())) {
        StoredIndex.forEachKey(
            indexes,
            row,
            entry,
            () -> session.scanner(Section.LARGE_VALUES),
            key -> session.batch().put(key, entry.name()));
      }
      session.finishStep();
      done = scanner.key();
      scanner.next();
    }
    // The following run may split before the next turn, so its present key would skip cells.
    next = scanner.isUnder(runs) ? Keys.join(done, Bytes.ofHex("00")) : null;
  }
}
