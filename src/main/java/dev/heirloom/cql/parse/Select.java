package dev.heirloom.cql.parse;

import dev.heirloom.model.Permissions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query.
 *
 * @param json whether each row is answered as one JSON object
 * @param selectors none for {@code *}
 */
public record Select(
    QualifiedName table,
    boolean json,
    boolean distinct,
    List<Selector> selectors,
    List<Relation> where,
    List<String> groupBy,
    List<Ordering> orderBy,
    @Nullable Term perPartitionLimit,
    @Nullable Term limit,
    boolean allowFiltering)
    implements Statement {

  /** A column of the result. */
  public record Selector(Term term, @Nullable String alias) {}

  /** The system views are open to all, since they show only what the caller may see. */
  @Override
  public void authorize(Permissions permissions) {
    if (!table.isSystemView()) {
      permissions.require(Permissions.Right.READ, table.keyspace());
    }
  }

  /** One column of an ORDER BY. */
  public record Ordering(String column, boolean descending) {}
}
