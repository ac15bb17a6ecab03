package dev.heirloom.gateway;

import static dev.heirloom.model.Tuning.BLOOM_FILTER_FP_CHANCE;
import static dev.heirloom.model.Tuning.CACHING;
import static dev.heirloom.model.Tuning.COMPRESSION_PARAMETERS;
import static dev.heirloom.model.Tuning.MAX_INDEX_INTERVAL;
import static dev.heirloom.model.Tuning.MEMTABLE_FLUSH_PERIOD_IN_MS;
import static dev.heirloom.model.Tuning.MIN_INDEX_INTERVAL;
import static dev.heirloom.model.Tuning.SPECULATIVE_RETRY;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.heirloom.model.CqlOptions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.syntax.CqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Translates between Cassandra 2.2's table settings and the options that 5.0 has for them. */
final class TableSettings {
  /** These kept their names. */
  private static final List<Tuning<?>> NUMBERS =
      List.of(
          BLOOM_FILTER_FP_CHANCE,
          MAX_INDEX_INTERVAL,
          MEMTABLE_FLUSH_PERIOD_IN_MS,
          MIN_INDEX_INTERVAL);

  private static final String CRC_CHECK_CHANCE = "crc_check_chance";

  private TableSettings() {}

  /** From a row of {@code system_schema.tables}. */
  static TableOptions read(Row table) {
    TableOptions options =
        TableOptions.DEFAULTS.with(
            DriverValues.textAt(table, "comment"),
            table.getInt("gc_grace_seconds"),
            table.getInt("default_time_to_live"));
    for (Tuning<?> number : NUMBERS) {
      options =
          ifKnown(options, old -> old.with(number, String.valueOf(table.getObject(number.key()))));
    }
    String retry =
        DriverValues.textAt(table, SPECULATIVE_RETRY.key())
            .replaceFirst("p$", "PERCENTILE")
            .replace("NEVER", "NONE");
    Map<String, String> compression = new HashMap<>(DriverValues.mapAt(table, "compression"));
    compression.keySet().retainAll(List.of("class", "chunk_length_in_kb"));
    options = ifKnown(options, old -> old.with(SPECULATIVE_RETRY, retry));
    options = ifKnown(options, old -> old.with(CACHING, DriverValues.mapAt(table, CACHING.key())));
    options = ifKnown(options, old -> CqlOptions.withCompression(old, compression));
    return ifKnown(
        options,
        old -> CqlOptions.withListedCompaction(old, DriverValues.mapAt(table, "compaction")));
  }

  /** The assignments that follow WITH. Settings that did not change are left to Cassandra. */
  static List<String> changes(TableOptions old, TableOptions wanted) {
    Map<String, String> before = asCql(old);
    List<String> changes = new ArrayList<>();
    for (var option : asCql(wanted).entrySet()) {
      if (!option.getValue().equals(before.get(option.getKey()))) {
        changes.add(option.getKey() + " = " + option.getValue());
      }
    }
    return changes;
  }

  /** Where 2.2 has no word for a value, clients see the default; sent back, it changes nothing. */
  private static TableOptions ifKnown(TableOptions options, UnaryOperator<TableOptions> change) {
    try {
      return change.apply(options);
    } catch (RequestException e) {
      return options;
    }
  }

  private static Map<String, String> asCql(TableOptions options) {
    Map<String, String> cql = new TreeMap<>();
    // 2.2 takes a negative grace, which acts like none, and later releases refuse it.
    cql.put("gc_grace_seconds", Integer.toString(Math.max(0, options.gcGraceSeconds())));
    cql.put("default_time_to_live", Integer.toString(options.defaultTtl()));
    NUMBERS.forEach(setting -> cql.put(setting.key(), options.get(setting).toString()));
    cql.put(SPECULATIVE_RETRY.key(), CqlText.quote(options.get(SPECULATIVE_RETRY)));
    cql.put(CACHING.key(), CqlText.quote(options.get(CACHING).asMap()));
    cql.put("compaction", CqlText.quote(compaction(options)));
    Map<String, String> compression = options.get(COMPRESSION_PARAMETERS);
    cql.put("compression", CqlText.quote(CqlOptions.compression(options)));
    cql.put(CRC_CHECK_CHANCE, CqlText.quote(compression.getOrDefault(CRC_CHECK_CHANCE, "1.0")));
    return cql;
  }

  /** 3.11 refuses thresholds for leveled compaction, where 2.2 takes them. */
  private static Map<String, String> compaction(TableOptions options) {
    Map<String, String> compaction = new TreeMap<>(CqlOptions.compaction(options));
    if (compaction.getOrDefault("class", "").endsWith("LeveledCompactionStrategy")) {
      compaction.keySet().removeAll(List.of("min_threshold", "max_threshold"));
    }
    return compaction;
  }
}
