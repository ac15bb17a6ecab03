package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.plan.ResultRow.Origin;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one page of a query's answer, and afterwards the state from which the next starts.
 */
final class Page implements Cursor<List<@Nullable Bytes>> {
  /** Drivers ask for thousands of rows, whatever their size, and a page must fit one answer. */
  private static final int MOST_BYTES = 8 << 20;

  private final SelectRun run;
  private final Cursor<ResultRow> rows;
  private final long limit;
  private final int size;
  private long returned;
  private int onPage;
  private long bytes;
  private @Nullable Origin last;

  /**
   * Starts after the previous page, if there was one.
   *
   * @param limit the most rows on all pages together
   * @param size the most rows on this one, or 0 for all that are left
   */
  Page(SelectRun run, @Nullable PagingState previous, long limit, int size) {
    this.run = run;
    this.limit = limit;
    this.size = size;
    this.returned = previous == null ? 0 : previous.returned();
    this.rows = run.results(previous == null ? null : previous.last());
  }

  @Override
  public @Nullable List<@Nullable Bytes> next() {
    if (returned >= limit || (size > 0 && (onPage == size || bytes > MOST_BYTES))) {
      return null;
    }
    ResultRow row;
    try {
      row = rows.next();
    } catch (InvalidValueException e) {
      throw invalid("A stored value does not fit its column's type: " + e.getMessage());
    }
    if (row == null) {
      last = null;
      return null;
    }
    last = row.origin();
    returned++;
    onPage++;
    bytes += row.weight();
    return row.values();
  }

  /** As in Cassandra, a full page does not look ahead, so the one after it may be empty. */
  @Nullable Bytes state() {
    return last == null || returned >= limit || run.endsWith(last)
        ? null
        : new PagingState(last, returned).encode(run.table());
  }

  @Override
  public void close() {
    rows.close();
  }
}
