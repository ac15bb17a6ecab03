package dev.heirloom.cql.schema;

import dev.heirloom.model.Cell;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One CQL row: a run of a partition's cells, with the static cells that all its rows share. */
public final class CqlRow {
  private final Supplier<List<Bytes>> keyParts;
  private final List<Bytes> clustering;
  private final ColumnCells statics;
  private final ColumnCells cells;

  /** A value of several cells is put together once, however often a query selects it. */
  private @Nullable Map<String, Bytes> assembled;

  /** One cell of a collection or a user type, whose name ends in {@code key}. */
  public record Element(Bytes key, Cell cell) {}

  CqlRow(
      Supplier<List<Bytes>> keyParts,
      List<Bytes> clustering,
      ColumnCells statics,
      ColumnCells cells) {
    this.keyParts = keyParts;
    this.clustering = clustering;
    this.statics = statics;
    this.cells = cells;
  }

  public List<Bytes> clustering() {
    return clustering;
  }

  public boolean hasStatics() {
    return !statics.isEmpty();
  }

  /** The cell of a single-cell column outside the primary key. */
  public @Nullable Cell cell(Column column) {
    return (column.isStatic() ? statics : cells).cell(column);
  }

  /** The cells of a multi-cell column, in order. */
  public List<Element> elements(Column column) {
    return (column.isStatic() ? statics : cells).elements(column);
  }

  /** A column's value. A collection without elements is null. */
  public @Nullable Bytes value(Column column) {
    if (column.isPrimaryKey()) {
      List<Bytes> parts = column.isPartitionKey() ? keyParts.get() : clustering;
      return column.position() < parts.size() ? parts.get(column.position()) : null;
    }
    if (!column.isMultiCell()) {
      Cell cell = cell(column);
      return cell == null ? null : cell.value();
    }
    List<Element> elements = elements(column);
    if (elements.isEmpty()) {
      return null;
    }
    if (assembled == null) {
      assembled = new HashMap<>();
    }
    return assembled.computeIfAbsent(
        column.name(),
        name ->
            column.type() instanceof UserType user
                ? assemble(user, elements)
                : column.collection().orElseThrow().encode(items(column)));
  }

  private static Bytes assemble(UserType type, List<Element> cells) {
    List<@Nullable Bytes> fields = new ArrayList<>(Collections.nCopies(type.parts().size(), null));
    for (Element element : cells) {
      int position = element.key.getUnsignedShort(0);
      if (position < fields.size()) {
        fields.set(position, element.cell.value());
      }
    }
    return TupleType.encode(fields);
  }

  /** A collection's elements, or a map's keys and values in turn. */
  public List<Bytes> items(Column column) {
    CollectionType type = column.collection().orElseThrow();
    if (!column.isMultiCell()) {
      Bytes whole = value(column);
      return whole == null ? List.of() : type.decode(whole);
    }
    List<Bytes> items = new ArrayList<>();
    for (Element element : elements(column)) {
      if (type.kind() != CollectionType.Kind.LIST) {
        items.add(element.key);
      }
      if (type.kind() != CollectionType.Kind.SET) {
        items.add(element.cell.value());
      }
    }
    return items;
  }

  /** What a map column holds under a key. */
  public @Nullable Bytes entry(Column map, Bytes key) {
    DataType keyType = map.collection().orElseThrow().cellKeyType();
    List<Bytes> items = items(map);
    for (int i = 0; i < items.size(); i += 2) {
      if (keyType.compare(items.get(i), key) == 0) {
        return items.get(i + 1);
      }
    }
    return null;
  }
}
