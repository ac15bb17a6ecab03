package dev.heirloom.server;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.type.Bytes;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The prepared statements of all of a port's connections. As in Cassandra an id follows from the
 * text, so it means the same after a restart and on every server.
 *
 * @param <I> the protocol's ids
 * @param <S> what it keeps of a statement
 */
public final class StatementCache<I, S> {
  private static final int LONGEST_TEXT = 256 << 10;

  /** Characters of text in all, where each statement counts as at least {@link #LEAST_WEIGHT}. */
  private static final int CAPACITY = 1 << 20;

  private static final int LEAST_WEIGHT = 100;

  private final BiFunction<UUID, Integer, I> ids;

  /** Longest unused first. Caffeine will not do: it may turn away the statement just prepared. */
  private final Map<I, Entry<S>> byId = new LinkedHashMap<>(16, 0.75f, true);

  private int weight;

  private record Entry<S>(String source, S statement) {
    int weight() {
      return Math.max(LEAST_WEIGHT, source.length());
    }
  }

  /** {@code ids} makes an id from a statement's digest and the number of ids that were taken. */
  public StatementCache(BiFunction<UUID, Integer, I> ids) {
    this.ids = ids;
  }

  /** Keeps a statement in place of any earlier one of the same text, and returns its id. */
  public I add(String text, @Nullable String keyspace, S statement) {
    if (text.length() > LONGEST_TEXT) {
      throw invalid(
          "A prepared statement may have at most " + LONGEST_TEXT + " characters; bind its values");
    }
    String source = (keyspace == null ? "" : keyspace) + "\n" + text;
    UUID digest = UUID.nameUUIDFromBytes(Bytes.ofUtf8(source).toArray());
    return put(digest, new Entry<>(source, statement));
  }

  /** Null if it was never prepared here, or has been evicted. */
  public synchronized @Nullable S find(I id) {
    Entry<S> entry = byId.get(id);
    return entry == null ? null : entry.statement;
  }

  private synchronized I put(UUID digest, Entry<S> entry) {
    I id = ids.apply(digest, 0);
    // Cassandra lets a colliding statement take an id over; here it moves on.
    for (int taken = 1; !byId.getOrDefault(id, entry).source.equals(entry.source); taken++) {
      id = ids.apply(digest, taken);
    }
    if (byId.put(id, entry) == null) {
      weight += entry.weight();
    }
    for (Iterator<Entry<S>> oldest = byId.values().iterator(); weight > CAPACITY; oldest.remove()) {
      weight -= oldest.next().weight();
    }
    return id;
  }
}
