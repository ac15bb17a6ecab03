package dev.heirloom.type;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/**
 * A CQL list, set or map. A whole value is a 32-bit count followed by {@link Fields}: the elements,
 * or a map's keys and values in turn. Its text form is hex, as in Cassandra.
 *
 * @param parameters the type of the elements, or those of a map's keys and values
 * @param frozen whether a column stores the whole value in one cell, not a cell for each element
 */
public record CollectionType(Kind kind, List<DataType> parameters, boolean frozen)
    implements OpaqueType {

  /** The three shapes of collection. */
  public enum Kind {
    LIST("ListType"),
    SET("SetType"),
    MAP("MapType");

    private final String simpleName;

    Kind(String simpleName) {
      this.simpleName = simpleName;
    }

    /** How many type parameters it takes, and so how many items make one element. */
    public int arity() {
      return this == MAP ? 2 : 1;
    }
  }

  /** Freezes any collection among the parameters. */
  public CollectionType {
    parameters = parameters.stream().map(CollectionType::freeze).toList();
  }

  /** Whether this is a collection that is not frozen, and so has a cell for each element. */
  public static boolean isMultiCell(DataType type) {
    return type instanceof CollectionType collection && !collection.frozen;
  }

  /** A collection as one value, and any other type as it is. */
  public static DataType freeze(DataType type) {
    return type instanceof CollectionType collection
        ? new CollectionType(collection.kind, collection.parameters, true)
        : type;
  }

  /** Builds a whole value from its items, which must already be in order. */
  public Bytes encode(List<Bytes> items) {
    ByteSink out = new ByteSink().putInt(items.size() / kind.arity());
    items.forEach(item -> Fields.append(item, out));
    return out.view();
  }

  /** The elements, or a map's keys and values in turn. Throws {@link InvalidValueException}. */
  public List<Bytes> decode(Bytes value) {
    List<Bytes> items = new ArrayList<>();
    if (value.isEmpty()) {
      return items;
    }
    int count = Fields.intAt(value, 0);
    for (Bytes item : Fields.split(value, Integer.BYTES)) {
      if (item == null) {
        throw new InvalidValueException("null is not supported inside collections");
      }
      items.add(item);
    }
    if (items.size() != (long) count * kind.arity()) {
      throw new InvalidValueException("A collection does not hold as many elements as it declares");
    }
    return items;
  }

  /** The type of the item at this position in what {@link #decode} returns. */
  public DataType itemType(int position) {
    return parameters.get(position % kind.arity());
  }

  /** The type of the component that ends the name of an element's cell. */
  public DataType cellKeyType() {
    return kind == Kind.LIST ? ScalarType.TIME_UUID : parameters.get(0);
  }

  @Override
  public DataType cellValueType() {
    if (frozen) {
      return this;
    }
    return kind == Kind.SET ? ScalarType.BYTES : parameters.get(parameters.size() - 1);
  }

  @Override
  public void validate(Bytes value) {
    List<Bytes> items = decode(value);
    for (int i = 0; i < items.size(); i++) {
      itemType(i).validate(items.get(i));
    }
  }

  @Override
  public void appendKey(Bytes value, ByteSink key) {
    key.putByte(value.isEmpty() ? 0 : 1);
    List<Bytes> items = decode(value);
    for (int i = 0; i < items.size(); i++) {
      itemType(i).appendKey(items.get(i), key.putByte(1));
    }
    key.putByte(0);
  }

  @Override
  public String toString() {
    return frozen
        ? PACKAGE + "FrozenType(" + spellInsideFrozen(this) + ")"
        : parameters.stream()
            .map(Object::toString)
            .collect(joining(",", PACKAGE + kind.simpleName + "(", ")"));
  }

  /** Inside a frozen value everything is frozen, so its name does not say so again. */
  static String spellInsideFrozen(DataType type) {
    return type instanceof CollectionType collection
        ? collection.parameters.stream()
            .map(CollectionType::spellInsideFrozen)
            .collect(joining(",", PACKAGE + collection.kind.simpleName + "(", ")"))
        : type.toString();
  }
}
