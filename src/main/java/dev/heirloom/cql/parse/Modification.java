package dev.heirloom.cql.parse;

import dev.heirloom.model.Permissions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT, UPDATE or DELETE.
 *
 * @param assignments for an INSERT, all its columns; for a DELETE, those it names, set to null
 * @param where none for an INSERT
 * @param json for INSERT JSON, which has no assignments
 */
public record Modification(
    Kind kind,
    QualifiedName table,
    List<Assignment> assignments,
    List<Relation> where,
    Using using,
    Guard guard,
    @Nullable JsonRow json)
    implements Statement {

  /** The statement's first word. */
  public enum Kind {
    INSERT,
    UPDATE,
    DELETE
  }

  /** What becomes of one column, or of one element of it. */
  public record Assignment(Relation.Place place, Action action, Term operand) {}

  /** The forms {@code c = x}, {@code c = c + x}, {@code c = c - x} and {@code c = x + c}. */
  public enum Action {
    SET,
    ADD,
    SUBTRACT,
    PREPEND
  }

  /**
   * The text of a row as a JSON object.
   *
   * @param leavesOthers whether the columns that it omits keep their values, or become null
   */
  public record JsonRow(Term text, boolean leavesOthers) {}

  /** The USING clause. */
  public record Using(@Nullable Term timestamp, @Nullable Term ttl) {}

  /** The IF clause. At most one of its three forms is present. */
  public record Guard(boolean ifExists, boolean ifNotExists, List<Relation> conditions) {
    public static final Guard NONE = new Guard(false, false, List.of());
  }

  public boolean isConditional() {
    return !guard.equals(Guard.NONE);
  }

  /** A condition's outcome reveals what is stored, so it takes the right to read as well. */
  @Override
  public void authorize(Permissions permissions) {
    permissions.require(Permissions.Right.WRITE, table.keyspace());
    if (isConditional()) {
      permissions.require(Permissions.Right.READ, table.keyspace());
    }
  }
}
