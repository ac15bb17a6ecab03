package dev.heirloom.type;

import java.util.ArrayList;
import java.util.List;

/**
 * A value of a {@link CompositeType}, taken apart. Each component is stored as a 16-bit length, the
 * bytes and an end-of-component byte, which only the last may set.
 *
 * @param end how this sorts among names with the same components: {@link #BEFORE} them all, as the
 *     name itself ({@link #EXACT}), or {@link #AFTER} all that extend it
 * @param isStatic whether this names a CQL static cell, which sorts ahead of all others
 */
public record Composite(List<Bytes> components, int end, boolean isStatic) {
  /** The end of a bound that sorts ahead of the name with its components. */
  public static final int BEFORE = -1;

  /** The end of a name. */
  public static final int EXACT = 0;

  /** The end of a bound that sorts after every name that starts with its components. */
  public static final int AFTER = 1;

  static final int STATIC_MARKER = 0xffff;
  static final int LONGEST_COMPONENT = 0xffff;

  /** The name with these components. */
  public static Composite of(List<Bytes> components) {
    return new Composite(components, EXACT, false);
  }

  /** The name with these components. */
  public static Composite of(Bytes... components) {
    return of(List.of(components));
  }

  /** Takes apart bytes that a {@link CompositeType} has validated. */
  public static Composite decode(Bytes encoded) {
    List<Bytes> components = new ArrayList<>(4);
    int position = firstComponent(encoded);
    boolean isStatic = position > 0;
    while (position < encoded.length()) {
      components.add(componentAt(encoded, position));
      position = endOfComponent(encoded, position);
    }
    int end = components.isEmpty() ? EXACT : encoded.get(position - 1);
    return new Composite(components, end, isStatic);
  }

  /** A bound with the same components. */
  public Composite withEnd(int newEnd) {
    return new Composite(components, newEnd, isStatic);
  }

  /** How many bytes {@link #encode} gives. */
  public int length() {
    int length = isStatic ? 2 : 0;
    for (Bytes component : components) {
      length += 2 + component.length() + 1;
    }
    return length;
  }

  /** The bytes that Thrift calls take. */
  public Bytes encode() {
    ByteSink out = new ByteSink(length());
    if (isStatic) {
      out.putShort(STATIC_MARKER);
    }
    for (int i = 0; i < components.size(); i++) {
      appendComponent(components.get(i), i == components.size() - 1 ? end : EXACT, out);
    }
    return out.view();
  }

  static void appendComponent(Bytes component, int end, ByteSink out) {
    if (component.length() > LONGEST_COMPONENT) {
      throw new InvalidValueException(
          "A component has %d bytes, and the most is %d"
              .formatted(component.length(), LONGEST_COMPONENT));
    }
    out.putShort(component.length()).put(component).putByte(end);
  }

  static int firstComponent(Bytes encoded) {
    return encoded.length() >= 2 && encoded.getUnsignedShort(0) == STATIC_MARKER ? 2 : 0;
  }

  static Bytes componentAt(Bytes encoded, int position) {
    return encoded.slice(position + 2, position + 2 + encoded.getUnsignedShort(position));
  }

  /** Where the next component starts. */
  static int endOfComponent(Bytes encoded, int position) {
    return position + 2 + encoded.getUnsignedShort(position) + 1;
  }

  /** Like {@link #componentAt}, for unchecked input; {@code index} is for the message. */
  static Bytes checkedComponentAt(Bytes encoded, int position, int index) {
    int remaining = encoded.length() - position - 2;
    if (remaining < 0) {
      throw new InvalidValueException("Not enough bytes to read value size of component " + index);
    }
    remaining -= encoded.getUnsignedShort(position);
    if (remaining < 0) {
      throw new InvalidValueException("Not enough bytes to read value of component " + index);
    }
    if (remaining == 0) {
      throw new InvalidValueException(
          "Not enough bytes to read the end-of-component byte of component" + index);
    }
    if (remaining > 1 && encoded.get(encoded.length() - remaining) != EXACT) {
      throw new InvalidValueException(
          "Invalid bytes remaining after an end-of-component at component" + index);
    }
    return componentAt(encoded, position);
  }
}
