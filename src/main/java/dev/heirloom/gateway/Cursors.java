package dev.heirloom.gateway;

import dev.heirloom.store.Cursor;
import dev.heirloom.store.Lookahead;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Ways to combine cursors over queries, which hold nothing that needs closing. */
final class Cursors {
  private static final int FIRST_WINDOW = 8;
  private static final int WIDEST_WINDOW = 64;

  private Cursors() {}

  /** Gathers neighbouring items that have the same key. */
  static <T> Cursor<List<T>> runs(Cursor<T> items, Function<T, Object> key) {
    Lookahead<T> rest = new Lookahead<>(items);
    return () -> {
      T first = rest.peek();
      if (first == null) {
        return null;
      }
      Object shared = key.apply(first);
      return rest.takeWhile(item -> key.apply(item).equals(shared)).toList();
    };
  }

  /**
   * Unlike {@link Cursor#flatMap}, it takes the first part at once, which sends that part's query.
   */
  static <T> Cursor<T> concat(Cursor<Cursor<T>> parts) {
    Lookahead<Cursor<T>> started = new Lookahead<>(parts);
    started.peek();
    return started.flatMap(part -> part);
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
