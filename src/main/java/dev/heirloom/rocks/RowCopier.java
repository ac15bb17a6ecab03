package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.RequestException;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Turns what one table holds into ordinary writes to another, which may be in another store. They
 * are reconciled with what is there, and are not synced.
 */
final class RowCopier {
  private final Database source;
  private final TableSpace from;
  private final Journal target;
  private final TableSpace to;

  RowCopier(Database source, TableSpace from, Journal target, TableSpace to) {
    this.source = source;
    this.from = from;
    this.target = target;
    this.to = to;
  }

  /**
   * Copies what one key of the source's space holds, unless it is derived from others.
   *
   * @throws RequestException if a large value cannot be read, after copying the rest of its run
   */
  void copy(Bytes key, Bytes value) {
    if (key.startsWith(Section.RUNS.in(from.space()))
        || key.startsWith(Section.GRAVES.in(from.space()))) {
      copyRun(
          StoredRow.inKey(from, key, Keys.SECTION_LENGTH), Run.decode(value, from.definition()));
    } else if (key.startsWith(Section.TOMBSTONES.in(from.space()))) {
      StoredRow row = StoredRow.inKey(from, key, Keys.SECTION_LENGTH);
      if (key.length() > row.runsPrefix().length()) {
        write(row, out -> {}, List.of(Tombstone.decode(row.placeIn(key), value)));
      }
    }
  }

  /** Copies the writes that the source's database does not hold yet. */
  void copyUnfolded(Journal sourceJournal) {
    for (WriteBuffer buffer : sourceJournal.buffers()) {
      buffer.forEachRow(
          space -> space == from.space() ? from : null,
          (row, edit) ->
              write(
                  row,
                  out -> edit.entries().forEach(entry -> entry.copyTo(out)),
                  edit.tombstones().all()));
    }
  }

  private void copyRun(StoredRow row, Run run) {
    List<Entry> whole = run.stream().filter(entry -> !entry.isApart()).toList();
    if (!whole.isEmpty()) {
      write(row, out -> whole.forEach(entry -> entry.copyTo(out)), List.of());
    }
    List<RequestException> failures = new ArrayList<>();
    for (Entry entry : run) {
      if (entry.isApart()) {
        readApart(row, entry, failures)
            .ifPresent(cell -> write(row, out -> Entry.encode(cell, out), List.of()));
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  private Optional<Cell> readApart(StoredRow row, Entry entry, List<RequestException> failures) {
    try (KeyScanner scanner = source.scan()) {
      return Optional.of(entry.toCell(LargeValues.read(row, entry, scanner)));
    } catch (RequestException e) {
      failures.add(e);
      return Optional.empty();
    }
  }

  private void write(StoredRow row, Consumer<ByteSink> entries, Collection<Tombstone> tombstones) {
    target.awaitRoom();
    target.append(
        LogRecord.ofRows(0).add(StoredRow.inKey(to, row.encoded(), 0), entries, tombstones));
  }
}
