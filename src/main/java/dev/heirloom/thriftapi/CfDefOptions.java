package dev.heirloom.thriftapi;

import static java.util.Objects.requireNonNullElse;

import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.CfDef._Fields;
import java.util.Map;

/** Converts between the settings in a family's Thrift definition and {@link TableOptions}. */
final class CfDefOptions {
  private static final String NONE = "NONE";

  /** The fields that hold a setting as it is. */
  private static final Map<_Fields, Tuning<?>> PLAIN =
      Map.ofEntries(
          Map.entry(_Fields.BLOOM_FILTER_FP_CHANCE, Tuning.BLOOM_FILTER_FP_CHANCE),
          Map.entry(_Fields.COMPACTION_STRATEGY, Tuning.COMPACTION_STRATEGY_CLASS),
          Map.entry(_Fields.COMPACTION_STRATEGY_OPTIONS, Tuning.COMPACTION_STRATEGY_OPTIONS),
          Map.entry(_Fields.COMPRESSION_OPTIONS, Tuning.COMPRESSION_PARAMETERS),
          Map.entry(_Fields.DCLOCAL_READ_REPAIR_CHANCE, Tuning.LOCAL_READ_REPAIR_CHANCE),
          Map.entry(_Fields.MAX_COMPACTION_THRESHOLD, Tuning.MAX_COMPACTION_THRESHOLD),
          Map.entry(_Fields.MEMTABLE_FLUSH_PERIOD_IN_MS, Tuning.MEMTABLE_FLUSH_PERIOD_IN_MS),
          Map.entry(_Fields.MIN_COMPACTION_THRESHOLD, Tuning.MIN_COMPACTION_THRESHOLD),
          Map.entry(_Fields.READ_REPAIR_CHANCE, Tuning.READ_REPAIR_CHANCE),
          Map.entry(_Fields.SPECULATIVE_RETRY, Tuning.SPECULATIVE_RETRY));

  private CfDefOptions() {}

  /** A field that is unset has its default, also in an update. Retired fields are ignored. */
  static TableOptions read(CfDef definition) {
    TableOptions usual = TableOptions.DEFAULTS;
    int grace =
        definition.isSetGc_grace_seconds() ? definition.gc_grace_seconds : usual.gcGraceSeconds();
    String comment = requireNonNullElse(definition.comment, "");
    TableOptions options = usual.with(comment, grace, definition.default_time_to_live);
    for (var plain : PLAIN.entrySet()) {
      if (definition.isSet(plain.getKey())) {
        options = options.with(plain.getValue(), definition.getFieldValue(plain.getKey()));
      }
    }
    return withIndexIntervals(withCaching(options, definition), definition);
  }

  static CfDef describe(TableOptions options, CfDef definition) {
    boolean cachesKeys = !NONE.equals(options.get(Tuning.CACHING).keys());
    String rows = options.get(Tuning.CACHING).rows();
    if (NONE.equals(rows)) {
      definition.setCaching(cachesKeys ? "KEYS_ONLY" : NONE).setCells_per_row_to_cache("0");
    } else {
      definition.setCaching(cachesKeys ? "ALL" : "ROWS_ONLY").setCells_per_row_to_cache(rows);
    }
    PLAIN.forEach((field, setting) -> definition.setFieldValue(field, options.get(setting)));
    return definition
        .setComment(options.comment())
        .setGc_grace_seconds(options.gcGraceSeconds())
        .setDefault_time_to_live(options.defaultTtl())
        .setMax_index_interval(options.get(Tuning.MAX_INDEX_INTERVAL))
        .setMin_index_interval(options.get(Tuning.MIN_INDEX_INTERVAL));
  }

  /** The number of cells to cache counts only if rows are cached at all. */
  private static TableOptions withCaching(TableOptions options, CfDef definition) {
    TableOptions named = options.with(Tuning.CACHING, definition.caching);
    Tuning.Caching caching = named.get(Tuning.CACHING);
    String rows = definition.cells_per_row_to_cache;
    return NONE.equals(caching.rows())
        ? named
        : named.with(Tuning.CACHING, new Tuning.Caching(caching.keys(), rows).asMap());
  }

  /**
   * Old clients send index_interval, which means the minimum. If they give no maximum, the default
   * is raised to the minimum, so that the two never conflict.
   */
  private static TableOptions withIndexIntervals(TableOptions options, CfDef definition) {
    int minimum = options.get(Tuning.MIN_INDEX_INTERVAL);
    if (definition.isSetMin_index_interval()) {
      minimum = definition.min_index_interval;
    } else if (definition.isSetIndex_interval()) {
      minimum = definition.index_interval;
    }
    int maximum =
        definition.isSetMax_index_interval()
            ? definition.max_index_interval
            : Math.max(minimum, options.get(Tuning.MAX_INDEX_INTERVAL));
    return options
        .with(Tuning.MIN_INDEX_INTERVAL, minimum)
        .with(Tuning.MAX_INDEX_INTERVAL, maximum);
  }
}
