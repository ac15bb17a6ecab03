package dev.heirloom.migrate.nodes;

import dev.heirloom.migrate.nodes.SourceTable.SourceFile;
import dev.heirloom.migrate.sstable.Sstable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Tells up to when a table's files hold all that its nodes had taken. A flush takes everything
 * before it, so that is the newest timestamp in them that is plainly a time. The files' own dates
 * only bound it, since copying can renew them.
 */
final class FileTimes {
  /** Allows for writers' clocks, and for the time that a snapshot takes. */
  private static final long MARGIN_SECONDS = 600;

  /** The start of 2008, when Cassandra was published. */
  private static final long EARLIEST_SECOND = 1_199_145_600;

  /** For each node, the time of its snapshot, which flushed all tables at once. */
  private final long[] snapshotSeconds;

  FileTimes(List<NodeFolder> nodes, boolean isSnapshot) {
    snapshotSeconds = new long[nodes.size()];
    for (int i = 0; isSnapshot && i < nodes.size(); i++) {
      snapshotSeconds[i] =
          nodes.get(i).allFiles().mapToLong(FileTimes::newestSecond).max().orElse(0);
    }
  }

  long completeUntil(List<SourceFile> files) {
    Map<Integer, Long> byNode = new HashMap<>();
    for (SourceFile file : files) {
      long second = Math.max(snapshotSeconds[file.node()], newestSecond(file.sstable().path()));
      byNode.merge(file.node(), second, Math::max);
    }
    return byNode.values().stream().min(Long::compare).orElse(0L) - MARGIN_SECONDS;
  }

  /** It is 0 if the file does not tell. */
  private static long newestSecond(Path file) {
    try {
      long timestamp = Sstable.open(file).statistics().newestTimestamp();
      long written = Files.getLastModifiedTime(file).toInstant().getEpochSecond();
      return LongStream.of(timestamp / 1_000_000, timestamp / 1_000)
          .filter(second -> second >= EARLIEST_SECOND && second <= written + MARGIN_SECONDS)
          .findFirst()
          .orElse(0);
    } catch (IOException reportedWhenItIsRead) {
      return 0;
    }
  }
}
