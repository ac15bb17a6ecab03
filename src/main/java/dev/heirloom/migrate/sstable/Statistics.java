package dev.heirloom.migrate.sstable;

import static dev.heirloom.migrate.sstable.UnreadableFileException.damaged;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a Statistics.db says of its data.
 *
 * @param partitioner the name of its class, which formats before HC leave out
 * @param newestTimestamp the greatest that a writer gave
 * @param ancestors the generations of the files that were compacted into this one, before 3.0
 * @param header how to read the rows, from 3.0 on
 */
public record Statistics(
    @Nullable String partitioner,
    long newestTimestamp,
    Set<Integer> ancestors,
    @Nullable RowHeader header) {
  private static final int VALIDATION_PART = 0;
  private static final int COMPACTION_PART = 1;
  private static final int STATS_PART = 2;
  private static final int HEADER_PART = 3;
  private static final int COMMIT_LOG_POSITION_SIZE = 12;

  static Statistics read(Path file, Format format) throws IOException {
    try (Input in = Input.of(file)) {
      return format.isAtLeast(Format.KA) ? readParts(in, format) : readFields(in, format);
    }
  }

  private static Statistics readFields(Input in, Format format) throws IOException {
    long newest = readNewestTimestamp(in, format);
    // The latest deletion's second and the filter's error rate, then the compression ratio.
    in.skip(format.isAtLeast(Format.JA) ? Integer.BYTES + Double.BYTES : 0);
    in.skip(format.isAtLeast(Format.HB) ? Double.BYTES : 0);
    String partitioner = format.isAtLeast(Format.HC) ? in.shortBytes().toUtf8() : null;
    return new Statistics(
        partitioner, newest, format.isAtLeast(Format.HE) ? readAncestors(in) : Set.of(), null);
  }

  /** From 2.1 the file starts with a list of its parts, which then follow in order. */
  private static Statistics readParts(Input in, Format format) throws IOException {
    Map<Integer, Integer> offsets = new HashMap<>();
    for (int parts = in.count(in.int32(), 2 * Integer.BYTES); parts > 0; parts--) {
      offsets.put(in.int32(), in.int32());
    }
    boolean hasRows = format.isAtLeast(Format.MA);
    String partitioner = seek(in, offsets.get(VALIDATION_PART)).shortBytes().toUtf8();
    Set<Integer> ancestors =
        hasRows ? Set.of() : readAncestors(seek(in, offsets.get(COMPACTION_PART)));
    long newest = readNewestTimestamp(seek(in, offsets.get(STATS_PART)), format);
    RowHeader header = hasRows ? RowHeader.read(seek(in, offsets.get(HEADER_PART))) : null;
    return new Statistics(partitioner, newest, ancestors, header);
  }

  private static Input seek(Input in, @Nullable Integer offset) throws IOException {
    if (offset == null) {
      throw damaged("its Statistics.db lacks a part");
    }
    in.skip(offset - in.position());
    return in;
  }

  private static long readNewestTimestamp(Input in, Format format) throws IOException {
    for (int histogram = 0; histogram < 2; histogram++) {
      in.skip(2L * Long.BYTES * in.int32());
    }
    in.skip(COMMIT_LOG_POSITION_SIZE);
    // The oldest timestamp.
    in.skip(format.isAtLeast(Format.IB) ? Long.BYTES : 0);
    return in.int64();
  }

  private static Set<Integer> readAncestors(Input in) throws IOException {
    Set<Integer> generations = new HashSet<>();
    for (int count = in.count(in.int32(), Integer.BYTES); count > 0; count--) {
      generations.add(in.int32());
    }
    return generations;
  }
}
