package dev.heirloom.gateway;

import dev.heirloom.store.Cursor;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Ways to combine cursors over queries, which hold nothing that needs closing. */
final class Cursors {
  private static final int FIRST_WINDOW = 8;
  private static final int WIDEST_WINDOW = 64;

  private Cursors() {}

  /** Converts each item, and skips those that become null. */
  static <T, R> Cursor<R> mapOrSkip(Cursor<T> items, Function<T, @Nullable R> convert) {
    return () -> {
      for (T item = items.next(); item != null; item = items.next()) {
        R converted = convert.apply(item);
        if (converted != null) {
          return converted;
        }
      }
      return null;
    };
  }

  static <T> Cursor<T> concat(Cursor<Cursor<T>> parts) {
    return new Cursor<>() {
      private @Nullable Cursor<T> part = parts.next();

      @Override
      public @Nullable T next() {
        for (; part != null; part = parts.next()) {
          T item = part.next();
          if (item != null) {
            return item;
          }
        }
        return null;
      }
    };
  }

  /**
   * Takes items before they are asked for. Where taking one sends a request, that makes the
   * requests run in parallel. The window widens as it is used, so a caller who stops early has
   * wasted little.
   */
  static <T> Cursor<T> ahead(Cursor<T> items) {
    return ahead(items, () -> WIDEST_WINDOW);
  }

  /** The same, within a limit that may change as it goes. One item is always allowed. */
  static <T> Cursor<T> ahead(Cursor<T> items, LongSupplier limit) {
    Queue<T> taken = new ArrayDeque<>();
    return new Cursor<>() {
      private int window = FIRST_WINDOW;

      @Override
      public @Nullable T next() {
        long wanted = Math.min(window, Math.max(1, limit.getAsLong()));
        for (T item; taken.size() < wanted && (item = items.next()) != null; ) {
          taken.add(item);
        }
        window = Math.min(window + 1, WIDEST_WINDOW);
        return taken.poll();
      }
    };
  }
}
