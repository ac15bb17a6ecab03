package dev.heirloom.cql;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Batch;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Permissions;
import dev.heirloom.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs CQL3 statements, for any number of threads. It checks the caller's rights, and fails with
 * {@link dev.heirloom.model.RequestException}. Collections are in the bytes of {@link
 * dev.heirloom.type.CollectionType}, both ways.
 */
public interface QueryEngine {
  /** Runs a statement once. */
  default Result execute(
      String statement, Caller caller, Arguments arguments, QueryOptions options) {
    return arguments.values().isEmpty()
        ? execute(statement, caller, levelOf(arguments, options))
        : prepare(statement, caller).execute(arguments, caller.permissions(), options);
  }

  /** Runs a statement that has no bind markers, and answers all its rows. */
  default Result execute(String statement, Caller caller, Consistency consistency) {
    return execute(statement, caller, Arguments.NONE, QueryOptions.at(consistency));
  }

  /** Checks a statement, and ties its unqualified names to the caller's keyspace. */
  Prepared prepare(String statement, Caller caller);

  /** Runs modifications that this engine has prepared as one batch. */
  default Result executeBatch(
      Batch.Kind kind, List<Bound> statements, Permissions permissions, QueryOptions options) {
    throw invalid("This back end takes a batch only as one BEGIN BATCH statement");
  }

  private static Consistency levelOf(Arguments arguments, QueryOptions options) {
    if (!arguments.unset().isEmpty()
        || !options.equals(QueryOptions.at(options.consistency(), options.asCassandra22()))) {
      throw invalid("This back end takes no unset values, and no options but a consistency level");
    }
    return options.consistency();
  }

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
    default List<Result.Column> resultColumns() {
      return List.of();
    }

    /**
     * Which variable gives each column of the partition key, so that a driver can pick a replica.
     * It is empty unless variables give all of them.
     */
    default List<Integer> partitionKeyPositions() {
      return List.of();
    }

    /** Whether the schema has changed so that preparing it again would give another answer. */
    default boolean isStale() {
      return false;
    }

    default Result execute(Arguments arguments, Permissions permissions, QueryOptions options) {
      return execute(
          arguments.inOrderOf(variables()).values(), permissions, levelOf(arguments, options));
    }

    /** Runs the statement with a value for each variable, and answers all its rows. */
    default Result execute(
        List<@Nullable Bytes> values, Permissions permissions, Consistency consistency) {
      return execute(Arguments.of(values), permissions, QueryOptions.at(consistency));
    }
  }
}
