package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.CellLayout;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Index;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Which entries a secondary index has: one for each cell that yields a term. */
final class StoredIndex {
  private final Table table;
  private final Index definition;
  private final int space;
  private final ColumnSpec column;
  private final int clusteringColumns;

  StoredIndex(Table table, Index definition, int space) {
    this.table = table;
    this.definition = definition;
    this.space = space;
    this.column = Objects.requireNonNull(table.columns().get(definition.column()));
    this.clusteringColumns = table.columns(Role.CLUSTERING).size();
  }

  Index definition() {
    return definition;
  }

  int space() {
    return space;
  }

  /** Whether the two have the same entries, so that one can take over the other's space. */
  boolean hasSameEntries(StoredIndex other) {
    return definition.column().equals(other.definition.column())
        && definition.target() == other.definition.target()
        && termType().equals(other.termType());
  }

  /** What the keys of all entries for {@code term} start with. */
  Bytes prefixOf(Bytes term) {
    return Keys.join(Section.INDEX.in(space), termType().key(term));
  }

  /** Whether a cell of this name may have an entry. */
  boolean includes(Bytes cellName) {
    if (!column.role().namesCells()) {
      return true;
    }
    return (table.layout() == Layout.CQL || table.layout() == Layout.SUPER)
        ? table.columnOf(cellName).filter(column::equals).isPresent()
        : table.comparator().compare(cellName, column.name()) == 0;
  }

  /** Whether this finds every row in which the cell called {@code cellName} has a given value. */
  boolean answers(Bytes cellName) {
    return column.role() == Role.REGULAR
        && definition.target() == Index.Target.VALUES
        && includes(cellName);
  }

  /** The key of a cell's entry, whose value is the cell's name. */
  @Nullable Bytes keyOf(StoredRow row, Cell cell) {
    Bytes term = includes(cell.name()) ? termOf(row, cell) : null;
    return term == null
        ? null
        : Keys.join(prefixOf(term), row.encoded(), row.placeOf(cell.name()).bytes());
  }

  /** Gives the keys that a stored cell has in some indexes. The scanner is for a large value. */
  static void forEachKey(
      List<StoredIndex> indexes,
      StoredRow row,
      Entry entry,
      Supplier<KeyScanner> scanner,
      Consumer<Bytes> action) {
    for (StoredIndex index : indexes) {
      if (index.includes(entry.name())) {
        Bytes value = entry.isApart() ? LargeValues.read(row, entry, scanner.get()) : entry.value();
        Bytes key = index.keyOf(row, entry.toCell(value));
        if (key != null) {
          action.accept(key);
        }
      }
    }
  }

  private @Nullable Bytes termOf(StoredRow row, Cell cell) {
    Bytes term =
        switch (column.role()) {
          case PARTITION_KEY -> part(row.key(), table.columns(Role.PARTITION_KEY).size() > 1);
          case CLUSTERING ->
              part(cell.name(), table.layout() == Layout.CQL || clusteringColumns > 1);
          case REGULAR, STATIC, COMPACT_VALUE ->
              definition.target() == Index.Target.KEYS
                  ? table.cells().elementIn(cell.name())
                  : cell.value();
        };
    // A value written before its column was declared may not fit the type. No query can match it.
    return term != null && termType().accepts(term) ? term : null;
  }

  /** This column's part of a row key or of a cell's name. */
  private @Nullable Bytes part(Bytes whole, boolean isComposite) {
    if (!isComposite) {
      return whole;
    }
    int position = table.columns(column.role()).indexOf(column);
    return Composite.decode(whole).isStatic() ? null : CellLayout.component(whole, position);
  }

  private DataType termType() {
    if (definition.target() == Index.Target.KEYS) {
      return table.nameTypes().get(clusteringColumns + 1).following(column.name());
    }
    return column.role().isKey() ? column.type() : column.type().cellValueType();
  }
}
