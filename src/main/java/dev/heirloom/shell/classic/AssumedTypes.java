package dev.heirloom.shell.classic;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import java.util.HashMap;
import java.util.Map;

/** The types in which the shell reads and prints a column family: its own, or assumed ones. */
final class AssumedTypes {
  /** What {@code assume} can give another type. */
  enum Part {
    KEYS,
    COMPARATOR,
    SUB_COMPARATOR,
    VALIDATOR
  }

  private final FamilyDefinition definition;
  private final Map<Part, DataType> assumed;
  private final Map<Bytes, DataType> columnTypes;

  /** Later changes to {@code assumed} show through. */
  AssumedTypes(FamilyDefinition definition, Map<Part, DataType> assumed) {
    this.definition = definition;
    this.assumed = assumed;
    this.columnTypes = new HashMap<>(definition.declaredColumns());
  }

  static boolean isComposite(DataType type) {
    DataType base = type.unreversed();
    return base instanceof CompositeType || base instanceof DynamicCompositeType;
  }

  static boolean isSuper(CfDef family) {
    return "Super".equalsIgnoreCase(family.getColumn_type());
  }

  /** The type of the names in {@code column_metadata}, or bytes if it is one that we lack. */
  static DataType columnNameType(CfDef family) {
    return CqlSession.typeOrBytes(
        isSuper(family) ? family.getSubcomparator_type() : family.getComparator_type());
  }

  FamilyDefinition definition() {
    return definition;
  }

  String name() {
    return definition.name();
  }

  DataType keyType() {
    return assumed.getOrDefault(Part.KEYS, definition.keyType());
  }

  /** The type of a row's names: those of cells, or of super columns. */
  DataType comparator() {
    return assumed.getOrDefault(Part.COMPARATOR, definition.comparator());
  }

  DataType cellNameType() {
    return definition.isSuper()
        ? assumed.getOrDefault(Part.SUB_COMPARATOR, definition.columnNameType())
        : comparator();
  }

  DataType valueType(Bytes cellName) {
    return columnTypes.getOrDefault(
        cellName, assumed.getOrDefault(Part.VALIDATOR, definition.defaultValueType()));
  }

  /** As in cassandra-cli, a column keeps the type in which it was last set or got. */
  void remember(Bytes cellName, DataType type) {
    if (!type.equals(valueType(cellName))) {
      columnTypes.put(cellName, type);
    }
  }
}
