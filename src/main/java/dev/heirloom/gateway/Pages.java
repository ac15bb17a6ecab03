package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import dev.heirloom.store.Cursor;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The rows of a query, in pages that are each sized by the one before. */
final class Pages implements Cursor<Row> {
  private final ClusterSession cluster;
  private final Statement<?> select;
  private final @Nullable RowWeight weight;
  private final int largestPage;
  private final CompletionStage<AsyncResultSet> first;
  private @Nullable AsyncResultSet page;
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

  ColumnDefinitions columns() {
    return current().getColumnDefinitions();
  }

  @Override
  public @Nullable Row next() {
    AsyncResultSet rows = current();
    while (rows.remaining() == 0 && rows.hasMorePages()) {
      rows = fetch(select.setPagingState(rows.getExecutionInfo().getPagingState()));
    }
    return rows.one();
  }

  /** A first page that was too cautious is fetched again, since only one page is one snapshot. */
  private AsyncResultSet current() {
    if (page != null) {
      return page;
    }
    AsyncResultSet rows = take(ClusterSession.await(first));
    while (rows.hasMorePages()
        && size < largestPage
        && fittingSize >= Math.min(2 * size, largestPage)) {
      rows = fetch(select);
    }
    return rows;
  }

  private AsyncResultSet fetch(Statement<?> request) {
    size = fittingSize;
    return take(cluster.execute(request.setPageSize(size)));
  }

  private AsyncResultSet take(AsyncResultSet rows) {
    if (weight != null && rows.remaining() > 0) {
      long rowBytes =
          Math.max(1, rows.getExecutionInfo().getResponseSizeInBytes() / rows.remaining());
      weight.note(rowBytes);
      fittingSize = Math.min(RowWeight.rowsPerPage(rowBytes), largestPage);
    }
    page = rows;
    return rows;
  }
}
