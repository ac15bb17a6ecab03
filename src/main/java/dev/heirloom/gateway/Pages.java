package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import dev.heirloom.model.RequestException;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Cursor;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query, in pages that are each sized by the one before. A page on which a replica
 * gives up, for its bytes or its tombstones, is asked for again as a smaller one.
 */
final class Pages implements Cursor<Row> {
  private static final int SHRINKING = 8;

  private final ClusterSession cluster;
  private final Statement<?> select;
  private final @Nullable RowWeight weight;
  private final CompletionStage<AsyncResultSet> first;
  private @Nullable AsyncResultSet page;
  private int largestPage;
  private int size;
  private int fittingSize;

  /** Sends a query whose rows are known to be light, in pages of the size that it asks for. */
  Pages(ClusterSession cluster, Statement<?> select) {
    this(
        cluster,
        select,
        select.getPageSize() > 0 ? select.getPageSize() : ClusterSession.PAGE_SIZE,
        null);
  }

  /** Sends the query, of which the caller wants {@code limit} rows at most, and does not wait. */
  Pages(ClusterSession cluster, Statement<?> select, int limit, @Nullable RowWeight weight) {
    this.cluster = cluster;
    this.select = select;
    this.weight = weight;
    largestPage = weight == null ? limit : Math.min(limit, ClusterSession.PAGE_SIZE);
    size = weight == null ? limit : weight.firstPage(limit);
    fittingSize = size;
    first = cluster.send(select.setPageSize(size));
  }

  @Override
  public @Nullable Row next() {
    AsyncResultSet rows = current();
    while (rows.remaining() == 0 && rows.hasMorePages()) {
      // Queries without a weight read the schema, which others may be waiting for.
      if (weight != null) {
        CallContext.current().checkClient();
      }
      rows = fetch(select.setPagingState(rows.getExecutionInfo().getPagingState()));
    }
    return rows.one();
  }

  /** A first page that was too cautious is fetched again, since only one page is one snapshot. */
  AsyncResultSet current() {
    if (page != null) {
      return page;
    }
    AsyncResultSet rows = take(select, first);
    while (rows.hasMorePages()
        && size < largestPage
        && fittingSize >= Math.min(2 * size, largestPage)) {
      rows = fetch(select);
    }
    return rows;
  }

  private AsyncResultSet fetch(Statement<?> request) {
    size = fittingSize;
    return take(request, cluster.send(request.setPageSize(size)));
  }

  private AsyncResultSet take(Statement<?> request, CompletionStage<AsyncResultSet> answer) {
    AsyncResultSet rows;
    try {
      rows = cluster.await(answer);
    } catch (RequestException e) {
      boolean canShrink =
          size > 1 && size < Integer.MAX_VALUE && Boolean.TRUE.equals(request.isIdempotent());
      if (!canShrink || !DriverErrors.isReadFailure(e)) {
        throw e;
      }
      largestPage = Math.max(1, size / SHRINKING);
      fittingSize = largestPage;
      return fetch(request);
    }
    if (weight != null && rows.remaining() > 0) {
      // A page of an old super family counts super columns, and has a row for each subcolumn.
      long rowBytes =
          Math.max(
              1,
              rows.getExecutionInfo().getResponseSizeInBytes() / Math.min(size, rows.remaining()));
      weight.note(rowBytes);
      fittingSize = Math.min(RowWeight.rowsPerPage(rowBytes), largestPage);
    }
    page = rows;
    return rows;
  }
}
