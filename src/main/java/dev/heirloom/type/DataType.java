package dev.heirloom.type;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * A comparator or validator. Types are values: equal ones behave alike, and {@code toString} gives
 * the canonical, fully qualified name that {@link #named} reads back.
 *
 * <p>Only {@link #validate} and {@link #parse} take unchecked input. Different bytes may compare
 * equal, as the integers {@code 01} and {@code 0001} do; they then name the same column.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public interface DataType extends Comparator<Bytes> {
  /** What clients know these types by. No class of this package is ever loaded. */
  String PACKAGE = "org.apache.cassandra.db.marshal.";

  /**
   * Reads a type as clients spell it, such as {@code CompositeType(UTF8Type,LongType(reversed))}.
   *
   * @throws InvalidValueException if it is unknown or malformed
   */
  static DataType named(String spelling) {
    return TypeParser.parse(spelling);
  }

  /** Throws {@link InvalidValueException} unless this type can hold {@code value}. */
  void validate(Bytes value);

  /**
   * Appends a key for {@code value}. Two laws hold: keys sort as unsigned bytes exactly as their
   * values {@link #compare}, and no key is a prefix of another. Keys are stored, so they must never
   * change.
   *
   * @hidden
   */
  void appendKey(Bytes value, ByteSink key);

  /** The value in Cassandra's text form. Except for rare spellings, it parses back. */
  String format(Bytes value);

  /** The value that {@code text} spells, or an {@link InvalidValueException}. */
  Bytes parse(String text);

  /** Whether {@link #validate} would pass. */
  default boolean accepts(Bytes value) {
    try {
      validate(value);
      return true;
    } catch (InvalidValueException e) {
      return false;
    }
  }

  /**
   * Whether this can replace {@code older}: it accepts all its values, under the same keys.
   *
   * @hidden
   */
  default boolean keepsKeysOf(DataType older) {
    return equals(older);
  }

  /**
   * The key of {@link #appendKey}, alone.
   *
   * @hidden
   */
  default Bytes key(Bytes value) {
    ByteSink key = new ByteSink(value.length() + 16);
    appendKey(value, key);
    return key.view();
  }

  /** The types that this one is built from, such as a map's key and value. A scalar has none. */
  default List<DataType> parts() {
    return List.of();
  }

  /** Whether this type, or any of its {@link #parts} at any depth, passes the test. */
  default boolean contains(Predicate<DataType> test) {
    return test.test(this) || parts().stream().anyMatch(part -> part.contains(test));
  }

  /** The same kind of type, built from as many other {@link #parts}. */
  default DataType withParts(List<DataType> parts) {
    return this;
  }

  /** Whether this sorts against the order of {@link #unreversed}. */
  default boolean isDescending() {
    return false;
  }

  /** This type in ascending order. */
  default DataType unreversed() {
    return this;
  }

  /**
   * The type of a cell's value in a column of this type. A collection has a cell per element.
   *
   * @hidden
   */
  default DataType cellValueType() {
    return this;
  }

  /**
   * The type of a composite's component, given the value of the one before. Only the element of a
   * CQL collection depends on that: it follows the name of its column.
   *
   * @hidden
   */
  default DataType following(Bytes previousComponent) {
    return this;
  }
}
