package dev.heirloom.cql.plan;

import dev.heirloom.store.Cursor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A cursor that can be cut into runs of items, since it can see an item without taking it. */
final class Lookahead<T> implements Cursor<T> {
  private final Cursor<T> items;
  private @Nullable T ahead;
  private boolean ended;

  Lookahead(Cursor<T> items) {
    this.items = items;
  }

  /** The item that {@link #next} will give. */
  @Nullable T peek() {
    if (ahead == null && !ended) {
      ahead = items.next();
      ended = ahead == null;
    }
    return ahead;
  }

  /** The next items, up to the first that fails the test. Closing the result does nothing. */
  Cursor<T> takeWhile(Predicate<T> test) {
    return () -> {
      T item = peek();
      return item != null && test.test(item) ? next() : null;
    };
  }

  @Override
  public @Nullable T next() {
    T item = peek();
    ahead = null;
    return item;
  }

  @Override
  public void close() {
    items.close();
  }
}
