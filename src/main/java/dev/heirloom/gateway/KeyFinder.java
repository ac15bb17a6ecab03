package dev.heirloom.gateway;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Token;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.type.Bytes;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys of a family's rows. Their cells are read afterwards, since a CQL scan can neither
 * reverse a row nor list one that has no cell in the slice.
 */
record KeyFinder(
    ClusterSession cluster,
    Partitioner partitioner,
    FamilyMapping family,
    Consistency consistency) {
  /** A little more than the 100 rows that Thrift clients ask for by default. */
  private static final int KEYS_PER_PAGE = 200;

  /** Enough to single out one token of a hashed ring. */
  private static final int MOST_HALVINGS = 128;

  /** The keys in {@code range} whose rows pass all filters, in ring order. */
  Cursor<Bytes> keys(KeyRange range, List<Filter> filters) {
    if (range.last() != null && range.last().token().isMinimum()) {
      // No row comes that early, and CQL would take the bound for the end of the ring.
      return Cursor.over(List.of());
    }
    Cursor<Bytes> keys =
        new Walk(range, filters)
            .map(
                key -> {
                  CallContext.current().checkClient();
                  return key;
                });
    return filters.isEmpty() ? keys : passing(keys, filters);
  }

  /** All keys, for work that must go on even if the client who asked for it has left. */
  Cursor<Bytes> allKeys() {
    return new Walk(KeyRange.ALL, List.of());
  }

  /**
   * Cassandra gives up on a query that meets too many tombstones, even if each deleted row has few.
   * The stretch of the ring that is asked for is then halved, until its rows have few enough.
   */
  private final class Walk implements Cursor<Bytes> {
    private final KeyRange range;

    /** Where the stretches end that were cut off the range, the nearest first. */
    private final Deque<Token> cuts = new ArrayDeque<>();

    private @Nullable Filter indexed;
    private Position from;
    private @Nullable Position lastFound;
    private Cursor<Bytes> stretch;

    Walk(KeyRange range, List<Filter> filters) {
      this.range = range;
      indexed = filters.stream().filter(KeyFinder.this::isIndexed).findFirst().orElse(null);
      from = range.first();
      stretch = open(KEYS_PER_PAGE);
    }

    @Override
    public @Nullable Bytes next() {
      for (Bytes key = nextListed(); key != null; key = nextListed()) {
        // CQL bounds a scan by token alone, which several keys may share, and may repeat a key.

        Position position = Position.of(key, partitioner);
        if (range.contains(position) && (lastFound == null || position.compareTo(lastFound) > 0)) {
          lastFound = position;
          from = position;
          return key;
        }
      }
      return null;
    }

    private @Nullable Bytes nextListed() {
      while (true) {
        try {
          Bytes key = stretch.next();
          if (key != null || cuts.isEmpty()) {
            return key;
          }
          from = Position.after(cuts.pop());
          stretch = open(1);
        } catch (RequestException e) {
          retreat(e);
        }
      }
    }

    private void retreat(RequestException failure) {
      if (!DriverErrors.isReadFailure(failure) || cuts.size() == MOST_HALVINGS) {
        throw failure;
      }
      if (indexed != null) {
        // Most likely a replica has not built it yet. The filters are checked on each row anyway.
        indexed = null;
        stretch = open(KEYS_PER_PAGE);
      } else {
        cuts.push(halfway(from.token(), end()).orElseThrow(() -> failure));
        stretch = open(1);
      }
    }

    private @Nullable Token end() {
      return cuts.isEmpty() && range.last() != null ? range.last().token() : cuts.peek();
    }

    private Cursor<Bytes> open(int pageSize) {
      ClusterSession session = cluster.showing(family.view());
      return session
          .query(
              session.repeatable(select(from, end(), indexed), consistency).setPageSize(pageSize))
          .map(family::keyIn);
    }
  }

  /** A token between two others, found by reading their ordered bytes as fractions. */
  private Optional<Token> halfway(Token start, @Nullable Token end) {
    int length =
        switch (partitioner) {
          case MURMUR3 -> Long.BYTES;
          case RANDOM -> 2 * Long.BYTES;
          case BYTE_ORDERED ->
              Math.max(start.ordered().length(), end == null ? 0 : end.ordered().length()) + 1;
          // Its tokens are texts, which most bytes are not.
          case ORDER_PRESERVING -> 0;
        };
    BigInteger low = fraction(start, length);
    int bits = length * Byte.SIZE - (partitioner == Partitioner.RANDOM ? 1 : 0);
    BigInteger middle =
        low.add(end == null ? BigInteger.TWO.pow(bits) : fraction(end, length)).shiftRight(1);
    return middle.compareTo(low) > 0
        ? Optional.of(new Token(Bytes.ofHex(("%0" + 2 * length + "x").formatted(middle))))
        : Optional.empty();
  }

  private static BigInteger fraction(Token token, int length) {
    return new BigInteger(1, Arrays.copyOf(token.ordered().toArray(), length));
  }

  private CqlBuilder select(Position first, @Nullable Token last, @Nullable Filter indexed) {
    if (indexed == null) {
      return selectKeys("SELECT DISTINCT ", first, last);
    }
    StoredColumn column = family.indexedColumn(indexed.name()).orElseThrow();
    CqlBuilder hasValue = new CqlBuilder(" AND " + column.cql() + " = ?", indexed.value());
    if (column.equals(family.value())) {
      // The index has every undeclared cell of that value, whatever its name.
      return selectKeys("SELECT ", first, last)
          .add(hasValue)
          .add(family.named(indexed.name()))
          .add(" ALLOW FILTERING");
    }
    // DISTINCT on an index that a compact table was given fails inside the replicas of 5.0.
    boolean isKeys = requireNonNull(family.stored().indexes().get(column)).isKeys();
    return selectKeys(isKeys ? "SELECT " : "SELECT DISTINCT ", first, last).add(hasValue);
  }

  private CqlBuilder selectKeys(String verb, Position first, @Nullable Token last) {
    String key = FamilyMapping.list(family.key());
    CqlBuilder select =
        new CqlBuilder(verb + key + " FROM " + family.stored().cql() + " WHERE token(" + key + ")")
            .add(first.key() == null ? " > ?" : " >= ?", partitioner.toValue(first.token()));
    return last == null
        ? select
        : select.add(" AND token(" + key + ") <= ?", partitioner.toValue(last));
  }

  /** Cassandra's indexes leave out empty values. */
  private boolean isIndexed(Filter filter) {
    return filter.operator() == Filter.Operator.EQ
        && !filter.value().isEmpty()
        && family.indexedColumn(filter.name()).isPresent();
  }

  private Cursor<Bytes> passing(Cursor<Bytes> keys, List<Filter> filters) {
    Selection filtered =
        Selection.names(filters.stream().map(Filter::name).toList(), family.table().comparator());
    CellReader reads = new CellReader(cluster, family, filtered, consistency);
    return reads
        .startAll(keys, Row::new)
        .filter(row -> passes(row.cells().toList(), filters))
        .map(Row::key);
  }

  private boolean passes(List<Cell> cells, List<Filter> filters) {
    return filters.stream()
        .allMatch(filter -> cells.stream().anyMatch(cell -> satisfies(cell, filter)));
  }

  private boolean satisfies(Cell cell, Filter filter) {
    return family.table().comparator().compare(cell.name(), filter.name()) == 0
        && filter.accepts(cell, family.table());
  }
}
