package dev.heirloom.rocks;

import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.Bytes;

/**
 * Where one row lies, whether or not it exists. One that exists has a run at {@link NameKey#END}.
 */
final class StoredRow {
  private final TableSpace table;
  private final Bytes runsPrefix;

  private StoredRow(TableSpace table, Bytes runsPrefix) {
    this.table = table;
    this.runsPrefix = runsPrefix;
  }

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

  TableSpace table() {
    return table;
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

  Bytes runsPrefix() {
    return runsPrefix;
  }

  Bytes runKey(NameKey last) {
    return Keys.join(runsPrefix, last.bytes());
  }

  /** The reverse of {@link #runKey}. */
  NameKey reachOf(Bytes runKey) {
    return NameKey.inKey(runKey, runsPrefix.length());
  }

  Bytes tombstonesPrefix() {
    return Keys.join(Section.TOMBSTONES.in(table.space()), encoded());
  }

  Bytes tombstoneKey(NameKey from) {
    return Keys.join(tombstonesPrefix(), from.bytes());
  }
}
