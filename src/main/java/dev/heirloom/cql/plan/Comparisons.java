package dev.heirloom.cql.plan;

import dev.heirloom.cql.parse.Operator;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import org.jspecify.annotations.Nullable;

/** Compares what is stored with what a statement gives. */
public final class Comparisons {
  private Comparisons() {}

  /**
   * Whether {@code stored operator given} is true in the type's ascending order. It is false for a
   * null, and for bytes that Thrift wrote before the column had this type.
   */
  public static boolean holds(
      DataType type, @Nullable Bytes stored, Operator operator, Bytes given) {
    // A counter's type has no order of its own.
    DataType order = type == ScalarType.COUNTER ? ScalarType.LONG : type.unreversed();
    return stored != null && type.accepts(stored) && operator.accepts(order.compare(stored, given));
  }
}
