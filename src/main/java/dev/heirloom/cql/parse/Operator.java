package dev.heirloom.cql.parse;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import org.jspecify.annotations.Nullable;

/** How a relation compares. */
public enum Operator {
  EQ("="),
  NOT_EQ("!="),
  LT("<"),
  LTE("<="),
  GT(">"),
  GTE(">="),
  IN("IN"),
  CONTAINS("CONTAINS"),
  CONTAINS_KEY("CONTAINS KEY");

  private final String symbol;

  Operator(String symbol) {
    this.symbol = symbol;
  }

  public boolean isLowerBound() {
    return this == GT || this == GTE;
  }

  public boolean isContains() {
    return this == CONTAINS || this == CONTAINS_KEY;
  }

  public boolean isRange() {
    return isLowerBound() || this == LT || this == LTE;
  }

  /** Whether a comparator's result, with the column on the left, satisfies this operator. */
  public boolean accepts(int order) {
    return switch (this) {
      case EQ, IN, CONTAINS, CONTAINS_KEY -> order == 0;
      case NOT_EQ -> order != 0;
      case LT -> order < 0;
      case LTE -> order <= 0;
      case GT -> order > 0;
      case GTE -> order >= 0;
    };
  }

  /**
   * Whether a stored value relates so to a given one, in the type's ascending order. This is false
   * for a null, and for bytes that Thrift wrote before the column had this type.
   */
  public boolean holds(DataType type, @Nullable Bytes stored, Bytes given) {
    // A counter's type has no order of its own.
    DataType order = type == ScalarType.COUNTER ? ScalarType.LONG : type.unreversed();
    return stored != null && type.accepts(stored) && accepts(order.compare(stored, given));
  }

  @Override
  public String toString() {
    return symbol;
  }
}
