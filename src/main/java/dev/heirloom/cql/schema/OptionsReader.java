package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.model.RequestException.misconfigured;

import dev.heirloom.cql.parse.SchemaChange.Properties;
import dev.heirloom.model.CqlOptions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Reads a table's WITH clause, in the spellings of Cassandra 2.2 and of 3.11. */
final class OptionsReader {
  private static final Map<String, Tuning<?>> CONSTANTS =
      Map.of(
          "bloom_filter_fp_chance", Tuning.BLOOM_FILTER_FP_CHANCE,
          "caching", Tuning.CACHING,
          "dclocal_read_repair_chance", Tuning.LOCAL_READ_REPAIR_CHANCE,
          "index_interval", Tuning.MIN_INDEX_INTERVAL,
          "max_index_interval", Tuning.MAX_INDEX_INTERVAL,
          "memtable_flush_period_in_ms", Tuning.MEMTABLE_FLUSH_PERIOD_IN_MS,
          "min_index_interval", Tuning.MIN_INDEX_INTERVAL,
          "read_repair_chance", Tuning.READ_REPAIR_CHANCE,
          "speculative_retry", Tuning.SPECULATIVE_RETRY);

  static final String ID = "id";

  /** Schema dumps and snapshots of Cassandra have these. Heirloom has no use for them. */
  private static final Set<String> IGNORED =
      Set.of("cdc", "crc_check_chance", ID, "populate_io_cache_on_flush", "replicate_on_write");

  private OptionsReader() {}

  static Table apply(Properties properties, Table table) {
    TableOptions options = configuring(() -> read(properties, table.options()));
    if (table.isCounter() && options.defaultTtl() > 0) {
      throw invalid("Cannot set default_time_to_live on a table with counters");
    }
    return table.withOptions(options);
  }

  /**
   * Runs code that checks options, so that a driver sees its refusals as faults of configuration.
   */
  static <T> T configuring(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (RequestException e) {
      throw e.kind() == RequestException.Kind.INVALID
          ? misconfigured(String.valueOf(e.getMessage()))
          : e;
    }
  }

  private static TableOptions read(Properties properties, TableOptions old) {
    TableOptions options = old;
    for (Map.Entry<String, String> constant : properties.constants().entrySet()) {
      options = withConstant(options, constant.getKey(), constant.getValue());
    }
    for (Map.Entry<String, Map<String, String>> map : properties.maps().entrySet()) {
      options = withMap(options, map.getKey(), map.getValue());
    }
    return options;
  }

  static void refuseOthers(Set<String> given, String known) {
    for (String name : given) {
      if (!name.equals(known)) {
        throw unknown(name);
      }
    }
  }

  private static TableOptions withConstant(TableOptions old, String name, String value) {
    Tuning<?> tuning = CONSTANTS.get(name);
    if (tuning != null) {
      return old.with(tuning, value);
    }
    return switch (name) {
      case "comment" -> old.with(value, old.gcGraceSeconds(), old.defaultTtl());
      case "gc_grace_seconds" -> old.with(old.comment(), integer(name, value), old.defaultTtl());
      case "default_time_to_live" ->
          old.with(old.comment(), old.gcGraceSeconds(), integer(name, value));
      default -> {
        if (!IGNORED.contains(name)) {
          throw unknown(name);
        }
        yield old;
      }
    };
  }

  private static TableOptions withMap(TableOptions old, String name, Map<String, String> map) {
    return switch (name) {
      case "caching" -> old.with(Tuning.CACHING, map);
      case "compaction" -> CqlOptions.withCompaction(old, map);
      case "compression" -> CqlOptions.withCompression(old, map);
      case "extensions" -> old;
      default -> throw unknown(name);
    };
  }

  private static int integer(String name, String value) {
    try {
      return Integer.parseInt(value);
    } catch (NumberFormatException e) {
      throw invalid("Invalid integer value " + value + " for '" + name + "'");
    }
  }

  private static RequestException unknown(String name) {
    return RequestException.malformed(
        "Unknown property '" + name + "', or one whose value has the wrong form");
  }
}
