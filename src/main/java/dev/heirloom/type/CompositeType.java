package dev.heirloom.type;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Values of up to one component for each type, compared in turn: {@code (a, BEFORE) < (a) < (a, b)
 * < (a, AFTER)}. See {@link Composite} for the bytes.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public record CompositeType(List<DataType> types) implements DataType {
  /** Throws {@link InvalidValueException} if there are no types. */
  public CompositeType {
    if (types.isEmpty()) {
      throw new InvalidValueException("Nonsensical empty parameter list for CompositeType");
    }
    types = List.copyOf(types);
  }

  /** The type whose components have these types, in order. */
  public static CompositeType of(DataType... types) {
    return new CompositeType(List.of(types));
  }

  @Override
  public List<DataType> parts() {
    return types;
  }

  @Override
  public DataType withParts(List<DataType> parts) {
    return new CompositeType(parts);
  }

  @Override
  public void validate(Bytes value) {
    Bytes previous = Bytes.EMPTY;
    int position = Composite.firstComponent(value);
    for (int i = 0; position < value.length(); i++) {
      if (i == types.size()) {
        throw new InvalidValueException("Too many bytes for comparator");
      }
      Bytes component = Composite.checkedComponentAt(value, position, i);
      types.get(i).following(previous).validate(component);
      previous = component;
      position = Composite.endOfComponent(value, position);
    }
  }

  @Override
  public int compare(Bytes a, Bytes b) {
    if (a.isEmpty() || b.isEmpty()) {
      return a.length() - b.length();
    }
    int inA = Composite.firstComponent(a);
    int inB = Composite.firstComponent(b);
    int order = inB - inA;
    int identical = a.commonPrefixLength(b);
    int previous = inA;
    for (int i = 0; order == 0 && inA < a.length() && inB < b.length(); i++) {
      int endA = Composite.endOfComponent(a, inA);
      int endB = Composite.endOfComponent(b, inB);
      // Neighbouring names mostly start alike, and the same bytes are equal in every type.
      if (endA > identical) {
        DataType type =
            types.get(i).following(i == 0 ? Bytes.EMPTY : Composite.componentAt(a, previous));
        order = type.compare(Composite.componentAt(a, inA), Composite.componentAt(b, inB));
        order = order != 0 ? order : a.get(endA - 1) - b.get(endB - 1);
      }
      previous = inA;
      inA = endA;
      inB = endB;
    }
    return order != 0 ? order : (a.length() - inA) - (b.length() - inB);
  }

  /**
   * @hidden
   */
  @Override
  public void appendKey(Bytes value, ByteSink key) {
    int position = Composite.firstComponent(value);
    if (!value.isEmpty()) {
      key.putByte(position > 0 ? 1 : 2);
    }
    Bytes previous = Bytes.EMPTY;
    for (int i = 0; position < value.length(); i++) {
      Bytes component = Composite.componentAt(value, position);
      position = Composite.endOfComponent(value, position);
      types.get(i).following(previous).appendKey(component, key.putByte(1));
      key.putByte(value.get(position - 1) ^ 0x80);
      previous = component;
    }
    key.putByte(0);
  }

  /**
   * @hidden
   */
  @Override
  public boolean keepsKeysOf(DataType older) {
    return older instanceof CompositeType && keepKeys(types, older.parts());
  }

  @Override
  public String format(Bytes value) {
    Composite composite = Composite.decode(value);
    List<String> parts = new ArrayList<>();
    Bytes previous = Bytes.EMPTY;
    for (Bytes component : composite.components()) {
      parts.add(types.get(parts.size()).following(previous).format(component));
      previous = component;
    }
    return new CompositeText(parts, composite.end()).join();
  }

  @Override
  public Bytes parse(String text) {
    CompositeText split = CompositeText.split(text);
    if (split.parts().size() > types.size()) {
      throw new InvalidValueException(
          "%d components were given, and the type has %d; write a colon inside one as \\:"
              .formatted(split.parts().size(), types.size()));
    }
    List<Bytes> components = new ArrayList<>();
    Bytes previous = Bytes.EMPTY;
    for (String part : split.parts()) {
      previous = types.get(components.size()).following(previous).parse(part);
      components.add(previous);
    }
    return Composite.of(components).withEnd(split.end()).encode();
  }

  @Override
  public String toString() {
    return types.stream()
        .map(Object::toString)
        .collect(joining(",", PACKAGE + "CompositeType(", ")"));
  }

  /** Whether each of the older types has a successor that keeps its keys. More may follow. */
  static boolean keepKeys(List<DataType> newer, List<DataType> older) {
    return older.size() <= newer.size()
        && IntStream.range(0, older.size()).allMatch(i -> newer.get(i).keepsKeysOf(older.get(i)));
  }
}
