package dev.heirloom.rocks;

import dev.heirloom.model.RequestException;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.RocksMaintenance.Report;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Reads all that the database holds, and reports whatever breaks the rules that readers count on.
 */
final class Checker {
  private static final int MOST_PROBLEMS = 100;

  private final Database database;
  private final List<String> problems = new ArrayList<>();
  private boolean hasSummaries;
  private long rows;
  private long cells;
  private long indexEntries;

  Checker(Database database) {
    this.database = database;
  }

  Report check() {
    Collection<TableSpace> tables = List.of();
    try (KeyScanner values = database.scan()) {
      database.verifyChecksums();
      hasSummaries = Fold.positionIn(database).isPresent();
      tables = SchemaRecords.load(database).tables().values();
      tables.forEach(table -> checkTable(table, values));
    } catch (RequestException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
    return new Report(tables.size(), rows, cells, indexEntries, problems);
  }

  private void checkTable(TableSpace table, KeyScanner values) {
    long entriesBefore = indexEntries;
    for (Section section : List.of(Section.RUNS, Section.GRAVES)) {
      Bytes runs = section.in(table.space());
      try (KeyScanner scanner = database.scan()) {
        scanner.seek(runs);
        while (scanner.isUnder(runs)) {
          checkRow(StoredRow.inKey(table, scanner.key(), runs.length()), section, scanner, values);
        }
      }
    }
    long stored = table.indexes().stream().mapToLong(this::countEntries).sum();
    long stray = stored - (indexEntries - entriesBefore);
    if (stray > 0) {
      report(table.definition() + ": " + stray + " index entries match no cell");
    }
  }

  /** Checks a row's cells or its graves, and leaves the scanner at the next row. */
  private void checkRow(StoredRow row, Section section, KeyScanner scanner, KeyScanner values) {
    NameKey previous = NameKey.START;
    long newest = Long.MIN_VALUE;
    int runs = 0;
    for (; scanner.isUnder(row.prefix(section)); scanner.next()) {
      NameKey reach = row.placeIn(scanner.key());
      try {
        Run run = Run.decode(scanner.value(), row.definition());
        checkOrder(row, run, previous, reach);
        newest = Math.max(newest, RowEditor.newestOf(run));
        if (section == Section.RUNS) {
          run.forEach(entry -> checkCell(row, entry, values));
        }
      } catch (IndexOutOfBoundsException | InvalidValueException e) {
        report(row, "a run of cells cannot be read");
      }
      previous = reach;
      runs++;
    }
    if (section == Section.RUNS) {
      rows++;
      if (!previous.equals(NameKey.END)) {
        report(row, "its last run is missing");
      }
    }
    if (hasSummaries && (runs > 1 || section == Section.GRAVES)) {
      RowSummary summary = RowSummary.read(database, row);
      if (newest
          > (section == Section.RUNS
              ? summary.newestCell().orElse(Long.MIN_VALUE)
              : summary.newestDeletion())) {
        report(row, "it holds a newer timestamp than its summary says");
      }
    }
  }

  private void checkOrder(StoredRow row, Run run, NameKey after, NameKey reach) {
    NameKey previous = after;
    for (Entry entry : run) {
      NameKey place = row.placeOf(entry.name());
      if (!previous.isBefore(place) || reach.isBefore(place)) {
        report(row, "cell " + entry.name() + " is out of order");
      }
      previous = place;
    }
  }

  private void checkCell(StoredRow row, Entry entry, KeyScanner values) {
    cells++;
    row.definition().comparator().validate(entry.name());
    if (entry.isApart()
        && LargeValues.read(row, entry, values).length() != LargeValues.lengthOf(entry)) {
      report(row, "the value of cell " + entry.name() + " has the wrong length");
    }
    StoredIndex.forEachKey(
        row.table().indexes(),
        row,
        entry,
        () -> values,
        key -> {
          if (entry.name().equals(database.get(key))) {
            indexEntries++;
          } else {
            report(row, "cell " + entry.name() + " is missing from its index");
          }
        });
  }

  private long countEntries(StoredIndex index) {
    Bytes entries = Section.INDEX.in(index.space());
    long count = 0;
    try (KeyScanner scanner = database.scan()) {
      for (scanner.seek(entries); scanner.isUnder(entries); scanner.next()) {
        count++;
      }
    }
    return count;
  }

  private void report(StoredRow row, String problem) {
    report(row + ": " + problem);
  }

  private void report(String problem) {
    if (problems.size() < MOST_PROBLEMS) {
      problems.add(problem);
    }
  }
}
