package dev.heirloom.type;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A CQL tuple: up to one field for each type, compared in turn with null first. Each field is a
 * 32-bit length, which is negative for null, and its bytes. Its text form is hex.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public record TupleType(List<DataType> types) implements OpaqueType {
  /** Freezes the types of the fields. */
  public TupleType {
    types = types.stream().map(CollectionType::freeze).toList();
  }

  /** The tuple with these fields. */
  public static Bytes encode(List<? extends @Nullable Bytes> fields) {
    ByteSink out = new ByteSink();
    fields.forEach(field -> Fields.append(field, out));
    return out.view();
  }

  /** The fields, which may be fewer than the types. Throws {@link InvalidValueException}. */
  public List<@Nullable Bytes> decode(Bytes value) {
    List<@Nullable Bytes> fields = Fields.split(value, 0);
    if (fields.size() > types.size()) {
      throw new InvalidValueException("Invalid remaining data after end of tuple value");
    }
    return fields;
  }

  @Override
  public List<DataType> parts() {
    return types;
  }

  @Override
  public DataType withParts(List<DataType> parts) {
    return new TupleType(parts);
  }

  @Override
  public void validate(Bytes value) {
    List<@Nullable Bytes> fields = decode(value);
    for (int i = 0; i < fields.size(); i++) {
      Bytes field = fields.get(i);
      if (field != null) {
        types.get(i).validate(field);
      }
    }
  }

  /**
   * @hidden
   */
  @Override
  public boolean keepsKeysOf(DataType older) {
    return older instanceof TupleType && CompositeType.keepKeys(types, older.parts());
  }

  /**
   * @hidden
   */
  @Override
  public void appendKey(Bytes value, ByteSink key) {
    appendKey(decode(value), key);
  }

  void appendKey(List<@Nullable Bytes> fields, ByteSink key) {
    for (int i = 0; i < fields.size(); i++) {
      Bytes field = fields.get(i);
      key.putByte(field == null ? 1 : 2);
      if (field != null) {
        types.get(i).appendKey(field, key);
      }
    }
    key.putByte(0);
  }

  @Override
  public String toString() {
    return types.stream()
        .map(CollectionType::spellInsideFrozen)
        .collect(joining(",", PACKAGE + "TupleType(", ")"));
  }
}
