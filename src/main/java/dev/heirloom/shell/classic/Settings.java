package dev.heirloom.shell.classic;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import dev.heirloom.model.Replication;
import dev.heirloom.shell.classic.SettingValue.Entries;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Carries the settings of {@code create} and {@code update} into Thrift's definitions. */
final class Settings {
  /** Old scripts set these, and Cassandra has long ignored or refused them. */
  static final Set<String> RETIRED =
      Set.of(
          "key_cache_save_period",
          "keys_cached",
          "memtable_flush_after",
          "memtable_operations",
          "memtable_throughput",
          "row_cache_keys_to_save",
          "row_cache_provider",
          "row_cache_save_period",
          "rows_cached");

  /** Before Cassandra 0.8 this was a setting, and not one of the strategy's options. */
  static final String REPLICATION_FACTOR = Replication.FACTOR;

  private static final String COLUMN_METADATA = "column_metadata";

  private static final Map<String, BiConsumer<KsDef, SettingValue>> OF_KEYSPACE =
      Map.ofEntries(
          text("placement_strategy", KsDef::setStrategy_class),
          setting("strategy_options", SettingValue::asOptions, KsDef::setStrategy_options),
          setting(REPLICATION_FACTOR, SettingValue::asInt, Settings::setReplicationFactor),
          setting("durable_writes", SettingValue::asBoolean, KsDef::setDurable_writes));

  private static final Map<String, BiConsumer<CfDef, SettingValue>> OF_FAMILY =
      Map.ofEntries(
          text("column_type", CfDef::setColumn_type),
          text("comparator", CfDef::setComparator_type),
          text("subcomparator", CfDef::setSubcomparator_type),
          text("key_validation_class", CfDef::setKey_validation_class),
          text("default_validation_class", CfDef::setDefault_validation_class),
          text("comment", CfDef::setComment),
          text("caching", CfDef::setCaching),
          text("cells_per_row_to_cache", CfDef::setCells_per_row_to_cache),
          text("compaction_strategy", CfDef::setCompaction_strategy),
          text("speculative_retry", CfDef::setSpeculative_retry),
          text("key_alias", Settings::setKeyAlias),
          whole("gc_grace", CfDef::setGc_grace_seconds),
          whole("default_time_to_live", CfDef::setDefault_time_to_live),
          whole("index_interval", CfDef::setIndex_interval),
          whole("min_index_interval", CfDef::setMin_index_interval),
          whole("max_index_interval", CfDef::setMax_index_interval),
          whole("memtable_flush_period_in_ms", CfDef::setMemtable_flush_period_in_ms),
          whole("min_compaction_threshold", Settings::setMinThreshold),
          whole("max_compaction_threshold", Settings::setMaxThreshold),
          chance("read_repair_chance", CfDef::setRead_repair_chance),
          chance("dclocal_read_repair_chance", CfDef::setDclocal_read_repair_chance),
          chance("bloom_filter_fp_chance", CfDef::setBloom_filter_fp_chance),
          setting("replicate_on_write", SettingValue::asBoolean, CfDef::setReplicate_on_write),
          setting(
              "populate_io_cache_on_flush",
              SettingValue::asBoolean,
              CfDef::setPopulate_io_cache_on_flush),
          setting(
              "compaction_strategy_options",
              SettingValue::asOptions,
              CfDef::setCompaction_strategy_options),
          setting("compression_options", SettingValue::asOptions, CfDef::setCompression_options),
          entry(COLUMN_METADATA, Settings::setColumns));

  private Settings() {}

  static List<String> keyspaceNames() {
    return List.copyOf(OF_KEYSPACE.keySet());
  }

  static List<String> familyNames() {
    return Stream.concat(OF_FAMILY.keySet().stream(), RETIRED.stream()).toList();
  }

  /** The replication factor comes last, since it is added to the strategy's options. */
  static void apply(Map<String, SettingValue> settings, KsDef keyspace) {
    withLast(REPLICATION_FACTOR, settings)
        .forEach(name -> apply(OF_KEYSPACE, name, requireNonNull(settings.get(name)), keyspace));
  }

