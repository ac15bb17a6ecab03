package dev.heirloom.cql.parse;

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

  @Override
  public String toString() {
    return symbol;
  }
}
