package dev.heirloom.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.ColumnToCollectionType;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds and takes apart the names of one table's cells, as its {@link Layout} says. All names
 * given to it must be valid under the comparator.
 */
public record CellLayout(Layout layout, DataType comparator) {
  /** The comparator's components, or the comparator alone if it is not a composite. */
  public List<DataType> nameTypes() {
    return componentsOf(comparator);
  }

  /** A composite's components, or any other type alone. */
  public static List<DataType> componentsOf(DataType type) {
    return type instanceof CompositeType composite ? composite.types() : List.of(type);
  }

  /** The type of a key or a name that has these components. */
  public static DataType joined(List<DataType> components) {
    return components.size() == 1 ? components.get(0) : new CompositeType(components);
  }

  /** The type of the names that a row holds directly: those of super columns, if it has any. */
  public DataType outerNameType() {
    return layout == Layout.SUPER ? nameTypes().get(0) : comparator;
  }

  /** The type of the names that hold values: those of subcolumns, in a super family. */
  public DataType innerNameType() {
    return layout == Layout.SUPER ? nameTypes().get(1) : comparator;
  }

  /** In the CQL layout, how many components of a cell's name come before that of its column. */
  public int clusteringWidth() {
    List<DataType> types = nameTypes();
    return types.size() - (types.get(types.size() - 1) instanceof ColumnToCollectionType ? 2 : 1);
  }

  /** The part of a cell's name under which its column may be declared. It is empty if missing. */
  public Bytes columnNameIn(Bytes cellName) {
    return switch (layout) {
      case DENSE, STATIC -> cellName;
      case SUPER -> requireNonNullElse(component(cellName, 1), Bytes.EMPTY);
      case CQL -> requireNonNullElse(component(cellName, clusteringWidth()), Bytes.EMPTY);
    };
  }

  /** In the CQL layout, the key of the collection's element that a cell holds, if it holds one. */
  public @Nullable Bytes elementIn(Bytes cellName) {
    return component(cellName, clusteringWidth() + 1);
  }

  public static Bytes superColumnIn(Bytes cellName) {
    return requireNonNull(component(cellName, 0));
  }

  public static Bytes subcolumnIn(Bytes cellName) {
    return requireNonNull(component(cellName, 1));
  }

  /** One component of a composite name or key, or null if it has too few. */
  public static @Nullable Bytes component(Bytes composite, int index) {
    List<Bytes> components = Composite.decode(composite).components();
    return index < components.size() ? components.get(index) : null;
  }
}
