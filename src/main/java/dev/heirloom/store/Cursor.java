package dev.heirloom.store;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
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

  /** Takes all remaining items, and closes the cursor. */
  default List<T> toList() {
    try (Cursor<T> cursor = this) {
      List<T> items = new ArrayList<>();
      for (T item = cursor.next(); item != null; item = cursor.next()) {
        items.add(item);
      }
      return items;
    }
  }
}
