package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.RequestException;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.RocksMaintenance.Report;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Reads a whole store, and reports whatever breaks the rules that readers count on. */
final class Checker {
  private static final int MOST_PROBLEMS = 100;

  private final Database database;
  private final List<String> problems = new ArrayList<>();
  private long rows;
  private long cells;
  private long indexEntries;

  Checker(Database database) {
    this.database = database;
  }

  Report check() {
    Collection<TableSpace> tables = List.of();
    try {
      database.verifyChecksums();
      tables = SchemaRecords.load(database).tables().values();
      tables.forEach(this::checkTable);
    } catch (RequestException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
    return new Report(tables.size(), rows, cells, indexEntries, problems);
  }

  private void checkTable(TableSpace table) {
    long entriesBefore = indexEntries;
    Bytes runs = Section.RUNS.in(table.space());
    try (KeyScanner scanner = database.scan()) {
      scanner.seek(runs);
      while (scanner.isUnder(runs)) {
        checkRow(StoredRow.ofRun(table, scanner.key()), scanner);
      }
    }
    long stored = table.indexes().stream().mapToLong(this::countEntries).sum();
    long stray = stored - (indexEntries - entriesBefore);
    if (stray > 0) {
      report(table.definition() + ": " + stray + " index entries match no cell");
    }
  }

  /** Leaves the scanner at the next row. */
  private void checkRow(StoredRow row, KeyScanner scanner) {
    rows++;
    NameKey previous = NameKey.START;
    for (; scanner.isUnder(row.runsPrefix()); scanner.next()) {
      NameKey last = row.reachOf(scanner.key());
      try {
        checkRun(row, Run.decode(scanner.value(), row.definition()), previous, last);
      } catch (IndexOutOfBoundsException | InvalidValueException e) {
        report(row, "a run of cells cannot be read");
      }
      previous = last;
    }
    if (!previous.equals(NameKey.END)) {
      report(row, "its last run is missing");
    }
  }

  private void checkRun(StoredRow row, List<Cell> run, NameKey after, NameKey last) {
    NameKey previous = after;
    for (Cell cell : run) {
      cells++;
      row.definition().comparator().validate(cell.name());
      NameKey place = row.placeOf(cell.name());
      if (!previous.isBefore(place) || last.isBefore(place)) {
        report(row, "cell " + cell.name() + " is out of order");
      }
      previous = place;
    }
    for (Map.Entry<Bytes, Bytes> entry :
        StoredIndex.entriesOf(row.table().indexes(), row, run).entrySet()) {
      if (entry.getValue().equals(database.get(entry.getKey()))) {
        indexEntries++;
      } else {
        report(row, "cell " + entry.getValue() + " is missing from its index");
      }
    }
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
    report(row.definition() + ", row " + row.key() + ": " + problem);
  }

  private void report(String problem) {
    if (problems.size() < MOST_PROBLEMS) {
      problems.add(problem);
    }
  }
}
