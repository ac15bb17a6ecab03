package dev.heirloom.cql;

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
  /** Runs a statement that has no bind markers. */
  Result execute(String statement, Caller caller, Consistency consistency);

  /** Checks a statement, and ties its unqualified names to the caller's keyspace. */
  Prepared prepare(String statement, Caller caller);

  /**
   * Who is asking.
   *
   * @param keyspace the connection's, if it has chosen one
   */
  record Caller(@Nullable String keyspace, Permissions permissions) {}

  /** A statement that any connection may run, each under its own rights. It needs no closing. */
  interface Prepared {
    /** The name and type of each bind marker, in order. */
    List<Result.Column> variables();

    /** Runs the statement with one unchecked value for each variable. */
    Result execute(List<@Nullable Bytes> values, Permissions permissions, Consistency consistency);
  }
}
