package dev.heirloom.model;

import static dev.heirloom.model.RequestException.misconfigured;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A table's settings. A {@link Schema} checks that they make sense together.
 *
 * @param gcGraceSeconds how long a deletion goes on covering writes that arrive late
 * @param defaultTtl the seconds that a cell lives when its writer does not say, or 0 for ever
 * @param tuning the settings that were given
 * @param droppedColumns the microsecond at which CQL dropped each column
 */
public record TableOptions(
    String comment,
    int gcGraceSeconds,
    int defaultTtl,
    Map<Tuning<?>, Object> tuning,
    Map<String, Long> droppedColumns) {
  public static final TableOptions DEFAULTS = new TableOptions("", 864_000, 0, Map.of(), Map.of());

  public TableOptions {
    tuning = Map.copyOf(tuning);
    droppedColumns = Map.copyOf(droppedColumns);
  }

  /** The setting's value, or else Cassandra 2.2's default. */
  @SuppressWarnings("unchecked") // Only a setting's own parser makes its value.
  public <T> T get(Tuning<T> setting) {
    boolean leveledFilter =
        setting.equals(Tuning.BLOOM_FILTER_FP_CHANCE)
            && get(Tuning.COMPACTION_STRATEGY_CLASS).endsWith(".LeveledCompactionStrategy");
    return (T) tuning.getOrDefault(setting, leveledFilter ? (Object) 0.1 : setting.defaultValue);
  }

  /** Sets a value, which may be given in its text form, or throws {@link RequestException}. */
  public TableOptions with(Tuning<?> setting, Object value) {
    Map<Tuning<?>, Object> changed = new HashMap<>(tuning);
    changed.put(setting, setting.parse(Tuning.format(value)));
    return new TableOptions(comment, gcGraceSeconds, defaultTtl, changed, droppedColumns);
  }

  /** Replaces the three settings that Heirloom itself acts on or shows. */
  public TableOptions with(String newComment, int newGcGraceSeconds, int newDefaultTtl) {
    return new TableOptions(newComment, newGcGraceSeconds, newDefaultTtl, tuning, droppedColumns);
  }

  public TableOptions withDroppedColumn(String name, long microsecond) {
    Map<String, Long> changed = new HashMap<>(droppedColumns);
    changed.put(name, microsecond);
    return new TableOptions(comment, gcGraceSeconds, defaultTtl, tuning, changed);
  }

  void check() {
    if (defaultTtl < 0 || defaultTtl > Cell.LONGEST_TTL) {
      throw misconfigured(
          "default_time_to_live must be between 0 and %d (got %d)"
              .formatted(Cell.LONGEST_TTL, defaultTtl));
    }

    double falsePositives = get(Tuning.BLOOM_FILTER_FP_CHANCE);
    if (!(falsePositives > 0 && falsePositives <= 1)) {
      throw misconfigured("bloom_filter_fp_chance must be above 0 and at most 1");
    }
    checkCompaction();
    int minimum = get(Tuning.MIN_INDEX_INTERVAL);
    if (minimum <= 0 || minimum > get(Tuning.MAX_INDEX_INTERVAL)) {
      throw misconfigured(
          "Min index interval must be from 1 to the max index interval (got " + minimum + ").");
    }
  }

  private void checkCompaction() {
    String strategy = get(Tuning.COMPACTION_STRATEGY_CLASS).replaceAll(".*\\.", "");
    Set<String> unknown = new TreeSet<>(get(Tuning.COMPACTION_STRATEGY_OPTIONS).keySet());
    unknown.removeAll(Tuning.COMPACTION_OPTIONS);
    if (!unknown.isEmpty()) {
      throw misconfigured("Properties specified " + unknown + " are not understood by " + strategy);
    }
    int minimum = get(Tuning.MIN_COMPACTION_THRESHOLD);
    int maximum = get(Tuning.MAX_COMPACTION_THRESHOLD);
    // A maximum of 0 is the old way to turn compaction off.
    if (maximum != 0 && minimum < 2) {
      throw misconfigured("Min compaction threshold cannot be less than 2 (got " + minimum + ").");
    }
    if (maximum != 0 && minimum > maximum) {
      throw misconfigured(
          "Min compaction threshold (got %d) cannot be greater than max compaction threshold (got %d)"
              .formatted(minimum, maximum));
    }
  }
}
