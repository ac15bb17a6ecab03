package dev.heirloom.rocks;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that RocksDB would read from a directory.
 *
 * @param logs RocksDB's own, which only format 1 uses
 */
record DatabaseFiles(Path path, Manifest manifest, List<RecordFile> logs) {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseFiles.class);

  /** Reads all but the contents of the tables, and changes nothing. */
  static DatabaseFiles verified(Path path, Label label) throws IOException {
    Manifest manifest = new Manifest(path);
    manifest.verify();
    if (!label.usesRocksLog()) {
      return new DatabaseFiles(path, manifest, List.of());
    }
    RocksLog log = new RocksLog(path, manifest);
    if (!log.damage().isEmpty()) {
      throw log.damage().get(0);
    }
    return new DatabaseFiles(path, manifest, log.files());
  }

  /** Removes what an interrupted write left, some of which RocksDB would refuse. */
  void cutUnfinishedEnds() throws IOException {
    List<RecordFile> files = new ArrayList<>(logs);
    files.add(manifest.file());
    for (RecordFile file : files) {
      if (file.tail() != RecordFile.Tail.NONE) {
        LOG.warn("Dropping what a crash left after byte {} of {}", file.soundBytes(), file.path());
        try (FileChannel channel = FileChannel.open(file.path(), StandardOpenOption.WRITE)) {
          channel.truncate(file.soundBytes()).force(true);
        }
      }
    }
  }
}
