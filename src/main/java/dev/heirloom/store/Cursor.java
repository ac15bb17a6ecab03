package dev.heirloom.store;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Items that are fetched as they are asked for, on one thread. They stay valid after closing. */
@FunctionalInterface
public interface Cursor<T> extends AutoCloseable {
  static <T> Cursor<T> over(Iterable<T> items) {
    Iterator<T> iterator = items.iterator();
    return () -> iterator.hasNext() ? iterator.next() : null;
  }

  /** The next item, or null once there are no more. */
  @Nullable T next();

  @Override
  default void close() {}

  /**
   * Hands the next items, up to {@code most}, to {@code receiver}, and says how many there were.
   */
  default int feed(Consumer<T> receiver, int most) {
    for (int fed = 0; fed < most; fed++) {
      T item = next();
      if (item == null) {
        return fed;
      }
      receiver.accept(item);
    }
    return most;
  }

  /** Hands all remaining items to {@code receiver}. */
  default void forEach(Consumer<? super T> receiver) {
    for (T item = next(); item != null; item = next()) {
      receiver.accept(item);
    }
  }

  /**
   * Each item as {@code mapper} changes it, without those that become null. Closing the result
   * closes this cursor.
   */
  default <R> Cursor<R> map(Function<? super T, ? extends @Nullable R> mapper) {
    Cursor<R> mapped =
        () -> {
          for (T item = next(); item != null; item = next()) {
            R changed = mapper.apply(item);
            if (changed != null) {
              return changed;
            }
          }
          return null;
        };
    return mapped.onClose(this::close);
  }

  /** The items that pass {@code test}. Closing the result closes this cursor. */
  default Cursor<T> filter(Predicate<? super T> test) {
    return map(item -> test.test(item) ? item : null);
  }

  /** The first {@code most} items. Closing the result closes this cursor. */
  default Cursor<T> limit(int most) {
    int[] left = {most};
    Cursor<T> limited = () -> left[0] > 0 && left[0]-- > 0 ? next() : null;
    return limited.onClose(this::close);
  }

  /** The items of a cursor that is opened for each item in turn, and closed when it is done. */
  default <R> Cursor<R> flatMap(Function<? super T, Cursor<R>> opener) {
    Cursor<T> source = this;
    Cursor<R> joined =
        new Cursor<>() {
          private Cursor<R> part = () -> null;

          @Override
          public @Nullable R next() {
            R item = part.next();
            while (item == null) {
              close();
              T following = source.next();
              if (following == null) {
                return null;
              }
              part = opener.apply(following);
              item = part.next();
            }
            return item;
          }

          @Override
          public void close() {
            Cursor<R> done = part;
            part = () -> null;
            done.close();
          }
        };
    return joined.onClose(this::close);
  }

  /**
   * The items of two cursors that are both in {@code order}. Where they have equal ones, {@code
   * pick} gets this cursor's first. Neither is read further than need be, and closing closes both.
   */
  default Cursor<T> merge(Cursor<T> other, Comparator<? super T> order, BinaryOperator<T> pick) {
    Lookahead<T> lefts = new Lookahead<>(this);
    Lookahead<T> rights = new Lookahead<>(other);
    Cursor<T> merged =
        () -> {
          T left = lefts.peek();
          T right = rights.peek();
          if (left == null || right == null) {
            return left == null ? rights.next() : lefts.next();
          }
          int comparison = order.compare(left, right);
          T first = comparison <= 0 ? lefts.next() : null;
          T second = comparison >= 0 ? rights.next() : null;
          return comparison == 0 ? pick.apply(left, right) : requireNonNullElse(first, second);
        };
    return merged.onClose(this::close).onClose(other::close);
  }

  /** The same items. Closing the result closes this cursor, and then runs {@code action}. */
  default Cursor<T> onClose(Runnable action) {
    Cursor<T> source = this;
    return new Cursor<>() {
      @Override
      public @Nullable T next() {
        return source.next();
      }

      @Override
      public int feed(Consumer<T> receiver, int most) {
        return source.feed(receiver, most);
      }

      @Override
      public void close() {
        try {
          source.close();
        } finally {
          action.run();
        }
      }
    };
  }

  /** Takes all remaining items, and closes the cursor. */
  default List<T> toList() {
    try (Cursor<T> cursor = this) {
      List<T> items = new ArrayList<>();
      cursor.forEach(items::add);
      return items;
    }
  }
}
