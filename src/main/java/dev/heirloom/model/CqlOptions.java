package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.model.Tuning.COMPACTION_STRATEGY_CLASS;
import static dev.heirloom.model.Tuning.COMPACTION_STRATEGY_OPTIONS;
import static dev.heirloom.model.Tuning.COMPRESSION_PARAMETERS;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Translates a table's settings to and from the maps that CQL has for them since Cassandra 3. */
public final class CqlOptions {
  private static final String CLASS = "class";
  private static final String ENABLED = "enabled";
  private static final String CHUNK_LENGTH = "chunk_length_in_kb";
  private static final Map<String, Tuning<Integer>> THRESHOLDS =
      Map.of(
          "min_threshold",
          Tuning.MIN_COMPACTION_THRESHOLD,
          "max_threshold",
          Tuning.MAX_COMPACTION_THRESHOLD);

  /** How hard a compressor works. Cassandra 2.2 has no such options, so they are not kept. */
  private static final Set<String> COMPRESSION_LEVELS =
      Set.of("lz4_compressor_type", "lz4_high_compressor_level", "compression_level");

  private CqlOptions() {}

  public static TableOptions withCompaction(TableOptions old, Map<String, String> compaction) {
    Map<String, String> rest = new HashMap<>(compaction);
    String strategy = rest.remove(CLASS);
    if (strategy == null) {
      throw invalid("Missing sub-option 'class' for the 'compaction' option");
    }
    TableOptions options = old.with(COMPACTION_STRATEGY_CLASS, strategy);
    for (var given : rest.entrySet()) {
      Tuning<Integer> threshold = THRESHOLDS.get(given.getKey());
      options = threshold == null ? options : options.with(threshold, given.getValue());
    }
    return options.with(COMPACTION_STRATEGY_OPTIONS, rest);
  }

  /** The same for a map from {@code system_schema}, which lists the thresholds unasked. */
  public static TableOptions withListedCompaction(TableOptions old, Map<String, String> listed) {
    TableOptions options = withCompaction(old, listed);
    Map<String, String> rest = new HashMap<>(options.get(COMPACTION_STRATEGY_OPTIONS));
    rest.keySet().removeAll(THRESHOLDS.keySet());
    return options.with(COMPACTION_STRATEGY_OPTIONS, rest);
  }

  /** It takes Cassandra 2.2's spelling too. */
  public static TableOptions withCompression(TableOptions old, Map<String, String> compression) {
    Map<String, String> renamed = new HashMap<>();
    Map<String, String> oldNames =
        Map.of(CLASS, Tuning.COMPRESSOR, CHUNK_LENGTH, Tuning.CHUNK_LENGTH);
    compression.forEach((name, value) -> renamed.put(oldNames.getOrDefault(name, name), value));
    renamed.keySet().removeAll(COMPRESSION_LEVELS);
    boolean isOff = "false".equalsIgnoreCase(renamed.remove(ENABLED));
    return old.with(COMPRESSION_PARAMETERS, isOff ? Map.of() : renamed);
  }

  public static Map<String, String> compaction(TableOptions options) {
    Map<String, String> compaction = new HashMap<>(options.get(COMPACTION_STRATEGY_OPTIONS));
    compaction.put(CLASS, options.get(COMPACTION_STRATEGY_CLASS));
    if (options.get(Tuning.MAX_COMPACTION_THRESHOLD) == 0) {
      compaction.put(ENABLED, "false");
    } else {
      THRESHOLDS.forEach((key, setting) -> compaction.put(key, options.get(setting).toString()));
    }
    return compaction;
  }

  public static Map<String, String> compression(TableOptions options) {
    String compressor = options.get(COMPRESSION_PARAMETERS).get(Tuning.COMPRESSOR);
    String chunkLength = options.get(COMPRESSION_PARAMETERS).get(Tuning.CHUNK_LENGTH);
    if (compressor == null) {
      return Map.of(ENABLED, "false");
    }
    return chunkLength == null
        ? Map.of(CLASS, compressor)
        : Map.of(CLASS, compressor, CHUNK_LENGTH, chunkLength);
  }
}
