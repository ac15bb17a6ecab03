package dev.heirloom.rocks;

import dev.heirloom.model.Partitioner;

/**
 * How to run an embedded store.
 *
 * @param partitioner fixed when the directory is created
 * @param cacheBytes memory outside the heap for data read from files
 */
public record RocksSettings(Partitioner partitioner, Sync sync, long cacheBytes) {
  public static final RocksSettings DEFAULTS =
      new RocksSettings(Partitioner.MURMUR3, Sync.ALWAYS, 192L << 20);

  /** When writes reach the disk. Either way they survive a killed process. */
  public enum Sync {
    /** Before they are acknowledged. */
    ALWAYS,
    /** Every ten seconds, so a power cut may lose that much. */
    PERIODIC
  }

  public RocksSettings withPartitioner(Partitioner newPartitioner) {
    return new RocksSettings(newPartitioner, sync, cacheBytes);
  }

  public RocksSettings withSync(Sync newSync) {
    return new RocksSettings(partitioner, newSync, cacheBytes);
  }
}
