package dev.heirloom.store;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A cursor that can be cut into runs of items, since it can see an item without taking it. */
public final class Lookahead<T> implements Cursor<T> {
  private final Cursor<T> items;
  private @Nullable T ahead;
  private boolean ended;

  public Lookahead(Cursor<T> items) {
    this.items = items;
  }

  /** The item that {@link #next} will give. */
  public @Nullable T peek() {
    if (ahead == null && !ended) {
      ahead = items.next();
      ended = ahead == null;
    }
    return ahead;
  }

  /** Takes the next item only if it passes the test. */
  public @Nullable T takeIf(Predicate<T> test) {
    T item = peek();
    return item != null && test.test(item) ? next() : null;
  }

  /** The next items, up to the first that fails the test. Closing the result does nothing. */
  public Cursor<T> takeWhile(Predicate<T> test) {
    return () -> takeIf(test);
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
