package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A table's settings. A {@link Schema} checks that they make sense together.
 *
 * @param gcGraceSeconds how long a deletion goes on covering writes that arrive late
 * @param defaultTtl the seconds that a cell lives when its writer does not say, or 0 for ever
 * @param tuning the settings that were given, by {@link Tuning#key}
 */
public record TableOptions(
    String comment, int gcGraceSeconds, int defaultTtl, Map<String, String> tuning) {
  public static final TableOptions DEFAULTS = new TableOptions("", 864_000, 0, Map.of());

  public TableOptions {
    tuning = Map.copyOf(tuning);
  }

  /** The setting's value, or else Cassandra 2.2's default. */
  public String get(Tuning setting) {
    boolean leveledFilter =
        setting == Tuning.BLOOM_FILTER_FP_CHANCE
            && get(Tuning.COMPACTION_STRATEGY_CLASS).endsWith(".LeveledCompactionStrategy");
    return tuning.getOrDefault(setting.key(), leveledFilter ? "0.1" : setting.defaultValue());
  }

  public int getInt(Tuning setting) {
    return Integer.parseInt(get(setting));
  }

  public double getDouble(Tuning setting) {
    return Double.parseDouble(get(setting));
  }

  public Map<String, String> getMap(Tuning setting) {
    return Tuning.toMap(get(setting));
  }

  /** Sets what a client wrote, or throws {@link RequestException}. */
  public TableOptions with(Tuning setting, String value) {
    Map<String, String> changed = new HashMap<>(tuning);
    changed.put(setting.key(), setting.canonical(value));
    return new TableOptions(comment, gcGraceSeconds, defaultTtl, changed);
  }

  public TableOptions with(Tuning setting, Map<String, String> value) {
    return with(setting, Tuning.toJson(value));
  }

  void check() {
    if (defaultTtl < 0 || defaultTtl > Cell.LONGEST_TTL) {
      throw invalid(
          "default_time_to_live must be between 0 and %d (got %d)"
              .formatted(Cell.LONGEST_TTL, defaultTtl));
    }
    if (gcGraceSeconds < 0) {
      throw invalid("gc_grace_seconds cannot be negative (got " + gcGraceSeconds + ")");
    }
    double falsePositives = getDouble(Tuning.BLOOM_FILTER_FP_CHANCE);
    if (!(falsePositives > 0 && falsePositives <= 1)) {
      throw invalid("bloom_filter_fp_chance must be above 0 and at most 1");
    }
    checkCompaction();
    int minimum = getInt(Tuning.MIN_INDEX_INTERVAL);
    if (minimum <= 0 || minimum > getInt(Tuning.MAX_INDEX_INTERVAL)) {
      throw invalid(
          "Min index interval must be from 1 to the max index interval (got " + minimum + ").");
    }
  }

  private void checkCompaction() {
    String strategy = get(Tuning.COMPACTION_STRATEGY_CLASS).replaceAll(".*\\.", "");
    Set<String> unknown = new TreeSet<>(getMap(Tuning.COMPACTION_STRATEGY_OPTIONS).keySet());
    unknown.removeAll(Tuning.COMPACTION_OPTIONS);
    if (!unknown.isEmpty()) {
      throw invalid("Properties specified " + unknown + " are not understood by " + strategy);
    }
    int minimum = getInt(Tuning.MIN_COMPACTION_THRESHOLD);
    int maximum = getInt(Tuning.MAX_COMPACTION_THRESHOLD);
    // A maximum of 0 is the old way to turn compaction off.
    if (maximum != 0 && minimum < 2) {
      throw invalid("Min compaction threshold cannot be less than 2 (got " + minimum + ").");
    }
    if (maximum != 0 && minimum > maximum) {
      throw invalid(
          "Min compaction threshold (got %d) cannot be greater than max compaction threshold (got %d)"
              .formatted(minimum, maximum));
    }
  }
}
