package dev.heirloom.client;

import dev.heirloom.client.NameOrder.Bounds;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which columns a slice covers. A bound is a name or the first parts of one (see {@link Values}),
 * and takes in or leaves out everything under it.
 *
 * <pre>{@code
 * ColumnRange.prefix("US", "CA")
 * ColumnRange.all().from("US", "WV").to("US", "WY")
 * ColumnRange.all().after("US", "WV")
 * ColumnRange.startingWith("US", "CA", "San ")
 * }</pre>
 *
 * <p>Bounds follow the order in which the family stores its columns, also when the slice is read
 * backwards. On a reversed component {@code from} is therefore the greater value.
 */
public final class ColumnRange {
  private static final Edge OPEN = new Edge(List.of(), true);

  private final Edge first;
  private final Edge last;
  private final Object @Nullable [] stem;

  private ColumnRange(Edge first, Edge last, Object @Nullable [] stem) {
    this.first = first;
    this.last = last;
    this.stem = stem;
  }

  /** Every column. */
  public static ColumnRange all() {
    return new ColumnRange(OPEN, OPEN, null);
  }

  /** The columns whose names begin with exactly these parts. */
  public static ColumnRange prefix(Object... parts) {
    return all().from(parts).to(parts);
  }

  /** Like {@link #prefix}, but the last part, text or a blob, need only start as given. */
  public static ColumnRange startingWith(Object... parts) {
    return new ColumnRange(OPEN, OPEN, parts.clone());
  }

  /** Begins with the columns under this prefix. */
  public ColumnRange from(Object... parts) {
    return between(new Edge(List.of(parts), true), last);
  }

  /** Begins after the columns under this prefix. */
  public ColumnRange after(Object... parts) {
    return between(new Edge(List.of(parts), false), last);
  }

  /** Ends with the columns under this prefix. */
  public ColumnRange to(Object... parts) {
    return between(first, new Edge(List.of(parts), true));
  }

  /** Ends before the columns under this prefix. */
  public ColumnRange before(Object... parts) {
    return between(first, new Edge(List.of(parts), false));
  }

  Bounds boundsFor(DataType comparator) {
    NameOrder order = new NameOrder(comparator);
    if (stem != null) {
      return order.startingWith(Values.encodeParts(comparator, stem));
    }
    Bytes start = first.encode(comparator);
    Bytes finish = last.encode(comparator);
    if (new Bounds(order.start(start, true), order.finish(finish, true)).isEmpty(comparator)) {
      throw new InvalidValueException(
          "'%s' is stored after '%s'; give the bounds in the family's order"
              .formatted(comparator.format(start), comparator.format(finish)));
    }
    return new Bounds(order.start(start, first.inclusive), order.finish(finish, last.inclusive));
  }

  private ColumnRange between(Edge newFirst, Edge newLast) {
    if (stem != null) {
      throw new IllegalStateException("A startingWith range takes no further bounds");
    }
    return new ColumnRange(newFirst, newLast, null);
  }

  private record Edge(List<Object> parts, boolean inclusive) {
    Bytes encode(DataType comparator) {
      return parts.isEmpty() ? Bytes.EMPTY : Values.encodeParts(comparator, parts.toArray());
    }
  }
}
