package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.QueryEngine;
import dev.heirloom.type.Bytes;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The prepared statements of all connections, by id. As in Cassandra an id follows from the text,
 * so it means the same after a restart and on every server.
 */
final class PreparedStatements {
  private static final int LONGEST_TEXT = 256 << 10;

  /** Characters of text in all, where each statement counts as at least {@link #LEAST_WEIGHT}. */
  private static final int CAPACITY = 1 << 20;

  private static final int LEAST_WEIGHT = 100;

  /** Longest unused first. Caffeine will not do: it may turn away the statement just prepared. */
  private final Map<Integer, Entry> byId = new LinkedHashMap<>(16, 0.75f, true);

  private int weight;

  private record Entry(String source, QueryEngine.Prepared statement) {
    int weight() {
      return Math.max(LEAST_WEIGHT, source.length());
    }
  }

  int add(String text, @Nullable String keyspace, QueryEngine.Prepared statement) {
    if (text.length() > LONGEST_TEXT) {
      throw invalid(
          "A prepared statement may have at most " + LONGEST_TEXT + " characters; bind its values");
    }
    String source = (keyspace == null ? "" : keyspace) + "\n" + text;
    return put(idOf(source), new Entry(source, statement));
  }

  synchronized QueryEngine.Prepared get(int id) {
    Entry entry = byId.get(id);
    if (entry == null) {
      throw invalid(
          "Prepared query with ID "
              + id
              + " not found (either the query was not prepared on this host,"
              + " or it has been evicted from the cache)");
    }
    return entry.statement;
  }

  private synchronized int put(int wanted, Entry entry) {
    int id = wanted;
    // An id has only 32 bits. Cassandra lets a colliding statement take it over; here it moves on.
    while (!byId.getOrDefault(id, entry).source.equals(entry.source)) {
      id++;
    }
    if (byId.put(id, entry) == null) {
      weight += entry.weight();
    }
    for (Iterator<Entry> oldest = byId.values().iterator(); weight > CAPACITY; oldest.remove()) {
      weight -= oldest.next().weight();
    }
    return id;
  }

  private static int idOf(String source) {
    return UUID.nameUUIDFromBytes(Bytes.ofUtf8(source).toArray()).hashCode();
  }
}
