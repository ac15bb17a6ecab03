package dev.heirloom.model;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;

import dev.heirloom.type.Bytes;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows from {@code first} to {@code last}, both included. It never wraps round the ring.
 *
 * @param last null for the end of the ring
 */
public record KeyRange(Position first, @Nullable Position last) {
  public static final KeyRange ALL = new KeyRange(Position.after(Token.MINIMUM), null);

  /**
   * A place among the rows, which sort by token and then by key.
   *
   * @param key a row's key; empty for the place before all rows of the token, null for that after
   */
  public record Position(Token token, @Nullable Bytes key) implements Comparable<Position> {
    private static final Comparator<Position> ORDER =
        comparing(Position::token).thenComparing(Position::key, nullsLast(naturalOrder()));

    public static Position of(Bytes key, Partitioner partitioner) {
      return new Position(partitioner.tokenOf(key), key);
    }

    public static Position before(Token token) {
      return new Position(token, Bytes.EMPTY);
    }

    public static Position after(Token token) {
      return new Position(token, null);
    }

    @Override
    public int compareTo(Position other) {
      return ORDER.compare(this, other);
    }
  }

  public static KeyRange only(Bytes key, Partitioner partitioner) {
    Position position = Position.of(key, partitioner);
    return new KeyRange(position, position);
  }

  /** The rows after token {@code start} up to token {@code end}: two ranges if that wraps. */
  public static List<KeyRange> between(Token start, Token end) {
    if (end.isMinimum()) {
      return List.of(new KeyRange(Position.after(start), null));
    }
    if (start.compareTo(end) < 0) {
      return List.of(new KeyRange(Position.after(start), Position.after(end)));
    }
    return List.of(
        new KeyRange(Position.after(start), null), new KeyRange(ALL.first, Position.after(end)));
  }

  public boolean contains(Position row) {
    return first.compareTo(row) <= 0 && (last == null || row.compareTo(last) <= 0);
  }
}
