package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Work on a data directory that no server is using. */
public final class RocksMaintenance {
  /**
   * What a check found.
   *
   * @param problems the first few; none if the store is sound
   */
  public record Report(
      int tables, long rows, long cells, long indexEntries, List<String> problems) {}

  private RocksMaintenance() {}

  /** Verifies every checksum, the order of all cells, and that indexes match their rows. */
  public static Report check(Path path) throws IOException {
    try (Database database = open(new DataDirectory(path))) {
      return new Checker(database).check();
    }
  }

  /** Rewrites all files, so that they take the least space. */
  public static void compact(Path path) throws IOException {
    try (Database database = open(new DataDirectory(path))) {
      database.compact(new Span(Bytes.ofInt(0), Bytes.ofInt(-1)));
    }
  }

  /** Copies the store to {@code target}, which must be missing or empty. */
  public static void backup(Path path, Path target) throws IOException {
    DataDirectory directory = new DataDirectory(path);
    try (Database database = open(directory)) {
      directory.backUp(database, target);
    }
  }

  private static Database open(DataDirectory directory) throws IOException {
    return directory.open(RocksSettings.DEFAULTS.withPartitioner(directory.partitioner()));
  }
}
