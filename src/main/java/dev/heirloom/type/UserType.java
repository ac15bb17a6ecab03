package dev.heirloom.type;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A CQL user-defined type. A whole value has the bytes of a tuple of its fields. Its text form is
 * hex.
 *
 * @param frozen whether a column stores the whole value in one cell, not a cell for each field
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public record UserType(
    String keyspace,
    String name,
    List<String> fieldNames,
    List<DataType> fieldTypes,
    boolean frozen)
    implements OpaqueType {

  /**
   * How the cells of a column that is not frozen are named: like the entries of a map from each
   * field's position to its bytes.
   *
   * @hidden
   */
  public static final CollectionType FIELD_CELLS =
      new CollectionType(
          CollectionType.Kind.MAP, List.of(ScalarType.SHORT, ScalarType.BYTES), false);

  /** Freezes the types of the fields. */
  public UserType {
    fieldNames = List.copyOf(fieldNames);
    fieldTypes = fieldTypes.stream().map(CollectionType::freeze).toList();
  }

  /** The same type, frozen or not. */
  public UserType withFrozen(boolean isFrozen) {
    return new UserType(keyspace, name, fieldNames, fieldTypes, isFrozen);
  }

  /** The type of this name with other fields. */
  public UserType withFields(List<String> names, List<DataType> types) {
    return new UserType(keyspace, name, names, types, frozen);
  }

  /** The tuple type whose values have the same bytes. */
  public TupleType asTuple() {
    return new TupleType(fieldTypes);
  }

  /**
   * The fields of a value. One that was written before the type gained fields has fewer.
   *
   * @throws InvalidValueException if the bytes are malformed
   */
  public List<@Nullable Bytes> decode(Bytes value) {
    return asTuple().decode(value);
  }

  /** The field at a position, or null if the value lacks it. */
  public @Nullable Bytes field(Bytes value, int position) {
    List<@Nullable Bytes> fields = decode(value);
    return position < fields.size() ? fields.get(position) : null;
  }

  @Override
  public List<DataType> parts() {
    return fieldTypes;
  }

  @Override
  public DataType withParts(List<DataType> parts) {
    return withFields(fieldNames, parts);
  }

  /**
   * @hidden
   */
  @Override
  public DataType cellValueType() {
    return frozen ? this : FIELD_CELLS.cellValueType();
  }

  @Override
  public void validate(Bytes value) {
    asTuple().validate(value);
  }

  /**
   * Leaves out trailing nulls, so that a value is still found after its type has gained a field.
   *
   * @hidden
   */
  @Override
  public void appendKey(Bytes value, ByteSink key) {
    List<@Nullable Bytes> fields = decode(value);
    int count = fields.size();
    while (count > 0 && fields.get(count - 1) == null) {
      count--;
    }
    asTuple().appendKey(fields.subList(0, count), key.putByte(value.isEmpty() ? 0 : 1));
  }

  /**
   * @hidden
   */
  @Override
  public boolean keepsKeysOf(DataType older) {
    return older instanceof UserType user && asTuple().keepsKeysOf(user.asTuple());
  }

  /** Cassandra 2.2's name, where every user type is frozen. The other form is Heirloom's own. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",", PACKAGE + "UserType(", ")");
    text.add(keyspace).add(Bytes.ofUtf8(name).toHex());
    for (int i = 0; i < fieldNames.size(); i++) {
      String type = CollectionType.spellInsideFrozen(fieldTypes.get(i));
      text.add(Bytes.ofUtf8(fieldNames.get(i)).toHex() + ":" + type);
    }
    return frozen ? text.toString() : PACKAGE + "UnfrozenType(" + text + ")";
  }
}
