package dev.heirloom.bulk.cql;

import static dev.heirloom.syntax.CqlText.quoteName;
import static java.util.stream.Collectors.joining;

import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A table or a column family, as CQL sees it.
 *
 * @param columns in the order of {@code SELECT *}, which starts with the primary key
 * @param options each option's value, written in CQL
 * @param indexes the statements that create its indexes
 */
public record TableDefinition(
    String keyspace,
    String name,
    Storage storage,
    List<TableColumn> columns,
    SortedMap<String, String> options,
    List<String> indexes) {

  /** How rows become cells. */
  public enum Storage {
    /** A CQL table, which Thrift's definitions leave out. */
    CQL,
    /** A family in which each cell is a row. */
    DENSE,
    /** A family whose declared columns are CQL's columns. */
    DECLARED
  }

  /** A column's part in its table. */
  public enum Role {
    PARTITION_KEY,
    CLUSTERING,
    STATIC,
    REGULAR
  }

  /** A column. The type of a descending clustering column is reversed. */
  public record TableColumn(String name, Role role, DataType type) {
    public boolean isKey() {
      return role == Role.PARTITION_KEY || role == Role.CLUSTERING;
    }

    /** Whether CQL's {@code writetime()} and {@code ttl()} take it. */
    public boolean showsTimes() {
      return !isKey()
          && type != ScalarType.COUNTER
          && !(type instanceof CollectionType)
          && !hasFieldCells();
    }

    /** Whether it is of a user type that is not frozen. */
    public boolean hasFieldCells() {
      return type instanceof UserType user && !user.frozen();
    }

    /** What names its cells, if it has one for each element or field. Fields are like a map's. */
    public @Nullable CollectionType elements() {
      if (hasFieldCells()) {
        return UserType.FIELD_CELLS;
      }
      return type instanceof CollectionType collection && !collection.frozen() ? collection : null;
    }

    public boolean isList() {
      CollectionType elements = elements();
      return elements != null && elements.kind() == CollectionType.Kind.LIST;
    }

    /** Whether it has a name that Cassandra gives to a family's unnamed parts. */
    public boolean hasDefaultName() {
      return name.matches("key\\d*|column\\d+|value");
    }

    public String quoted() {
      return quoteName(name);
    }
  }

  public List<TableColumn> columns(Role role) {
    return columns.stream().filter(column -> column.role == role).toList();
  }

  public List<TableColumn> primaryKey() {
    return columns.stream().filter(TableColumn::isKey).toList();
  }

  /** The static and the regular columns. */
  public List<TableColumn> values() {
    return columns.stream().filter(column -> !column.isKey()).toList();
  }

  public boolean isCounter() {
    return columns.stream().anyMatch(column -> column.type == ScalarType.COUNTER);
  }

  public int defaultTtl() {
    return Integer.parseInt(options.getOrDefault("default_time_to_live", "0"));
  }

  /** Its name with its keyspace's, as a statement spells them. */
  public String quoted() {
    return quoteName(keyspace) + "." + quoteName(name);
  }

  /** The columns' names, as a statement lists them. */
  public static String names(List<TableColumn> columns) {
    return columns.stream().map(TableColumn::quoted).collect(joining(", "));
  }

  /** A condition that gives each of the columns a marker. */
  public static String equalities(List<TableColumn> columns) {
    return columns.stream().map(column -> column.quoted() + " = ?").collect(joining(" AND "));
  }
}
