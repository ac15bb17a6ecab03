package dev.heirloom.model;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;

/** Keeps the rows that have a live cell called {@code name} whose value compares as asked. */
public record Filter(Bytes name, Operator operator, Bytes value) {
  /** How the stored value, on the left, relates to the given one. */
  public enum Operator {
    EQ,
    LT,
    LTE,
    GT,
    GTE;

    /** Whether a comparator's result satisfies this operator. */
    public boolean accepts(int order) {
      return switch (this) {
        case EQ -> order == 0;
        case LT -> order < 0;
        case LTE -> order <= 0;
        case GT -> order > 0;
        case GTE -> order >= 0;
      };
    }
  }

  /** A value written before its column was given another type may not fit it, and never passes. */
  public boolean accepts(Cell cell, Table table) {
    DataType type = table.validatorOf(name);
    return type.accepts(cell.value()) && operator.accepts(type.compare(cell.value(), value));
  }
}
