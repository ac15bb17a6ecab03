package dev.heirloom.cql;

import dev.heirloom.cql.parse.Batch;
import dev.heirloom.model.Permissions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs CQL3 statements, for any number of threads. It checks the caller's rights, and fails with
 * {@link dev.heirloom.model.RequestException}. Collections are in the bytes of {@link
 * dev.heirloom.type.CollectionType}, both ways.
 */
public interface QueryEngine {
  /** Runs a statement once. */
  Result execute(String statement, Caller caller, Arguments arguments, QueryOptions options);

  /** Checks a statement, and ties its unqualified names to the caller's keyspace. */
  Prepared prepare(String statement, Caller caller);

  /** Runs modifications that this engine has prepared as one batch. */
  Result executeBatch(
      Batch.Kind kind, List<Bound> statements, Permissions permissions, QueryOptions options);

  /**
   * Who is asking.
   *
   * @param keyspace the connection's, if it has chosen one
   */
  record Caller(@Nullable String keyspace, Permissions permissions) {}

  /** One statement of a batch, with its values. */
  record Bound(Prepared statement, Arguments arguments) {}

  /** A statement that any connection may run, each under its own rights. It needs no closing. */
  interface Prepared {
    /** The name and type of each bind marker, in order. */
    List<Result.Column> variables();

    /** The columns that a query had when it was prepared. Other statements have none. */
    List<Result.Column> resultColumns();

    /**
     * Which variable gives each column of the partition key, so that a driver can pick a replica.
     * It is empty unless variables give all of them.
     */
    List<Integer> partitionKeyPositions();

    /** Whether the schema has changed so that preparing it again would give another answer. */
    boolean isStale();

    Result execute(Arguments arguments, Permissions permissions, QueryOptions options);
  }
}
