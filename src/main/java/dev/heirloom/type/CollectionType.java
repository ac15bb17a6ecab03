package dev.heirloom.type;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A CQL list, set or map. A whole value is a 32-bit count followed by the elements, or by a map's
 * keys and values in turn, each after its 32-bit length. Its text form is hex, as in Cassandra.
 *
 * @param parameters the type of the elements, or those of a map's keys and values
 * @param frozen whether a column stores the whole value in one cell, not a cell for each element
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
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

  /** Freezes the parameters. */
  public CollectionType {
    parameters = parameters.stream().map(CollectionType::freeze).toList();
  }

  /** Whether this is a collection or a user type that is not frozen, and so takes several cells. */
  public static boolean isMultiCell(DataType type) {
    return (type instanceof CollectionType collection && !collection.frozen)
        || (type instanceof UserType user && !user.frozen());
  }

  /** A collection or a user type as one value, and any other type as it is. */
  public static DataType freeze(DataType type) {
    if (!isMultiCell(type)) {
      return type;
    }
    return type instanceof CollectionType collection
        ? new CollectionType(collection.kind, collection.parameters, true)
        : ((UserType) type).withFrozen(true);
  }

  /** Builds a whole value from its items, which must already be in order. */
  public Bytes encode(List<Bytes> items) {
    ByteSink out = new ByteSink().putInt(items.size() / kind.arity());
    items.forEach(item -> Fields.append(item, out));
    return out.view();
  }

  /** Builds a whole value. A set's or a map's keys are sorted, and the last of equal ones wins. */
  public Bytes sortAndEncode(List<Bytes> items) {
    if (kind == Kind.LIST) {
      return encode(items);
    }
    Map<Bytes, List<Bytes>> elements = new TreeMap<>(cellKeyType());
    for (int i = 0; i < items.size(); i += kind.arity()) {
      elements.put(items.get(i), items.subList(i, i + kind.arity()));
    }
    return encode(elements.values().stream().flatMap(List::stream).toList());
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

  /**
   * @hidden
   */
  @Override
  public DataType cellValueType() {
    if (frozen) {
      return this;
    }
    return kind == Kind.SET ? ScalarType.BYTES : parameters.get(parameters.size() - 1);
  }

  @Override
  public List<DataType> parts() {
    return parameters;
  }

  @Override
  public DataType withParts(List<DataType> parts) {
    return new CollectionType(kind, parts, frozen);
  }

  @Override
  public void validate(Bytes value) {
    List<Bytes> items = decode(value);
    for (int i = 0; i < items.size(); i++) {
      itemType(i).validate(items.get(i));
    }
  }

  /**
   * @hidden
   */
  @Override
  public void appendKey(Bytes value, ByteSink key) {
    key.putByte(value.isEmpty() ? 0 : 1);
    List<Bytes> items = decode(value);
    for (int i = 0; i < items.size(); i++) {
      itemType(i).appendKey(items.get(i), key.putByte(1));
    }
    key.putByte(0);
  }

  /**
   * @hidden
   */
  @Override
  public boolean keepsKeysOf(DataType older) {
    return older instanceof CollectionType other
        && other.kind == kind
        && other.frozen == frozen
        && CompositeType.keepKeys(parameters, other.parameters);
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