  /** Columns come last, since their names are read in the comparator's type. */
  static void apply(Map<String, SettingValue> settings, CfDef family) {
    withLast(COLUMN_METADATA, settings)
        .forEach(name -> apply(OF_FAMILY, name, requireNonNull(settings.get(name)), family));
  }

  private static Stream<String> withLast(String last, Map<String, SettingValue> settings) {
    return settings.keySet().stream().sorted(Comparator.comparing(last::equals));
  }

  private static void setReplicationFactor(KsDef keyspace, int copies) {
    keyspace.putToStrategy_options(REPLICATION_FACTOR, Integer.toString(copies));
  }

  private static <D> void apply(
      Map<String, BiConsumer<D, SettingValue>> setters, String name, SettingValue value, D target) {
    try {
      setters.getOrDefault(name, (definition, retired) -> {}).accept(target, value);
    } catch (ShellException | InvalidValueException e) {
      throw new ShellException(name + ": " + e.getMessage(), e);
    }
  }

  private static void setKeyAlias(CfDef family, String alias) {
    family.setKey_alias(ScalarType.UTF8.parse(alias).toArray());
  }

  private static void setMinThreshold(CfDef family, int tables) {
    family.setMin_compaction_threshold(tables);
    family.putToCompaction_strategy_options("min_threshold", Integer.toString(tables));
  }

  private static void setMaxThreshold(CfDef family, int tables) {
    family.setMax_compaction_threshold(tables);
    family.putToCompaction_strategy_options("max_threshold", Integer.toString(tables));
  }

  private static void setColumns(CfDef definition, SettingValue value) {
    DataType names = AssumedTypes.columnNameType(definition);
    List<ColumnDef> columns = new ArrayList<>();
    for (Entries entries : value.asItems("[{column_name: age, validation_class: LongType}]")) {
      ColumnDef column = new ColumnDef();
      entries.byName().forEach((name, field) -> setField(column, name, field, names));
      if (!column.isSetName() || !column.isSetValidation_class()) {
        throw new ShellException("each column needs a column_name and a validation_class");
      }
      columns.add(column);
    }
    definition.setColumn_metadata(columns);
  }

  private static void setField(ColumnDef column, String field, SettingValue value, DataType names) {
    switch (field.toLowerCase(Locale.ROOT)) {
      case "column_name" -> column.setName(value.asTerm().toBytes(names).toArray());
      case "validation_class" -> column.setValidation_class(value.asText());
      case "index_name" -> column.setIndex_name(value.asText());
      case "index_type" -> column.setIndex_type(indexType(value.asText()));
      case "index_options" -> column.setIndex_options(value.asOptions());
      default ->
          throw new ShellException(
              "expected column_name, validation_class, index_name, index_type or index_options,"
                  + (" but found '" + field + "'"));
    }
  }

  private static IndexType indexType(String text) {
    return Arrays.stream(IndexType.values())
        .filter(type -> text.equalsIgnoreCase(type.name()) || text.equals("" + type.getValue()))
        .findAny()
        .orElseThrow(
            () ->
                new ShellException("index_type is KEYS, CUSTOM or COMPOSITES, not '" + text + "'"));
  }

  private static double asChance(SettingValue value) {
    double chance = value.asDouble();
    if (!(chance >= 0 && chance <= 1)) {
      throw new ShellException("expected a number from 0 to 1, but found " + value.asText());
    }
    return chance;
  }

  private static <D> Map.Entry<String, BiConsumer<D, SettingValue>> text(
      String name, BiConsumer<D, String> setter) {
    return setting(name, SettingValue::asText, setter);
  }

  private static Map.Entry<String, BiConsumer<CfDef, SettingValue>> whole(
      String name, BiConsumer<CfDef, Integer> setter) {
    return setting(name, SettingValue::asInt, setter);
  }

  private static Map.Entry<String, BiConsumer<CfDef, SettingValue>> chance(
      String name, BiConsumer<CfDef, Double> setter) {
    return setting(name, Settings::asChance, setter);
  }

  private static <D, V> Map.Entry<String, BiConsumer<D, SettingValue>> setting(
      String name, Function<SettingValue, V> reader, BiConsumer<D, V> setter) {
    return entry(name, (definition, value) -> setter.accept(definition, reader.apply(value)));
  }
}
