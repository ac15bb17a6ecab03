package dev.heirloom.store.rocks;

import dev.heirloom.model.KeyRange;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.rocks.Keys.Section;
import dev.heirloom.store.rocks.Keys.Span;
import org.jspecify.annotations.Nullable;

/** The rows of a range, in ring order. Others may move the scanner between two steps. */
final class RowWalk implements Cursor<StoredRow> {
  private final Scanner scanner;
  private final StoredTable table;
  private final Span span;
  private @Nullable StoredRow previous;

  RowWalk(Scanner scanner, StoredTable table, KeyRange range) {
    this.scanner = scanner;
    this.table = table;
    this.span = Span.ofRows(Section.RUNS.in(table.space()), range);
  }

  @Override
  public @Nullable StoredRow next() {
    if (previous == null) {
      scanner.seek(span.from());
    } else if (scanner.isUnder(previous.runsPrefix())
        && previous.reachOf(scanner.key()).equals(Place.END)) {
      scanner.next();
    } else {
      scanner.seek(Span.under(previous.runsPrefix()).to());
    }
    if (!scanner.isValid() || scanner.key().compareTo(span.to()) >= 0) {
      return null;
    }
    previous = StoredRow.ofRun(table, scanner.key());
    return previous;
  }
}
