package dev.heirloom.gateway;

import static dev.heirloom.model.Tuning.BLOOM_FILTER_FP_CHANCE;
import static dev.heirloom.model.Tuning.CACHING;
import static dev.heirloom.model.Tuning.COMPACTION_STRATEGY_CLASS;
import static dev.heirloom.model.Tuning.COMPACTION_STRATEGY_OPTIONS;
import static dev.heirloom.model.Tuning.COMPRESSION_PARAMETERS;
import static dev.heirloom.model.Tuning.MAX_COMPACTION_THRESHOLD;
import static dev.heirloom.model.Tuning.MAX_INDEX_INTERVAL;
import static dev.heirloom.model.Tuning.MEMTABLE_FLUSH_PERIOD_IN_MS;
import static dev.heirloom.model.Tuning.MIN_COMPACTION_THRESHOLD;
import static dev.heirloom.model.Tuning.MIN_INDEX_INTERVAL;
import static dev.heirloom.model.Tuning.SPECULATIVE_RETRY;

import com.datastax.oss.driver.api.core.cql.Row;
import com.google.gson.Gson;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Translates between Cassandra 2.2's table settings and the options that 5.0 has for them. */
final class TableSettings {
  /** These kept their names. */
  private static final List<Tuning> NUMBERS =
      List.of(
          BLOOM_FILTER_FP_CHANCE,
          MAX_INDEX_INTERVAL,
          MEMTABLE_FLUSH_PERIOD_IN_MS,
          MIN_INDEX_INTERVAL);

  /** These became options of the compaction strategy. */
  private static final Map<Tuning, String> THRESHOLDS =
      Map.of(MIN_COMPACTION_THRESHOLD, "min_threshold", MAX_COMPACTION_THRESHOLD, "max_threshold");

  private static final Gson GSON = new Gson();
  private static final String CLASS = "class";
  private static final String OLD_CHUNK_LENGTH = "chunk_length_kb";
  private static final String CHUNK_LENGTH = "chunk_length_in_kb";
  private static final String CRC_CHECK_CHANCE = "crc_check_chance";

  private TableSettings() {}

  /** From a row of {@code system_schema.tables}. */
  static TableOptions read(Row table) {
    Map<Tuning, String> tuning = new HashMap<>();
    NUMBERS.forEach(setting -> tuning.put(setting, String.valueOf(table.getObject(setting.key()))));
    tuning.put(
        SPECULATIVE_RETRY,
        DriverValues.textAt(table, SPECULATIVE_RETRY.key())
            .replaceFirst("p$", "PERCENTILE")
            .replace("NEVER", "NONE"));
    Map<String, String> compaction = new HashMap<>(DriverValues.mapAt(table, "compaction"));
    tuning.put(COMPACTION_STRATEGY_CLASS, String.valueOf(compaction.remove(CLASS)));
    THRESHOLDS.forEach(
        (setting, key) -> tuning.put(setting, String.valueOf(compaction.remove(key))));
    tuning.put(COMPACTION_STRATEGY_OPTIONS, GSON.toJson(compaction));
    tuning.put(CACHING, GSON.toJson(DriverValues.mapAt(table, CACHING.key())));
    tuning.put(
        COMPRESSION_PARAMETERS,
        GSON.toJson(oldCompression(DriverValues.mapAt(table, "compression"))));

    TableOptions options =
        new TableOptions(
            DriverValues.textAt(table, "comment"),
            table.getInt("gc_grace_seconds"),
            table.getInt("default_time_to_live"),
            Map.of());
    for (Map.Entry<Tuning, String> setting : tuning.entrySet()) {
      options = withIfKnown(options, setting.getKey(), setting.getValue());
    }
    return options;
  }

  /** The assignments that follow WITH. Settings that did not change are left to Cassandra. */
  static List<String> changes(TableOptions old, TableOptions wanted) {
    Map<String, String> before = asCql(old);
    List<String> changes = new ArrayList<>();
    asCql(wanted)
        .forEach(
            (option, value) -> {
              if (!value.equals(before.get(option))) {
                changes.add(option + " = " + value);
              }
            });
    return changes;
  }

  /** Where 2.2 has no word for a value, clients see the default; sent back, it changes nothing. */
  private static TableOptions withIfKnown(TableOptions options, Tuning setting, String value) {
    try {
      return options.with(setting, value);
    } catch (RequestException e) {
      return options;
    }
  }

  private static Map<String, String> oldCompression(Map<String, String> compression) {
    String compressor = compression.get(CLASS);
    return compressor == null
        ? Map.of()
        : Map.of(
            Tuning.COMPRESSOR,
            compressor,
            OLD_CHUNK_LENGTH,
            compression.getOrDefault(CHUNK_LENGTH, "16"));
  }

  private static Map<String, String> asCql(TableOptions options) {
    Map<String, String> cql = new TreeMap<>();
    cql.put("gc_grace_seconds", Integer.toString(options.gcGraceSeconds()));
    cql.put("default_time_to_live", Integer.toString(options.defaultTtl()));
    NUMBERS.forEach(setting -> cql.put(setting.key(), options.get(setting)));
    cql.put(SPECULATIVE_RETRY.key(), CqlBuilder.literal(options.get(SPECULATIVE_RETRY)));
    cql.put(CACHING.key(), CqlBuilder.literal(options.getMap(CACHING)));
    cql.put("compaction", CqlBuilder.literal(compaction(options)));
    Map<String, String> compression = options.getMap(COMPRESSION_PARAMETERS);
    cql.put("compression", CqlBuilder.literal(compression(compression)));
    cql.put(
        CRC_CHECK_CHANCE, CqlBuilder.literal(compression.getOrDefault(CRC_CHECK_CHANCE, "1.0")));
    return cql;
  }

  private static Map<String, String> compaction(TableOptions options) {
    Map<String, String> compaction = options.getMap(COMPACTION_STRATEGY_OPTIONS);
    compaction.put(CLASS, options.get(COMPACTION_STRATEGY_CLASS));
    if (options.getInt(MAX_COMPACTION_THRESHOLD) == 0) {
      compaction.put("enabled", "false");
    } else {
      THRESHOLDS.forEach((setting, key) -> compaction.put(key, options.get(setting)));
    }
    return compaction;
  }

  private static Map<String, String> compression(Map<String, String> old) {
    String compressor = old.get(Tuning.COMPRESSOR);
    String chunkLength = old.get(OLD_CHUNK_LENGTH);
    if (compressor == null) {
      return Map.of("enabled", "false");
    }
    return chunkLength == null
        ? Map.of(CLASS, compressor)
        : Map.of(CLASS, compressor, CHUNK_LENGTH, chunkLength);
  }
}
