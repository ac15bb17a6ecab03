package dev.heirloom.bulk;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.RemoteTable.Position;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one cell holds of a CQL value: an element of a collection, a field of a user type that is
 * not frozen, or else the whole.
 *
 * @param index its place among the elements or fields
 */
public record ValuePart(Address address, Bytes value, int index) {
  /** The cells that store a column's value in a row. A null field has none. */
  public static List<ValuePart> split(
      RemoteTable table, Bytes key, List<Bytes> row, TableColumn column, Bytes value) {
    Function<@Nullable Bytes, Address> address =
        element -> table.address(key, new Position(row, column, element));
    CollectionType type = column.elements();
    if (type == null) {
      return List.of(new ValuePart(address.apply(null), value, 0));
    }
    List<ValuePart> parts = new ArrayList<>();
    if (column.type() instanceof UserType user) {
      List<@Nullable Bytes> fields = user.decode(value);
      for (int i = 0; i < fields.size(); i++) {
        Bytes field = fields.get(i);
        if (field != null) {
          parts.add(new ValuePart(address.apply(new ByteSink().putShort(i).view()), field, i));
        }
      }
      return parts;
    }
    List<Bytes> items = type.decode(value);
    int arity = type.kind().arity();
    for (int i = 0; i < items.size(); i += arity) {
      Bytes name = column.isList() ? RemoteTable.listElement(i) : items.get(i);
      Bytes content =
          type.kind() == CollectionType.Kind.SET ? Bytes.EMPTY : items.get(i + arity - 1);
      parts.add(new ValuePart(address.apply(name), content, parts.size()));
    }
    return parts;
  }

  /** The reverse of {@link #split}, for one or more cells in their stored order. */
  public static Bytes join(RemoteTable table, TableColumn column, List<LiveCell> cells) {
    CollectionType type = column.elements();
    if (type == null) {
      return cells.get(0).value();
    }
    if (column.type() instanceof UserType user) {
      List<@Nullable Bytes> fields =
          new ArrayList<>(Collections.nCopies(user.fieldNames().size(), null));
      cells.forEach(cell -> fields.set(elementOf(table, cell).getUnsignedShort(0), cell.value()));
      return TupleType.encode(fields);
    }
    List<Bytes> items = new ArrayList<>();
    for (LiveCell cell : cells) {
      if (type.kind() != CollectionType.Kind.LIST) {
        items.add(elementOf(table, cell));
      }
      if (type.kind() != CollectionType.Kind.SET) {
        items.add(cell.value());
      }
    }
    return type.encode(items);
  }

  private static Bytes elementOf(RemoteTable table, LiveCell cell) {
    return requireNonNull(requireNonNull(table.position(cell.address())).element());
  }
}
