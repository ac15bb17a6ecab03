package dev.heirloom.server.calls;

import static dev.heirloom.model.RequestException.invalid;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.type.Bytes;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The prepared statements of all connections, by id. As in Cassandra an id follows from the text,
 * so it means the same after a restart and on every server.
 */
final class CqlStatements {
  private static final int LONGEST_TEXT = 256 << 10;

  /** Characters of text in all, where each statement counts as at least {@link #LEAST_WEIGHT}. */
  private static final int CAPACITY = 2 << 20;

  private static final int LEAST_WEIGHT = 200;

  private final Cache<Integer, Entry> byId =
      Caffeine.newBuilder()
          .maximumWeight(CAPACITY)
          .weigher((Integer id, Entry entry) -> Math.max(LEAST_WEIGHT, entry.source.length()))
          .executor(Runnable::run)
          .build();

  private record Entry(String source, QueryEngine.Prepared statement) {}

  int add(String text, @Nullable String keyspace, QueryEngine.Prepared statement) {
    if (text.length() > LONGEST_TEXT) {
      throw invalid(
          "A prepared statement may have at most " + LONGEST_TEXT + " characters; bind its values");
    }
    Entry entry = new Entry((keyspace == null ? "" : keyspace) + "\n" + text, statement);
    // An id has only 32 bits. Cassandra lets a colliding statement take it over; here it moves on.
    for (int id = idOf(entry.source); ; id++) {
      Entry owner =
          byId.asMap()
              .merge(id, entry, (old, fresh) -> old.source.equals(fresh.source) ? fresh : old);
      if (owner.source.equals(entry.source)) {
        return id;
      }
    }
  }

  QueryEngine.Prepared get(int id) {
    Entry entry = byId.getIfPresent(id);
    if (entry == null) {
      throw invalid(
          "Prepared query with ID %d not found (either the query was not prepared on this host, or it has been evicted from the cache)"
              .formatted(id));
    }
    return entry.statement;
  }

  private static int idOf(String source) {
    return UUID.nameUUIDFromBytes(Bytes.ofUtf8(source).toArray()).hashCode();
  }
}
