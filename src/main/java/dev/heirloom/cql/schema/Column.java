package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.stream.Collectors.joining;

import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.NumberValues;
import dev.heirloom.type.ReversedType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.List;
import java.util.Optional;

/**
 * A column as CQL sees it, whether or not its table declares it.
 *
 * @param id the name as it is stored, in the schema and in cell names
 * @param type reversed for a descending clustering column
 * @param position among the columns of the partition key, the clustering columns, or the others
 */
public record Column(String name, Bytes id, Role role, DataType type, int position) {
  public boolean isPartitionKey() {
    return role == Role.PARTITION_KEY;
  }

  public boolean isClustering() {
    return role == Role.CLUSTERING;
  }

  public boolean isPrimaryKey() {
    return isPartitionKey() || isClustering();
  }

  public boolean isStatic() {
    return role == Role.STATIC;
  }

  /** Whether all rows of a partition have the same value here. */
  public boolean isOfPartition() {
    return isPartitionKey() || isStatic();
  }

  public boolean isDescending() {
    return type instanceof ReversedType;
  }

  /** Whether this is a collection or a user type with a cell for each element or field. */
  public boolean isMultiCell() {
    return CollectionType.isMultiCell(type);
  }

  /** The type of a list, set or map, frozen or not. */
  public Optional<CollectionType> collection() {
    return type.unreversed() instanceof CollectionType collection
        ? Optional.of(collection)
        : Optional.empty();
  }

  public boolean is(CollectionType.Kind kind) {
    return collection().filter(collection -> collection.kind() == kind).isPresent();
  }

  /** The position of a field in this column's user type. It refuses any other column or field. */
  public int fieldPosition(String field) {
    int position =
        type.unreversed() instanceof UserType user ? user.fieldNames().indexOf(field) : -1;
    if (position < 0) {
      throw invalid("UDT column " + name + " does not have a field named " + field);
    }
    return position;
  }

  /** What the name of a field's cell ends in, where a user type is not frozen. */
  public static Bytes fieldKey(int position) {
    return NumberValues.encode(ScalarType.SHORT, position);
  }

  public static String names(List<Column> columns) {
    return columns.stream().map(Column::name).collect(joining(", "));
  }

  @Override
  public String toString() {
    return name;
  }
}
