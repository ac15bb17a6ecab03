package dev.heirloom.model;

import java.util.Map;

/**
 * A table's settings.
 *
 * @param gcGraceSeconds how long a deletion goes on covering writes that arrive late
 * @param defaultTtl the seconds that a cell lives when its writer does not say, or 0 for ever
 * @param tuning Cassandra's other settings, which are only stored and echoed. Each goes by its
 *     column in {@code system.schema_columnfamilies}, and is absent where it has its default.
 */
public record TableOptions(
    String comment, int gcGraceSeconds, int defaultTtl, Map<String, String> tuning) {
  public static final TableOptions DEFAULTS = new TableOptions("", 864_000, 0, Map.of());

  public TableOptions {
    tuning = Map.copyOf(tuning);
  }
}
