package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.CellLayout;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts between a family's Thrift definition and a {@link Table}. */
final class CfDefs {
  private static final String STANDARD = "Standard";
  private static final String SUPER = "Super";
  private static final Bytes DEFAULT_KEY_ALIAS = Bytes.ofUtf8("key");

  private CfDefs() {}

  /**
   * The table that a definition asks for. It shares no memory with the request.
   *
   * @param old the table that is being updated, if any
   */
  static Table toTable(CfDef definition, Keyspace keyspace, @Nullable Table old) {
    if (definition.getTriggersSize() > 0) {
      throw invalid("Triggers are not supported: Heirloom loads no class that a client names");
    }
    Layout layout = layout(definition, old);
    DataType comparator = type(definition.comparator_type);
    Table bare =
        new Table(
            old == null ? UUID.randomUUID() : old.id(),
            definition.keyspace,
            definition.name,
            layout,
            type(definition.key_validation_class),
            layout == Layout.SUPER
                ? CompositeType.of(comparator, type(definition.subcomparator_type))
                : comparator,
            type(definition.default_validation_class),
            Map.of(),
            List.of(),
            CfDefOptions.read(definition));
    List<ColumnDef> declared = ColumnDefs.declaredIn(definition);
    List<ColumnSpec> columns = cqlColumns(definition, bare, old);
    declared.forEach(column -> columns.add(ColumnDefs.toColumn(column, bare)));
    Table table = bare.withColumns(columns);
    if (table.columns().size() < columns.size()) {
      throw invalid("A column of " + table + " has the name of its key, or of its values in CQL");
    }
    return table.withIndexes(ColumnDefs.toIndexes(declared, table, keyspace, old));
  }

  static CfDef describe(Table table) {
    boolean isSuper = table.layout() == Layout.SUPER;
    CfDef definition =
        new CfDef(table.keyspace(), table.name())
            .setColumn_type(isSuper ? SUPER : STANDARD)
            .setComparator_type(table.cells().outerNameType().toString())
            .setSubcomparator_type(isSuper ? table.cells().innerNameType().toString() : null)
            .setKey_validation_class(table.keyType().toString())
            .setDefault_validation_class(table.valueType().toString())
            .setColumn_metadata(ColumnDefs.describe(table))
            .setTriggers(List.of());
    List<ColumnSpec> key = table.columns(Role.PARTITION_KEY);
    if (key.size() == 1
        || (key.isEmpty() && CellLayout.componentsOf(table.keyType()).size() == 1)) {
      definition.setKey_alias((key.isEmpty() ? DEFAULT_KEY_ALIAS : key.get(0).name()).toBuffer());
    }
    return CfDefOptions.describe(table.options(), definition);
  }

  private static Layout layout(CfDef definition, @Nullable Table old) {
    boolean isSuper = definition.column_type.equals(SUPER);
    if (!isSuper && !definition.column_type.equals(STANDARD)) {
      throw invalid("Invalid column type " + definition.column_type);
    }
    if (old != null) {
      if (isSuper != (old.layout() == Layout.SUPER)) {
        throw invalid(
            "Column family types do not match (found %s; expected %s)."
                .formatted(definition.column_type, isSuper ? STANDARD : SUPER));
      }
      return old.layout();
    }
    if (isSuper) {
      return Layout.SUPER;
    }
    return definition.getColumn_metadataSize() > 0 ? Layout.STATIC : Layout.DENSE;
  }

  /** The names that CQL knows the key, clustering and value by. An update keeps them. */
  private static List<ColumnSpec> cqlColumns(CfDef definition, Table table, @Nullable Table old) {
    List<ColumnSpec> columns = new ArrayList<>();
    if (old != null) {
      columns.addAll(retyped(old.columns(Role.PARTITION_KEY), table.keyType()));
    }
    if (definition.isSetKey_alias() && !(table.keyType() instanceof CompositeType)) {
      Bytes alias = Bytes.wrap(definition.key_alias).copy();
      ScalarType.UTF8.validate(alias);
      columns.clear();
      if (!alias.isEmpty() && !alias.equals(DEFAULT_KEY_ALIAS)) {
        columns.add(new ColumnSpec(alias, Role.PARTITION_KEY, table.keyType()));
      }
    }
    if (old != null) {
      columns.addAll(retyped(old.columns(Role.CLUSTERING), table.comparator()));
      columns.addAll(retyped(old.columns(Role.COMPACT_VALUE), table.valueType()));
    }
    return columns;
  }

  /** The columns with the parts of a new type, or none if they no longer match them in number. */
  private static List<ColumnSpec> retyped(List<ColumnSpec> columns, DataType whole) {
    List<DataType> types = columns.size() == 1 ? List.of(whole) : CellLayout.componentsOf(whole);
    if (types.size() != columns.size()) {
      return List.of();
    }
    return IntStream.range(0, types.size())
        .mapToObj(i -> new ColumnSpec(columns.get(i).name(), columns.get(i).role(), types.get(i)))
        .toList();
  }

  private static DataType type(@Nullable String name) {
    return name == null ? ScalarType.BYTES : DataType.named(name);
  }
}
