package dev.heirloom.rocks;

import static java.util.Objects.requireNonNull;

import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Brings format 1's rows to format 2 in place: it moves large values out of their runs, and gives
 * each row of several runs its newest timestamp. Every step leaves rows that format 2 can read, and
 * may be repeated, so after a kill the upgrade simply starts again.
 */
final class FormatUpgrade {
  private static final int RUNS_FOR_A_TURN = 1_024;

  /** The old copies of moved values are dropped after this much, so little extra room is needed. */
  private static final long MOVED_BETWEEN_COMPACTIONS = 128L << 20;

  private final Journal journal;
  private final TableSpace table;
  private final Bytes runs;
  private @Nullable Bytes next;
  private long movedBytes;

  // Of the row that is being read.
  private int runsOfRow;
  private long newestOfRow = Long.MIN_VALUE;

  FormatUpgrade(Journal journal, TableSpace table) {
    this.journal = journal;
    this.table = table;
    this.runs = Section.RUNS.in(table.space());
    this.next = runs;
  }

  void run() {
    Bytes compactedUpTo = runs;
    while (next != null) {
      journal.edit(this::upgradeSomeRuns);
      if (movedBytes >= MOVED_BETWEEN_COMPACTIONS || (next == null && movedBytes > 0)) {
        Bytes reached = next == null ? Span.under(runs).to() : next;
        journal.database().dropIdleIterators();
        journal.database().compact(new Span(compactedUpTo, reached));
        compactedUpTo = reached;
        movedBytes = 0;
      }
    }
  }

  private void upgradeSomeRuns(EditSession session) {
    KeyScanner scanner = session.scanner(Section.RUNS);
    scanner.seek(requireNonNull(next));
    for (int i = 0;
        i < RUNS_FOR_A_TURN && movedBytes < MOVED_BETWEEN_COMPACTIONS && scanner.isUnder(runs);
        i++) {
      upgrade(session, scanner.key(), Run.decode(scanner.value(), table.definition()));
      session.finishStep();
      scanner.next();
    }
    next = scanner.isUnder(runs) ? scanner.key() : null;
  }

  private void upgrade(EditSession session, Bytes key, Run run) {
    StoredRow row = StoredRow.ofRun(table, key);
    if (run.stream().anyMatch(LargeValues::belongsApart)) {
      session.batch().put(key, run.rewritten(new RowEditor(session, row)::copy).encoded());
      movedBytes += run.encoded().length();
    }
    runsOfRow++;
    newestOfRow = Math.max(newestOfRow, RowEditor.newestOf(run));
    if (row.placeIn(key).equals(NameKey.END)) {
      if (runsOfRow > 1) {
        RowSummary.read(journal.database(), row).withCell(newestOfRow).write(row, session.batch());
      }
      runsOfRow = 0;
      newestOfRow = Long.MIN_VALUE;
    }
  }
}
