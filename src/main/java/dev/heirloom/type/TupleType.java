package dev.heirloom.type;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A CQL tuple: up to one of {@link Fields} for each type, compared in turn with null first. Its
 * text form is hex.
 */
public record TupleType(List<DataType> types) implements OpaqueType {
  /** Freezes any collection among the types. */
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
  public void validate(Bytes value) {
    List<@Nullable Bytes> fields = decode(value);
    for (int i = 0; i < fields.size(); i++) {
      Bytes field = fields.get(i);
      if (field != null) {
        types.get(i).validate(field);
      }
    }
  }

  @Override
  public void appendKey(Bytes value, ByteSink key) {
    List<@Nullable Bytes> fields = decode(value);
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
