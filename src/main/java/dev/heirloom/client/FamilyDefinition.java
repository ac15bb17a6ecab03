package dev.heirloom.client;

import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The types of a column family.
 *
 * @param keyspace the keyspace that holds it
 * @param name its name
 * @param keyType the type of row keys
 * @param comparator the type of column names; in a super family, of the super columns' names
 * @param subcomparator the type of subcolumn names, or null in a standard family
 * @param defaultValueType the type of values in columns that are not declared
 * @param declaredColumns the types of values in declared columns, by name
 */
public record FamilyDefinition(
    String keyspace,
    String name,
    DataType keyType,
    DataType comparator,
    @Nullable DataType subcomparator,
    DataType defaultValueType,
    SortedMap<Bytes, DataType> declaredColumns) {

  /** Reads the types out of a Thrift definition. */
  public static FamilyDefinition of(CfDef family) {
    DataType comparator = type(family.getComparator_type());
    DataType subcomparator =
        "Super".equals(family.getColumn_type()) ? type(family.getSubcomparator_type()) : null;
    SortedMap<Bytes, DataType> declared =
        new TreeMap<>(Objects.requireNonNullElse(subcomparator, comparator));
    for (ColumnDef column : columnsOf(family)) {
      declared.put(Bytes.wrap(column.getName()), type(column.getValidation_class()));
    }
    return new FamilyDefinition(
        family.getKeyspace(),
        family.getName(),
        type(family.getKey_validation_class()),
        comparator,
        subcomparator,
        type(family.getDefault_validation_class()),
        Collections.unmodifiableSortedMap(declared));
  }

  /**
   * The columns that a definition declares. For a super family Cassandra 3 also lists two columns
   * of its own, "" and "value", which are left out.
   */
  public static List<ColumnDef> columnsOf(CfDef family) {
    List<ColumnDef> listed = Objects.requireNonNullElse(family.getColumn_metadata(), List.of());
    if (listed.stream().allMatch(column -> column.getName().length > 0)) {
      return listed;
    }
    return listed.stream().filter(column -> !isInternal(column, family)).toList();
  }

  /** Whether rows hold super columns. */
  public boolean isSuper() {
    return subcomparator != null;
  }

  /** Whether values are counters. */
  public boolean isCounter() {
    return defaultValueType == ScalarType.COUNTER;
  }

  /** The type of the names that hold values: the subcomparator if any, else the comparator. */
  public DataType columnNameType() {
    return Objects.requireNonNullElse(subcomparator, comparator);
  }

  /** The type of a column's or subcolumn's value. A counter's is {@code LongType}. */
  public DataType valueType(Bytes columnName) {
    return isCounter()
        ? ScalarType.LONG
        : declaredColumns.getOrDefault(columnName, defaultValueType);
  }

  private static boolean isInternal(ColumnDef column, CfDef family) {
    Bytes name = Bytes.wrap(column.getName());
    return name.isEmpty()
        || (name.equals(Bytes.ofUtf8("value"))
            && column.getValidation_class().equals(family.getDefault_validation_class()));
  }

  private static DataType type(@Nullable String name) {
    return name == null ? ScalarType.BYTES : DataType.named(name);
  }
}
