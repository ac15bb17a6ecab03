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
import java.util.function.Function;

/**
 * A table setting that only Cassandra's own storage has a use for. Heirloom checks, stores and
 * echoes it. Its text form is the one that {@code system.schema_columnfamilies} shows.
 *
 * @param <T> the type of its value
 */
public final class Tuning<T> {
  public static final String COMPRESSOR = "sstable_compression";
  static final String CHUNK_LENGTH = "chunk_length_kb";
  private static final String STRATEGIES = "org.apache.cassandra.db.compaction.";
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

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

  private static final Set<String> COMPACTION_STRATEGIES =
      Set.of(
          "SizeTieredCompactionStrategy",
          "LeveledCompactionStrategy",
          "DateTieredCompactionStrategy",
          "TimeWindowCompactionStrategy",
          "UnifiedCompactionStrategy");
  private static final Set<String> COMPRESSORS =
      Set.of("LZ4Compressor", "SnappyCompressor", "DeflateCompressor", "ZstdCompressor");

  /** Leveled compaction has another default, which {@link TableOptions#get} knows. */
  public static final Tuning<Double> BLOOM_FILTER_FP_CHANCE =
      new Tuning<>("bloom_filter_fp_chance", Double::valueOf, "0.01");

  public static final Tuning<Caching> CACHING =
      new Tuning<>("caching", Caching::parse, "KEYS_ONLY");
  public static final Tuning<String> COMPACTION_STRATEGY_CLASS =
      new Tuning<>("compaction_strategy_class", Tuning::strategy, "SizeTieredCompactionStrategy");
  public static final Tuning<Map<String, String>> COMPACTION_STRATEGY_OPTIONS =
      new Tuning<>("compaction_strategy_options", Tuning::toMap, "{}");

  /** It is empty for no compression. */
  public static final Tuning<Map<String, String>> COMPRESSION_PARAMETERS =
      new Tuning<>(
          "compression_parameters",
          text -> compression(toMap(text)),
          "{" + COMPRESSOR + ": LZ4Compressor}");

  public static final Tuning<Double> LOCAL_READ_REPAIR_CHANCE =
      new Tuning<>("local_read_repair_chance", Double::valueOf, "0.1");
  public static final Tuning<Integer> MAX_COMPACTION_THRESHOLD =
      new Tuning<>("max_compaction_threshold", Integer::valueOf, "32");
  public static final Tuning<Integer> MAX_INDEX_INTERVAL =
      new Tuning<>("max_index_interval", Integer::valueOf, "2048");
  public static final Tuning<Integer> MEMTABLE_FLUSH_PERIOD_IN_MS =
      new Tuning<>("memtable_flush_period_in_ms", Integer::valueOf, "0");
  public static final Tuning<Integer> MIN_COMPACTION_THRESHOLD =
      new Tuning<>("min_compaction_threshold", Integer::valueOf, "4");
  public static final Tuning<Integer> MIN_INDEX_INTERVAL =
      new Tuning<>("min_index_interval", Integer::valueOf, "128");
  public static final Tuning<Double> READ_REPAIR_CHANCE =
      new Tuning<>("read_repair_chance", Double::valueOf, "0.0");
  public static final Tuning<String> SPECULATIVE_RETRY =
      new Tuning<>(
          "speculative_retry",
          text -> speculativeRetry(text.toUpperCase(Locale.ROOT)),
          "99PERCENTILE");

  public static final List<Tuning<?>> ALL =
      List.of(
          BLOOM_FILTER_FP_CHANCE,
          CACHING,
          COMPACTION_STRATEGY_CLASS,
          COMPACTION_STRATEGY_OPTIONS,
          COMPRESSION_PARAMETERS,
          LOCAL_READ_REPAIR_CHANCE,
          MAX_COMPACTION_THRESHOLD,
          MAX_INDEX_INTERVAL,
          MEMTABLE_FLUSH_PERIOD_IN_MS,
          MIN_COMPACTION_THRESHOLD,
          MIN_INDEX_INTERVAL,
          READ_REPAIR_CHANCE,
          SPECULATIVE_RETRY);

  /**
   * What Cassandra should cache.
   *
   * @param keys ALL or NONE
   * @param rows ALL, NONE or the number for each partition
   */
  public record Caching(String keys, String rows) {
    private static final String KEYS = "keys";
    private static final String ROWS = "rows_per_partition";

    private static Caching parse(String text) {
      return switch (text.toUpperCase(Locale.ROOT)) {
        case "ALL" -> new Caching("ALL", "ALL");
        case "KEYS_ONLY" -> new Caching("ALL", "NONE");
        case "ROWS_ONLY" -> new Caching("NONE", "ALL");
        case "NONE" -> new Caching("NONE", "NONE");
        default -> of(toMap(text));
      };
    }

    private static Caching of(Map<String, String> map) {
      String keys = map.getOrDefault(KEYS, "NONE").toUpperCase(Locale.ROOT);
      String rows = map.getOrDefault(ROWS, "NONE").toUpperCase(Locale.ROOT);
      require(Set.of(KEYS, ROWS).containsAll(map.keySet()) && keys.matches("ALL|NONE"));
      require(rows.matches("ALL|NONE") || Integer.parseInt(rows) >= 0);
      return new Caching(keys, rows);
    }

    public Map<String, String> asMap() {
      return Map.of(KEYS, keys, ROWS, rows);
    }

    @Override
    public String toString() {
      return "{\"%s\":\"%s\", \"%s\":\"%s\"}".formatted(KEYS, keys, ROWS, rows);
    }
  }

  private final String key;
  private final Function<String, T> parser;
  final T defaultValue;

  private Tuning(String key, Function<String, T> parser, String defaultText) {
    this.key = key;
    this.parser = parser;
    this.defaultValue = parser.apply(defaultText);
  }

  /** Its column in the schema table, and its name in stored schemas. */
  public String key() {
    return key;
  }

  /** Checks what a client wrote, or throws {@link RequestException}. */
  T parse(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | JsonParseException e) {
      throw invalid("Invalid value for " + key + ": " + text);
    }
  }

  /** The text form of a value, in which a map is a JSON object. */
  public static String format(Object value) {
    return value instanceof Map<?, ?> map ? GSON.toJson(new TreeMap<>(map)) : value.toString();
  }

  private static Map<String, String> toMap(String json) {
    Map<String, String> map = GSON.fromJson(json, new TypeToken<Map<String, String>>() {});
    require(map != null && !map.containsValue(null));
    return Map.copyOf(map);
  }

  private static String strategy(String name) {
    return className(
        name, STRATEGIES, COMPACTION_STRATEGIES, "Unable to find compaction strategy class '%s'");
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
    Map<String, String> completed = new HashMap<>(options);
    completed.put(
        COMPRESSOR,
        className(
            compressor,
            "org.apache.cassandra.io.compress.",
            COMPRESSORS,
            "Could not create Compression for type %s"));
    return Map.copyOf(completed);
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
