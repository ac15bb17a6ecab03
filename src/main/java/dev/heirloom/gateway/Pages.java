package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.heirloom.store.Cursor;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The rows of a query that has been sent. */
final class Pages implements Cursor<Row> {
  private CompletionStage<AsyncResultSet> current;

  Pages(CompletionStage<AsyncResultSet> first) {
    current = first;
  }

  @Override
  public @Nullable Row next() {
    AsyncResultSet page = ClusterSession.await(current);
    while (page.remaining() == 0 && page.hasMorePages()) {
      current = page.fetchNextPage();
      page = ClusterSession.await(current);
    }
    return page.one();
  }
}
