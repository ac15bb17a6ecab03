package dev.heirloom.bulk;

import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Items that are fetched as they are needed, the next of which can be looked at before it is taken.
 * Both methods give null at the end.
 */
public final class Feed<T> {
  private final Supplier<@Nullable T> source;
  private @Nullable T next;
  private boolean hasEnded;

  public Feed(Supplier<@Nullable T> source) {
    this.source = source;
  }

  public static <T> Feed<T> over(List<T> items) {
    Iterator<T> rest = items.iterator();
    return new Feed<>(() -> rest.hasNext() ? rest.next() : null);
  }

  public @Nullable T peek() {
    if (next == null && !hasEnded) {
      next = source.get();
      hasEnded = next == null;
    }
    return next;
  }

  public @Nullable T take() {
    T taken = peek();
    next = null;
    return taken;
  }

  /** Takes the next item only if it passes the test. */
  public @Nullable T takeIf(Predicate<T> test) {
    T item = peek();
    return item != null && test.test(item) ? take() : null;
  }

  /** The items up to the first that fails the test, which is left to be taken from this. */
  public Feed<T> takeWhile(Predicate<T> test) {
    return new Feed<>(() -> takeIf(test));
  }

  public void forEach(Consumer<T> action) {
    for (T item = take(); item != null; item = take()) {
      action.accept(item);
    }
  }

  /** Converts each item, and leaves out those that become null. */
  public <R> Feed<R> map(Function<T, @Nullable R> convert) {
    return new Feed<>(
        () -> {
          for (T item = take(); item != null; item = take()) {
            R converted = convert.apply(item);
            if (converted != null) {
              return converted;
            }
          }
          return null;
        });
  }

  /** Unlike a stream's, this never holds more than one item of an expansion. */
  public <R> Feed<R> flatMap(Function<T, Feed<R>> expand) {
    return new Feed<>(
        new Supplier<@Nullable R>() {
          private Feed<R> current = over(List.of());

          @Override
          public @Nullable R get() {
            while (current.peek() == null) {
              T item = take();
              if (item == null) {
                return null;
              }
              current = expand.apply(item);
            }
            return current.take();
          }
        });
  }
}
