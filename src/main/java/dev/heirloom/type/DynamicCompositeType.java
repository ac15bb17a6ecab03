package dev.heirloom.type;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Composites whose components each bring their own type, by name or by a one-character alias.
 * Components of different types sort by the names of those types, never by alias or value.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public record DynamicCompositeType(Map<Character, DataType> aliases) implements DataType {
  private static final int ALIAS_FLAG = 0x8000;

  /**
   * One component of a value.
   *
   * @param label the alias, or the type's name as the client spelled it
   * @param end the end-of-component byte; unlike a {@link CompositeType}, a name may store one
   */
  public record Component(String label, DataType type, Bytes value, int end) {}

  /** Throws {@link InvalidValueException} if an alias names a type that no component may have. */
  public DynamicCompositeType {
    aliases.values().forEach(DynamicCompositeType::rank);
    aliases = Collections.unmodifiableMap(new LinkedHashMap<>(aliases));
  }

  /** Takes a value apart, or throws {@link InvalidValueException}. */
  public List<Component> decode(Bytes encoded) {
    List<Component> components = new ArrayList<>(4);
    for (int position = 0; position < encoded.length(); ) {
      int index = components.size();
      if (encoded.length() - position < 2) {
        throw new InvalidValueException(
            "Not enough bytes to header of the comparator part of component " + index);
      }
      int header = encoded.getUnsignedShort(position);
      boolean isAlias = (header & ALIAS_FLAG) != 0;
      int valueAt = position + 2 + (isAlias ? 0 : header);
      if (valueAt > encoded.length()) {
        throw new InvalidValueException(
            "Not enough bytes to read comparator name of component " + index);
      }
      String label =
          isAlias
              ? Character.toString(header & 0xff)
              : encoded.slice(position + 2, valueAt).toUtf8();
      DataType type = isAlias ? aliased(label, index) : DataType.named(label);
      Bytes value = Composite.checkedComponentAt(encoded, valueAt, index);
      position = Composite.endOfComponent(encoded, valueAt);
      components.add(new Component(label, type, value, encoded.get(position - 1)));
    }
    return components;
  }

  /** The value with these components. A label of one character is written as an alias. */
  public Bytes encode(List<Component> components) {
    ByteSink out = new ByteSink();
    for (Component component : components) {
      if (component.label.length() == 1) {
        out.putShort(ALIAS_FLAG | component.label.charAt(0));
      } else {
        Bytes name = Bytes.ofUtf8(component.label);
        out.putShort(name.length()).put(name);
      }
      Composite.appendComponent(component.value, component.end, out);
    }
    return out.view();
  }

  @Override
  public void validate(Bytes value) {
    for (Component component : decode(value)) {
      rank(component.type);
      component.type.validate(component.value);
    }
  }

  @Override
  public int compare(Bytes a, Bytes b) {
    return key(a).compareTo(key(b));
  }

  /**
   * @hidden
   */
  @Override
  public void appendKey(Bytes value, ByteSink key) {
    for (Component component : decode(value)) {
      key.putByte(1).putEscaped(Bytes.ofUtf8(rank(component.type)));
      component.type.appendKey(component.value, key);
      key.putByte(component.end ^ 0x80);
    }
    key.putByte(0);
  }

  /**
   * @hidden
   */
  @Override
  public boolean keepsKeysOf(DataType older) {
    return older instanceof DynamicCompositeType fewer
        && aliases.entrySet().containsAll(fewer.aliases.entrySet());
  }

  @Override
  public String format(Bytes value) {
    List<String> parts = new ArrayList<>();
    int end = Composite.EXACT;
    for (Component component : decode(value)) {
      parts.add(component.label + "@" + component.type.format(component.value));
      end = component.end;
    }
    return new CompositeText(parts, end).join();
  }

  @Override
  public Bytes parse(String text) {
    CompositeText split = CompositeText.split(text);
    List<Component> components = new ArrayList<>();
    for (String part : split.parts()) {
      int separator = part.indexOf('@', 1);
      if (separator < 0) {
        throw new InvalidValueException(
            "Component %d needs its type, as in s@text or UTF8Type@text"
                .formatted(components.size()));
      }
      String label = part.substring(0, separator);
      DataType type = separator == 1 ? aliased(label, components.size()) : DataType.named(label);
      int end = components.size() == split.parts().size() - 1 ? split.end() : Composite.EXACT;
      components.add(new Component(label, type, type.parse(part.substring(separator + 1)), end));
    }
    Bytes value = encode(components);
    validate(value);
    return value;
  }

  @Override
  public String toString() {
    return aliases.entrySet().stream()
        .map(alias -> alias.getKey() + "=>" + alias.getValue())
        .collect(joining(",", PACKAGE + "DynamicCompositeType(", ")"));
  }

  private DataType aliased(String alias, int index) {
    DataType type = aliases.get(alias.charAt(0));
    if (type == null) {
      throw new InvalidValueException("Cannot find comparator for component " + index);
    }
    return type;
  }

  /** Where a type sorts among the others. Nested composites have no consistent place. */
  private static String rank(DataType type) {
    if (type instanceof ScalarType scalar) {
      return scalar.simpleName();
    }
    if (type instanceof ReversedType reversed && reversed.base() instanceof ScalarType scalar) {
      return "ReversedType" + scalar.simpleName();
    }
    throw new InvalidValueException(type + " cannot be a component of a DynamicCompositeType");
  }
}
