package dev.heirloom.thriftapi;

import static java.util.Objects.requireNonNullElse;

import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.CfDef._Fields;
import java.util.HashMap;
import java.util.Map;

/** Converts between the settings in a family's Thrift definition and {@link TableOptions}. */
final class CfDefOptions {
  private static final String NONE = "NONE";

  /** The fields that hold a setting as it is. */
  private static final Map<_Fields, Tuning> PLAIN =
      Map.of(
          _Fields.BLOOM_FILTER_FP_CHANCE, Tuning.BLOOM_FILTER_FP_CHANCE,
          _Fields.COMPACTION_STRATEGY, Tuning.COMPACTION_STRATEGY_CLASS,
          _Fields.DCLOCAL_READ_REPAIR_CHANCE, Tuning.LOCAL_READ_REPAIR_CHANCE,
          _Fields.MAX_COMPACTION_THRESHOLD, Tuning.MAX_COMPACTION_THRESHOLD,
          _Fields.MEMTABLE_FLUSH_PERIOD_IN_MS, Tuning.MEMTABLE_FLUSH_PERIOD_IN_MS,
          _Fields.MIN_COMPACTION_THRESHOLD, Tuning.MIN_COMPACTION_THRESHOLD,
          _Fields.READ_REPAIR_CHANCE, Tuning.READ_REPAIR_CHANCE,
          _Fields.SPECULATIVE_RETRY, Tuning.SPECULATIVE_RETRY);

  private CfDefOptions() {}

  /** A field that is unset has its default, also in an update. Retired fields are ignored. */
  static TableOptions read(CfDef definition) {
    TableOptions options =
        new TableOptions(
            requireNonNullElse(definition.comment, ""),
            definition.isSetGc_grace_seconds()
                ? definition.gc_grace_seconds
                : TableOptions.DEFAULTS.gcGraceSeconds(),
            definition.default_time_to_live,
            Map.of());
    for (var plain : PLAIN.entrySet()) {
      if (definition.isSet(plain.getKey())) {
        options =
            options.with(plain.getValue(), definition.getFieldValue(plain.getKey()).toString());
      }
    }
    if (definition.isSetCompaction_strategy_options()) {
      options =
          options.with(Tuning.COMPACTION_STRATEGY_OPTIONS, definition.compaction_strategy_options);
    }
    if (definition.isSetCompression_options()) {
      options = options.with(Tuning.COMPRESSION_PARAMETERS, definition.compression_options);
    }
    return withIndexIntervals(withCaching(options, definition), definition);
  }

  static CfDef describe(TableOptions options, CfDef definition) {
    Map<String, String> caching = options.getMap(Tuning.CACHING);
    boolean cachesKeys = !NONE.equals(caching.get(Tuning.CACHED_KEYS));
    String rows = caching.get(Tuning.CACHED_ROWS);
    if (NONE.equals(rows)) {
      definition.setCaching(cachesKeys ? "KEYS_ONLY" : NONE).setCells_per_row_to_cache("0");
    } else {
      definition.setCaching(cachesKeys ? "ALL" : "ROWS_ONLY").setCells_per_row_to_cache(rows);
    }
    return definition
        .setComment(options.comment())
        .setGc_grace_seconds(options.gcGraceSeconds())
        .setDefault_time_to_live(options.defaultTtl())
        .setBloom_filter_fp_chance(options.getDouble(Tuning.BLOOM_FILTER_FP_CHANCE))
        .setCompaction_strategy(options.get(Tuning.COMPACTION_STRATEGY_CLASS))
        .setCompaction_strategy_options(options.getMap(Tuning.COMPACTION_STRATEGY_OPTIONS))
        .setCompression_options(options.getMap(Tuning.COMPRESSION_PARAMETERS))
        .setDclocal_read_repair_chance(options.getDouble(Tuning.LOCAL_READ_REPAIR_CHANCE))
        .setMax_compaction_threshold(options.getInt(Tuning.MAX_COMPACTION_THRESHOLD))
        .setMax_index_interval(options.getInt(Tuning.MAX_INDEX_INTERVAL))
        .setMemtable_flush_period_in_ms(options.getInt(Tuning.MEMTABLE_FLUSH_PERIOD_IN_MS))
        .setMin_compaction_threshold(options.getInt(Tuning.MIN_COMPACTION_THRESHOLD))
        .setMin_index_interval(options.getInt(Tuning.MIN_INDEX_INTERVAL))
        .setRead_repair_chance(options.getDouble(Tuning.READ_REPAIR_CHANCE))
        .setSpeculative_retry(options.get(Tuning.SPECULATIVE_RETRY));
  }

  /** The number of cells to cache counts only if rows are cached at all. */
  private static TableOptions withCaching(TableOptions options, CfDef definition) {
    TableOptions named = options.with(Tuning.CACHING, definition.caching);
    Map<String, String> caching = new HashMap<>(named.getMap(Tuning.CACHING));
    if (!NONE.equals(caching.get(Tuning.CACHED_ROWS))) {
      caching.put(Tuning.CACHED_ROWS, definition.cells_per_row_to_cache);
    }
    return named.with(Tuning.CACHING, caching);
  }

  /** The retired index_interval stands in for the minimum, which the default maximum follows up. */
  private static TableOptions withIndexIntervals(TableOptions options, CfDef definition) {
    int minimum = options.getInt(Tuning.MIN_INDEX_INTERVAL);
    if (definition.isSetMin_index_interval()) {
      minimum = definition.min_index_interval;
    } else if (definition.isSetIndex_interval()) {
      minimum = definition.index_interval;
    }
    int maximum =
        definition.isSetMax_index_interval()
            ? definition.max_index_interval
            : Math.max(minimum, options.getInt(Tuning.MAX_INDEX_INTERVAL));
    return options
        .with(Tuning.MIN_INDEX_INTERVAL, Integer.toString(minimum))
        .with(Tuning.MAX_INDEX_INTERVAL, Integer.toString(maximum));
  }
}
