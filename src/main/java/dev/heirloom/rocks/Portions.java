package dev.heirloom.rocks;

import java.time.Duration;

/**
 * How much the write path does at a time. Tests choose small portions, so that a few writes reach
 * every step.
 *
 * @param bufferBytes at this size a buffer is folded. If it grows by half again, writers wait.
 * @param batchBytes what is gathered for one write to RocksDB
 * @param runsDeletedSingly RocksDB's range deletions slow its readers, so only a deletion of more
 *     runs than this uses one
 * @param leastForDeletions what a fold gives long deletions while others wait, so that they end
 */
record Portions(
    long bufferBytes, int batchBytes, int runsDeletedSingly, Duration leastForDeletions) {
  static final Portions USUAL =
      new Portions(
          Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 16),
          256 << 10,
          32,
          Duration.ofMillis(100));
}
