package dev.heirloom.cql.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One comparison after WHERE or IF.
 *
 * @param operand after IN, a {@link Term.Tuple} of the choices or a marker for a list of them
 */
public record Relation(Subject subject, Operator operator, Term operand) {
  /** What stands left of the operator. */
  public sealed interface Subject {}

  /**
   * A column, or a part of one.
   *
   * @param element a position in a list, or a key of a map
   * @param field of a user type
   */
  public record Place(String column, @Nullable Term element, @Nullable String field)
      implements Subject {
    /** A whole column. */
    public Place(String column) {
      this(column, null, null);
    }

    public boolean isWhole() {
      return element == null && field == null;
    }
  }

  /** Clustering columns that are compared together, as in {@code (a, b) > (1, 2)}. */
  public record Columns(List<String> names) implements Subject {}

  /** The token of the partition key's columns. */
  public record TokenOf(List<String> names) implements Subject {}
}
