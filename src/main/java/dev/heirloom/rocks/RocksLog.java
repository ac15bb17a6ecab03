package dev.heirloom.rocks;

import dev.heirloom.rocks.RecordFile.Tail;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * RocksDB's own write log, which format 1 uses. It does not record how much of it was synced, so
 * only a bad end can be put down to a power cut. Any other fault is damage.
 *
 * <p>Each record starts with the sequence number of its first write and the count of its writes,
 * both little-endian.
 */
final class RocksLog {
  private final Manifest manifest;
  private final List<RecordFile> files = new ArrayList<>();
  private final List<DamageException> damage = new ArrayList<>();
  private long nextSequence;
  private boolean hasGap;

  /** Reads the files as far as they carry on from the tables, and from each other. */
  RocksLog(Path database, Manifest manifest) throws IOException {
    this.manifest = manifest;
    this.nextSequence = manifest.lastSequence() + 1;
    for (Path log : Directories.contents(database)) {
      if (Directories.nameOf(log).matches("\\d+\\.log")
          && TableFiles.numberOf(log) >= manifest.firstLog()) {
        read(log);
      }
    }
    if (files.isEmpty()) {
      damage.add(new DamageException(database, "has lost its write log (*.log)"));
    } else if (nextSequence == manifest.lastSequence() + 1) {
      findLostFlush();
    }
  }

  /** Each file, with the part of it that holds an unbroken series of writes. */
  List<RecordFile> files() {
    return files;
  }

  List<DamageException> damage() {
    return damage;
  }

  private void read(Path log) throws IOException {
    RecordFile file = RecordFile.read(log, this::follow);
    if (hasGap && files.isEmpty()) {
      damage.add(manifest.lacks("the log before " + log));
    } else if (file.tail() == Tail.DAMAGED || file.tail() == Tail.HOLE) {
      damage.add(file.damage());
    }
    // A power cut may keep a newer log without the end of the one before it.
    files.add(hasGap ? new RecordFile(log, 0, Tail.UNFINISHED) : file);
  }

  private void follow(Bytes record) {
    long first = Long.reverseBytes(record.getLong(0));
    hasGap |= first > nextSequence;
    if (!hasGap) {
      nextSequence = first + Integer.reverseBytes(record.getInt(Long.BYTES));
    }
  }

  /**
   * An empty log shows no gap, so other signs must do. The first log is either the one that the
   * last flush named, or was made at a start, just before the MANIFEST. And a table that is not on
   * the list can only be what a compaction was making of those that are.
   */
  private void findLostFlush() throws IOException {
    Path first = files.get(0).path();
    long number = TableFiles.numberOf(first);
    if (number != manifest.firstLog() && number > TableFiles.numberOf(manifest.file().path())) {
      damage.add(manifest.lacks("the log before " + first));
    }
    for (Path table : manifest.unlistedTables()) {
      long last = TableFiles.lastSequence(table).orElse(-1);
      if (last >= (manifest.tables().isEmpty() ? 0 : nextSequence)) {
        damage.add(manifest.lacks("the log that " + table + " was made from"));
      }
    }
  }
}
