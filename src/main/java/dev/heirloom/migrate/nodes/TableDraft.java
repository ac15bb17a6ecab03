package dev.heirloom.migrate.nodes;

import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.IndexKind;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table's definition as it is gathered from either generation of schema tables. */
final class TableDraft {

  /**
   * An index as 2.2 describes it.
   *
   * @param name null if it has none
   */
  record IndexDraft(
      @Nullable String name, Bytes column, Map<String, String> options, boolean isCustom) {}

  private final List<IndexDraft> indexes = new ArrayList<>();
  private Table table;

  /**
   * Starts with the settings that have one spelling in all releases.
   *
   * @param columns those of the primary key in their order, then the others
   */
  TableDraft(
      SystemRow row,
      Layout layout,
      DataType keyType,
      DataType comparator,
      DataType valueType,
      List<ColumnSpec> columns) {
    TableName name = row.tableName();
    TableOptions options =
        TableOptions.DEFAULTS.with(
            row.text("comment").orElse(""),
            Math.max(
                0, row.integer("gc_grace_seconds").orElse(TableOptions.DEFAULTS.gcGraceSeconds())),
            row.integer("default_time_to_live").orElse(0));
    table =
        new Table(
                UUID.randomUUID(),
                name.keyspace(),
                name.table(),
                layout,
                keyType,
                comparator,
                valueType,
                Map.of(),
                List.of(),
                options)
            .withColumns(layout == Layout.CQL ? columns : withoutDefaultNames(columns, layout));
    tune(Tuning.BLOOM_FILTER_FP_CHANCE, row.text("bloom_filter_fp_chance", ScalarType.DOUBLE));
    tune(Tuning.READ_REPAIR_CHANCE, row.text("read_repair_chance", ScalarType.DOUBLE));
    tune(Tuning.SPECULATIVE_RETRY, row.text("speculative_retry"));
    for (Tuning<Integer> setting :
        List.of(
            Tuning.MAX_INDEX_INTERVAL,
            Tuning.MIN_INDEX_INTERVAL,
            Tuning.MEMTABLE_FLUSH_PERIOD_IN_MS,
            Tuning.MAX_COMPACTION_THRESHOLD,
            Tuning.MIN_COMPACTION_THRESHOLD)) {
      tune(setting, row.integer(setting.key()));
    }
  }

  void tune(Tuning<?> setting, Optional<?> value) {
    value.ifPresent(given -> tune(options -> options.with(setting, given)));
  }

  /** Heirloom only echoes these settings, so one that it would refuse keeps its default. */
  void tune(UnaryOperator<TableOptions> change) {
    try {
      table = checked(table.withOptions(change.apply(table.options())));
    } catch (RequestException refused) {
      // Such as the class of an owner's own compaction strategy.
    }
  }

  void dropColumn(String name, long microsecond) {
    table = table.withOptions(table.options().withDroppedColumn(name, microsecond));
  }

  void addIndex(IndexDraft index) {
    indexes.add(index);
  }

  /** The table, without the indexes that Heirloom cannot keep, which are reported. */
  Table build(Findings findings) {
    List<Index> kept = new ArrayList<>();
    for (IndexDraft index : indexes) {
      ColumnSpec column = table.columns().get(index.column);
      if (index.isCustom
          || column == null
          || (table.layout() != Layout.CQL && column.role() != Role.REGULAR)) {
        findings.problem(
            "Left out index %s of %s: Heirloom has none of its kind".formatted(index.name, table));
      } else {
        kept.add(toIndex(index, column));
      }
    }
    return checked(table.withIndexes(kept));
  }

  private Index toIndex(IndexDraft index, ColumnSpec column) {
    String name =
        index.name != null ? index.name : Index.defaultName(table, index.column.toUtf8(), Set.of());
    if (table.layout() != Layout.CQL) {
      return new Index(name, index.column, Index.Target.VALUES, index.options);
    }
    IndexKind kind;
    if (index.options.containsKey("index_keys_and_values")) {
      kind = IndexKind.MAP_ENTRIES;
    } else if (!(column.type() instanceof CollectionType collection) || collection.frozen()) {
      kind = IndexKind.WHOLE_VALUE;
    } else {
      boolean isMap = collection.kind() == CollectionType.Kind.MAP;
      kind =
          isMap && index.options.containsKey("index_keys")
              ? IndexKind.MAP_KEYS
              : IndexKind.ELEMENTS;
    }
    return kind.define(name, new CqlTable(table).column(index.column.toUtf8()));
  }

  private static Table checked(Table table) {
    Schema.EMPTY
        .createKeyspace(new Keyspace(table.keyspace(), Replication.simple(1)))
        .createTable(table);
    return table;
  }

  /** Cassandra makes up names by which CQL sees a Thrift family. Heirloom leaves them unsaid. */
  private static List<ColumnSpec> withoutDefaultNames(List<ColumnSpec> columns, Layout layout) {
    List<ColumnSpec> keys = withRole(columns, Role.PARTITION_KEY);
    List<ColumnSpec> values = withRole(columns, Role.COMPACT_VALUE);
    List<ColumnSpec> ofCells = new ArrayList<>(withRole(columns, Role.CLUSTERING));
    ofCells.addAll(values);
    boolean lacksValue = layout == Layout.DENSE && values.isEmpty();
    List<ColumnSpec> kept = new ArrayList<>(areDefaults(keys) ? List.of() : keys);
    if (layout != Layout.STATIC && (lacksValue || !areDefaults(ofCells))) {
      kept.addAll(ofCells);
    }
    kept.addAll(withRole(columns, Role.REGULAR));
    return kept;
  }

  private static boolean areDefaults(List<ColumnSpec> columns) {
    for (int i = 0; i < columns.size(); i++) {
      ColumnSpec column = columns.get(i);
      String defaultName =
          switch (column.role()) {
            case PARTITION_KEY -> i == 0 ? "key" : "key" + (i + 1);
            case CLUSTERING -> "column" + (i + 1);
            default -> "value";
          };
      // A lone column of a composite type must be declared, or it would be taken for its parts.
      if (!column.name().toUtf8().equals(defaultName) || column.type() instanceof CompositeType) {
        return false;
      }
    }
    return true;
  }

  static List<ColumnSpec> withRole(List<ColumnSpec> columns, Role role) {
    return columns.stream().filter(column -> column.role() == role).toList();
  }
}
