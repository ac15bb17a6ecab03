package dev.heirloom.client;

import dev.heirloom.client.HeirloomException.Kind;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Pages through a Thrift call whose only cursor is an inclusive start. Each page starts at the last
 * item seen. That item may have been deleted since, so the pager compares items to find the new
 * ones, and does not just drop the first. After a failed fetch, the iteration can go on.
 *
 * @param <T> a cell or a row
 */
public final class Pager<T> implements Iterator<T> {
  /**
   * What is paged.
   *
   * @param <T> a cell or a row
   */
  public interface Source<T> {
    /** Up to {@code count} items, from {@code start} or else from the beginning. */
    List<T> fetch(@Nullable T start, int count);

    /** Whether an item at the start of a page is new, given the last item of the page before. */
    boolean follows(T item, T previous);

    /** Whether the iteration should yield this item. */
    default boolean isWanted(T item) {
      return true;
    }

    /** How many new items to ask for next. */
    default int pageSize(int usual) {
      return usual;
    }

    /** Makes each item smaller, if that is possible. */
    default void askForLess() {}
  }

  /**
   * The words that refuse an answer past Heirloom's size limit, or past the client's own. Thrift's
   * InvalidRequestException has no code that could say so.
   */
  static final String TOO_LARGE = "ask for a smaller count";

  private final Source<T> source;
  private int pageSize;
  private final Queue<T> page = new ArrayDeque<>();
  private long remaining;
  private @Nullable T lastSeen;
  private boolean exhausted;

  /** Yields up to {@code limit} items, and fetches {@code pageSize} of them in a call. */
  public Pager(Source<T> source, int pageSize, long limit) {
    this.source = source;
    this.pageSize = pageSize;
    this.remaining = limit;
  }

  static int checkPageSize(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("A page size must be at least 1, not " + size);
    }
    return Math.min(size, Integer.MAX_VALUE - 1);
  }

  static long checkLimit(long limit) {
    if (limit < 0) {
      throw new IllegalArgumentException("A limit cannot be negative: " + limit);
    }
    return limit;
  }

  @Override
  public boolean hasNext() {
    while (remaining > 0 && page.isEmpty() && !exhausted) {
      fetch();
    }
    return remaining > 0 && !page.isEmpty();
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    remaining--;
    return page.remove();
  }

  /** Takes in the answer to a request for {@code count} items. */
  public void accept(List<T> items, int count) {
    T border = lastSeen;
    boolean advanced = false;
    for (T item : items) {
      if (advanced || border == null || source.follows(item, border)) {
        advanced = true;
        lastSeen = item;
        if (source.isWanted(item)) {
          page.add(item);
        }
      }
    }
    exhausted = items.size() < count;
    if (!exhausted && !advanced) {
      throw new HeirloomException(
          Kind.SERVER_ERROR, "The server answered with a page that lies before its start");
    }
  }

  private void fetch() {
    int count = (int) Math.min(source.pageSize(pageSize), remaining) + (lastSeen == null ? 0 : 1);
    try {
      accept(source.fetch(lastSeen, count), count);
    } catch (HeirloomException e) {
      if (pageSize == 1 || !String.valueOf(e.getMessage()).contains(TOO_LARGE)) {
        throw e;
      }
      pageSize /= 2;
      source.askForLess();
    }
  }

  Stream<T> stream() {
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(this, Spliterator.ORDERED | Spliterator.NONNULL),
        false);
  }
}
