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

  /** A column, or with {@code element} one position of a list or one key of a map. */
  public record Place(String column, @Nullable Term element) implements Subject {}

  /** Clustering columns that are compared together, as in {@code (a, b) > (1, 2)}. */
  public record Columns(List<String> names) implements Subject {}

  /** The token of the partition key's columns. */
  public record TokenOf(List<String> names) implements Subject {}
}
