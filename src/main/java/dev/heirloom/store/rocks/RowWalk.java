package dev.heirloom.store.rocks;

import dev.heirloom.model.KeyRange;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.rocks.Keys.Section;
import dev.heirloom.store.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import org.jspecify.annotations.Nullable;

/** The rows of a range, in ring order. Others may move the scanner between two steps. */
final class RowWalk implements Cursor<StoredRow> {
  private final Scanner scanner;
  private final StoredTable table;
  private final Span span;
  private @Nullable Bytes lastRunOfPrevious;

  RowWalk(Scanner scanner, StoredTable table, KeyRange range) {
    this.scanner = scanner;
    this.table = table;
    this.span = Span.ofRows(Section.RUNS.in(table.space()), range);
  }

  @Override
  public @Nullable StoredRow next() {
    if (lastRunOfPrevious == null) {
      scanner.seek(span.from());
    } else if (scanner.isValid() && scanner.key().equals(lastRunOfPrevious)) {
      scanner.next();
    } else {
      scanner.seek(Span.under(lastRunOfPrevious).to());
    }
    if (!scanner.isValid() || scanner.key().compareTo(span.to()) >= 0) {
      return null;
    }
    StoredRow row = StoredRow.ofRun(table, scanner.key());
    lastRunOfPrevious = row.runKey(Place.END);
    return row;
  }
}
