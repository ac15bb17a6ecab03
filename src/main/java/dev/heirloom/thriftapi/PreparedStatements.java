package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.QueryEngine;
import dev.heirloom.server.StatementCache;
import org.jspecify.annotations.Nullable;

/** Prepared statements by Thrift's ids, which have only 32 bits. */
final class PreparedStatements {
  private final StatementCache<Integer, QueryEngine.Prepared> cache =
      new StatementCache<>((digest, taken) -> digest.hashCode() + taken);

  int add(String text, @Nullable String keyspace, QueryEngine.Prepared statement) {
    return cache.add(text, keyspace, statement);
  }

  QueryEngine.Prepared get(int id) {
    QueryEngine.Prepared statement = cache.find(id);
    if (statement == null) {
      throw invalid(
          "Prepared query with ID "
              + id
              + " not found (either the query was not prepared on this host,"
              + " or it has been evicted from the cache)");
    }
    return statement;
  }
}
