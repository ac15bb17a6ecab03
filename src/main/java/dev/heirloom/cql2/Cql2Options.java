package dev.heirloom.cql2;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The settings after WITH. Those that make up a map are spelled {@code map:key}. */
record Cql2Options(Map<String, String> given) {
  private static final String COMPARATOR = "comparator";
  private static final String COMPACTION = "compaction_strategy_options:";
  private static final String COMPRESSION = "compression_parameters:";

  /** Each release of those years dropped some of these, and went on accepting them. */
  private static final Set<String> RETIRED =
      Set.of(
          "key_cache_save_period_in_seconds",
          "key_cache_size",
          "memtable_flush_after_mins",
          "memtable_operations_in_millions",
          "memtable_throughput_in_mb",
          "populate_io_cache_on_flush",
          "replicate_on_write",
          "row_cache_provider",
          "row_cache_save_period_in_seconds",
          "row_cache_size");

  /** A type by its name in CQL, or by its class. */
  static DataType typeNamed(String name) {
    return name.equals("timestamp")
        ? ScalarType.DATE
        : CqlTypes.scalar(name).map(DataType.class::cast).orElseGet(() -> DataType.named(name));
  }

  Replication replication() {
    String strategy = given.get("strategy_class");
    if (strategy == null) {
      throw invalid("missing required argument \"strategy_class\"");
    }
    return Replication.requested(strategy, map("strategy_options:"));
  }

  DataType comparator() {
    return typeNamed(given.getOrDefault(COMPARATOR, "text"));
  }

  Table alter(Table table) {
    if (given.containsKey(COMPARATOR)) {
      throw invalid("Can't change CF comparator after creation");
    }
    return apply(table);
  }

  Table apply(Table table) {
    TableOptions options = table.options();
    DataType valueType = table.valueType();
    for (Map.Entry<String, String> option : given.entrySet()) {
      if (option.getKey().equals("default_validation")) {
        valueType = typeNamed(option.getValue());
      } else {
        options = with(option.getKey(), option.getValue(), options);
      }
    }
    if (!map(COMPACTION).isEmpty()) {
      options = options.with(Tuning.COMPACTION_STRATEGY_OPTIONS, map(COMPACTION));
    }
    if (!map(COMPRESSION).isEmpty()) {
      options = options.with(Tuning.COMPRESSION_PARAMETERS, map(COMPRESSION));
    }
    return table.withOptions(options).withTypes(table.keyType(), table.comparator(), valueType);
  }

  private static TableOptions with(String name, String value, TableOptions old) {
    if (name.equals(COMPARATOR)
        || RETIRED.contains(name)
        || name.startsWith(COMPACTION)
        || name.startsWith(COMPRESSION)) {
      return old;
    }
    return switch (name) {
      case "comment" -> old.with(value, old.gcGraceSeconds(), old.defaultTtl());
      case "gc_grace_seconds" -> old.with(old.comment(), integer(value), old.defaultTtl());
      case "default_time_to_live" -> old.with(old.comment(), old.gcGraceSeconds(), integer(value));
      case "dclocal_read_repair_chance" -> old.with(Tuning.LOCAL_READ_REPAIR_CHANCE, value);
      default ->
          old.with(
              Tuning.ALL.stream()
                  .filter(setting -> setting.key().equals(name))
                  .findAny()
                  .orElseThrow(
                      () ->
                          invalid(
                              name + " is not a valid keyword argument for CREATE COLUMNFAMILY")),
              value);
    };
  }

  private Map<String, String> map(String prefix) {
    Map<String, String> map = new HashMap<>();
    given.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            map.put(name.substring(prefix.length()), value);
          }
        });
    return map;
  }

  private static int integer(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw invalid("'" + text + "' is not a whole number");
    }
  }
}
