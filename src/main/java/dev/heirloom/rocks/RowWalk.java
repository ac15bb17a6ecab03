package dev.heirloom.rocks;

import dev.heirloom.model.KeyRange;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.store.Cursor;
import org.jspecify.annotations.Nullable;

/** The rows of a range, in ring order. Others may move the scanner between two steps. */
final class RowWalk implements Cursor<StoredRow> {
  private final KeyScanner scanner;
  private final TableSpace table;
  private final Span span;
  private @Nullable StoredRow previous;

  RowWalk(KeyScanner scanner, TableSpace table, KeyRange range) {
    this.scanner = scanner;
    this.table = table;
    this.span = Span.ofRows(Section.RUNS.in(table.space()), range);
  }

  @Override
  public @Nullable StoredRow next() {
    if (previous == null) {
      scanner.seek(span.from());
    } else if (scanner.isUnder(previous.runsPrefix())
        && previous.reachOf(scanner.key()).equals(NameKey.END)) {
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
