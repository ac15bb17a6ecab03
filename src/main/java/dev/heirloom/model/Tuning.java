package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.reflect.TypeToken;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The table settings that only Cassandra's own storage has a use for. Heirloom checks, stores and
 * echoes them. Each value is text, as {@code system.schema_columnfamilies} shows it, so a map is a
 * JSON object. See {@link TableOptions#get} and {@link TableOptions#with(Tuning, String)}.
 */
public enum Tuning {
  /** Leveled compaction has another default, which {@link TableOptions#get} knows. */
  BLOOM_FILTER_FP_CHANCE("0.01"),
  /** A map of {@code keys} and {@code rows_per_partition}. Old names such as KEYS_ONLY set both. */
  CACHING("{\"keys\":\"ALL\", \"rows_per_partition\":\"NONE\"}"),
  COMPACTION_STRATEGY_CLASS("org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy"),
  /** A map, without the strategy's class. */
  COMPACTION_STRATEGY_OPTIONS("{}"),
  /** A map, which is empty for no compression. */
  COMPRESSION_PARAMETERS(
      "{\"sstable_compression\":\"org.apache.cassandra.io.compress.LZ4Compressor\"}"),
  /** A map from each column that CQL has dropped to the microsecond at which it did. */
  DROPPED_COLUMNS("{}"),
  LOCAL_READ_REPAIR_CHANCE("0.1"),
  MAX_COMPACTION_THRESHOLD("32"),
  MAX_INDEX_INTERVAL("2048"),
  MEMTABLE_FLUSH_PERIOD_IN_MS("0"),
  MIN_COMPACTION_THRESHOLD("4"),
  MIN_INDEX_INTERVAL("128"),
  READ_REPAIR_CHANCE("0.0"),
  SPECULATIVE_RETRY("99.0PERCENTILE");

  public static final String CACHED_KEYS = "keys";
  public static final String CACHED_ROWS = "rows_per_partition";
  public static final String COMPRESSOR = "sstable_compression";

  /** What one or another compaction strategy takes, in Cassandra 2.2 to 5.0. */
  static final List<String> COMPACTION_OPTIONS =
      List.of(
          """
          base_shard_count base_time_seconds bucket_high bucket_low compaction_window_size
          compaction_window_unit enabled expired_sstable_check_frequency_seconds fanout_size
          flush_size_override log_all max_sstable_age_days max_sstables_to_compact max_threshold
          max_window_size_seconds min_sstable_size min_threshold only_purge_repaired_tombstones
          overlap_inclusion_method provide_overlapping_tombstones scaling_parameters
          single_sstable_uplevel sstable_growth sstable_size_in_mb target_sstable_size
          timestamp_resolution tombstone_compaction_interval tombstone_threshold
          unchecked_tombstone_compaction unsafe_aggressive_sstable_expiration cold_reads_to_omit
          """
              .split("\\s"));

  private static final String CHUNK_LENGTH = "chunk_length_kb";
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();
  private static final Set<String> COMPACTION_STRATEGIES =
      Set.of(
          "SizeTieredCompactionStrategy",
          "LeveledCompactionStrategy",
          "DateTieredCompactionStrategy",
          "TimeWindowCompactionStrategy",
          "UnifiedCompactionStrategy");
  private static final Set<String> COMPRESSORS =
      Set.of("LZ4Compressor", "SnappyCompressor", "DeflateCompressor", "ZstdCompressor");

  private final String defaultValue;

  Tuning(String defaultValue) {
    this.defaultValue = defaultValue;
  }

  /** Its key in {@link TableOptions#tuning}, and its column in the schema table. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  String defaultValue() {
    return defaultValue;
  }

  /** The one spelling of what a client wrote, or a {@link RequestException}. */
  String canonical(String value) {
    try {
      return switch (this) {
        case BLOOM_FILTER_FP_CHANCE, LOCAL_READ_REPAIR_CHANCE, READ_REPAIR_CHANCE ->
            Double.toString(Double.parseDouble(value));
        case MAX_COMPACTION_THRESHOLD,
            MAX_INDEX_INTERVAL,
            MEMTABLE_FLUSH_PERIOD_IN_MS,
            MIN_COMPACTION_THRESHOLD,
            MIN_INDEX_INTERVAL ->
            Integer.toString(Integer.parseInt(value));
        case CACHING -> caching(value);
        case COMPACTION_STRATEGY_CLASS ->
            className(
                value,
                "org.apache.cassandra.db.compaction.",
                COMPACTION_STRATEGIES,
                "Unable to find compaction strategy class '%s'");
        case COMPACTION_STRATEGY_OPTIONS, DROPPED_COLUMNS -> toJson(toMap(value));
        case COMPRESSION_PARAMETERS -> toJson(compression(toMap(value)));
        case SPECULATIVE_RETRY -> speculativeRetry(value.toUpperCase(Locale.ROOT));
      };
    } catch (IllegalArgumentException | JsonParseException e) {
      throw invalid("Invalid value for " + key() + ": " + value);
    }
  }

  static String toJson(Map<String, String> map) {
    return GSON.toJson(new TreeMap<>(map));
  }

  static Map<String, String> toMap(String json) {
    Map<String, String> map = GSON.fromJson(json, new TypeToken<Map<String, String>>() {});
    require(map != null && !map.containsValue(null));
    return new HashMap<>(map);
  }

  private static String caching(String value) {
    return switch (value.toUpperCase(Locale.ROOT)) {
      case "ALL" -> caching("ALL", "ALL");
      case "KEYS_ONLY" -> caching("ALL", "NONE");
      case "ROWS_ONLY" -> caching("NONE", "ALL");
      case "NONE" -> caching("NONE", "NONE");
      default -> {
        Map<String, String> map = toMap(value);
        require(Set.of(CACHED_KEYS, CACHED_ROWS).containsAll(map.keySet()));
        yield caching(
            map.getOrDefault(CACHED_KEYS, "NONE").toUpperCase(Locale.ROOT),
            map.getOrDefault(CACHED_ROWS, "NONE").toUpperCase(Locale.ROOT));
      }
    };
  }

  private static String caching(String keys, String rows) {
    require(keys.matches("ALL|NONE") && (rows.matches("ALL|NONE") || Integer.parseInt(rows) >= 0));
    return "{\"%s\":\"%s\", \"%s\":\"%s\"}".formatted(CACHED_KEYS, keys, CACHED_ROWS, rows);
  }

  private static Map<String, String> compression(Map<String, String> options) {
    for (String option : options.keySet()) {
      if (!Set.of(COMPRESSOR, CHUNK_LENGTH, "crc_check_chance").contains(option)) {
        throw invalid("Unknown compression options " + option);
      }
    }
    int chunkLength = Integer.parseInt(options.getOrDefault(CHUNK_LENGTH, "1"));
    if (chunkLength <= 0 || Integer.bitCount(chunkLength) != 1) {
      throw invalid(CHUNK_LENGTH + " must be a power of 2");
    }
    String compressor = options.getOrDefault(COMPRESSOR, "");
    if (compressor.isEmpty()) {
      return Map.of();
    }
    options.put(
        COMPRESSOR,
        className(
            compressor,
            "org.apache.cassandra.io.compress.",
            COMPRESSORS,
            "Could not create Compression for type %s"));
    return options;
  }

  private static String speculativeRetry(String value) {
    if (value.endsWith("PERCENTILE")) {
      double percentile = Double.parseDouble(value.replace("PERCENTILE", ""));
      require(percentile >= 0 && percentile <= 100);
      return percentile + "PERCENTILE";
    }
    if (value.endsWith("MS")) {
      return Double.parseDouble(value.replace("MS", "")) + "ms";
    }
    require(value.matches("NONE|ALWAYS"));
    return value;
  }

  /** Completes the name of one of Cassandra's classes, none of which is ever loaded. */
  private static String className(String name, String prefix, Set<String> known, String refusal) {
    String simpleName = name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    if (!known.contains(simpleName)) {
      throw invalid(refusal.formatted(name.contains(".") ? name : prefix + name));
    }
    return prefix + simpleName;
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException();
    }
  }
}
