package dev.heirloom.family;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import java.util.List;

/** A composite comparator also accepts bounds. This checks that a value of one can name a cell. */
final class CompositeNames {
  private CompositeNames() {}

  static void check(Bytes name, Table table) {
    if (table.layout() == Layout.CQL) {
      checkCqlCell(Composite.decode(name), name, table);
    } else if (name.getUnsignedShort(0) == 0xffff) {
      throw invalid("Only a CQL3 table has static columns, whose names start with ffff");
    }
    if (name.get(name.length() - 1) != Composite.EXACT) {
      throw invalid("A column name must end with an end-of-component byte of 0, unlike a bound");
    }
  }

  /** CQL must be able to read whatever Thrift writes. */
  private static void checkCqlCell(Composite composite, Bytes name, Table table) {
    List<Bytes> components = composite.components();
    int position = table.cells().clusteringWidth();
    if (components.size() <= position) {
      throw invalid(
          "Not enough components (found %d but %d expected) for column name since %s is a CQL3 table"
              .formatted(components.size(), position + 1, table.name()));
    }
    String columnName = components.get(position).toUtf8();
    ColumnSpec column = table.columnOf(name).orElse(null);
    boolean isRowMarker = columnName.isEmpty();
    if (column == null && !isRowMarker) {
      throw invalid(
          ("Invalid cell for CQL3 table %s. The CQL3 column component (%s) does not correspond to"
                  + " a defined CQL3 column")
              .formatted(table.name(), columnName));
    }
    boolean isCollection = column != null && !column.type().cellValueType().equals(column.type());
    if (isCollection != (components.size() > position + 1)) {
      throw invalid(
          isCollection
              ? "A cell of collection " + columnName + " needs a component for its element"
              : "Invalid collection component, " + columnName + " is not a collection");
    }
    boolean isStatic = column != null && column.role() == ColumnSpec.Role.STATIC;
    if (isStatic != composite.isStatic()
        || (isStatic && !components.subList(0, position).stream().allMatch(Bytes::isEmpty))) {
      throw invalid(
          "The names of static columns, and no others, have ffff and empty clustering components");
    }
  }
}
