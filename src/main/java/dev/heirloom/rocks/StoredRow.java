package dev.heirloom.rocks;

import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Where one row lies, whether or not it exists. One that exists has a run at {@link NameKey#END}.
 */
record StoredRow(TableSpace table, Bytes runsPrefix) {

  /** The row whose token and key start at {@code offset} of a key. */
  static StoredRow inKey(TableSpace table, Bytes key, int offset) {
    return new StoredRow(table, Keys.join(Section.RUNS.in(table.space()), Keys.rowAt(key, offset)));
  }

  static StoredRow ofRun(TableSpace table, Bytes runKey) {
    return new StoredRow(table, Keys.prefixOfRun(runKey));
  }

  static StoredRow of(TableSpace table, Bytes key, Partitioner partitioner) {
    return new StoredRow(
        table, Keys.row(Section.RUNS.in(table.space()), Position.of(key, partitioner)));
  }

  Table definition() {
    return table.definition();
  }

  /** Its token and key, as {@link Keys#row} writes them. */
  Bytes encoded() {
    return runsPrefix.slice(Keys.SECTION_LENGTH, runsPrefix.length());
  }

  Bytes key() {
    return Keys.keyOfRow(encoded());
  }

  NameKey placeOf(Bytes name) {
    return NameKey.of(name, definition().comparator());
  }

  /** What the row's keys in a section start with. It is as long in every section. */
  Bytes prefix(Section section) {
    return section == Section.RUNS ? runsPrefix : Keys.join(section.in(table.space()), encoded());
  }

  Bytes key(Section section, NameKey place) {
    return Keys.join(prefix(section), place.bytes());
  }

  Bytes runKey(NameKey reach) {
    return Keys.join(runsPrefix, reach.bytes());
  }

  /** The reverse of {@link #key(Section, NameKey)}. */
  NameKey placeIn(Bytes key) {
    return NameKey.inKey(key, runsPrefix.length());
  }

  /** How many of some sorted entries lie before {@code place}, given that {@code known} do. */
  int countBefore(NameKey place, List<Entry> sorted, int known) {
    // A place is costly to work out, and the answer is mostly near, so the search widens in steps.
    IntPredicate isBefore = i -> placeOf(sorted.get(i).name()).isBefore(place);
    int low = known;
    int step = 1;
    for (; low + step <= sorted.size() && isBefore.test(low + step - 1); step *= 2) {
      low += step;
    }
    return Run.countWhile(low, Math.min(low + step - 1, sorted.size()), isBefore);
  }

  @Override
  public String toString() {
    return definition() + ", row " + key();
  }
}
