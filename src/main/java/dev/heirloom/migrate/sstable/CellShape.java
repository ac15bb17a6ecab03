package dev.heirloom.migrate.sstable;

import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ColumnToCollectionType;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.Set;

/**
 * The little of a table's definition that its files cannot be read without.
 *
 * @param composite whether a name joins several values, even if it has only one
 * @param unfrozenColumns those that have a cell for each element or field
 */
public record CellShape(Layout layout, boolean composite, Set<Bytes> unfrozenColumns) {
  public static CellShape of(Table table) {
    boolean oneValue =
        table.columns(ColumnSpec.Role.CLUSTERING).stream()
            .anyMatch(column -> column.type().equals(table.comparator()));
    List<DataType> types = table.nameTypes();
    return new CellShape(
        table.layout(),
        table.comparator() instanceof CompositeType && !oneValue,
        types.get(types.size() - 1) instanceof ColumnToCollectionType last
            ? last.collections().keySet()
            : Set.of());
  }
}
