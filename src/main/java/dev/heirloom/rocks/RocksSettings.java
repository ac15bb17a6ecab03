package dev.heirloom.rocks;

import dev.heirloom.model.Partitioner;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * How to run an embedded store.
 *
 * @param partitioner fixed when the directory is created
 * @param cacheBytes memory outside the heap for data read from files
 * @param keepFor how long the data of a truncated or dropped table is kept
 */
public record RocksSettings(Partitioner partitioner, Sync sync, long cacheBytes, Duration keepFor) {
  /**
   * These keep nothing, as tests want. {@code heirloom serve} has a default of its own for that.
   */
  public static final RocksSettings DEFAULTS =
      new RocksSettings(Partitioner.MURMUR3, Sync.ALWAYS, 192L << 20, Duration.ZERO);

  /** When writes reach the disk. Either way they survive a killed process. */
  public enum Sync {
    /** Before they are acknowledged. */
    ALWAYS,
    /** Every ten seconds, so a power cut may lose that much. */
    PERIODIC
  }

  public RocksSettings withPartitioner(Partitioner newPartitioner) {
    return new RocksSettings(newPartitioner, sync, cacheBytes, keepFor);
  }

  public RocksSettings withSync(Sync newSync) {
    return new RocksSettings(partitioner, newSync, cacheBytes, keepFor);
  }

  public RocksSettings withKeepFor(Duration newKeepFor) {
    return new RocksSettings(partitioner, sync, cacheBytes, newKeepFor);
  }

  /** These settings with the partitioner of the store in {@code directory}, if there is one. */
  public RocksSettings withPartitionerOf(Path directory) throws IOException {
    DataDirectory existing = new DataDirectory(directory);
    return existing.exists() ? withPartitioner(existing.label().partitioner()) : this;
  }
}
