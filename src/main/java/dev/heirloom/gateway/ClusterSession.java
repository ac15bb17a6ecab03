package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.RequestThrottlingException;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heirloom.gateway.CqlBuilder.View;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.server.Threads;
import dev.heirloom.server.ThrottledLog;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The cluster, spoken to in raw bytes. Every failure comes out as a {@link RequestException}. */
final class ClusterSession implements AutoCloseable {
  /** Rows that one round trip fetches at most. */
  static final int PAGE_SIZE = 2_000;

  /** Fewer than the 1,024 that one connection carries, so that one node is enough. */
  private static final int MOST_IN_FLIGHT = 1_000;

  private static final Duration RECONNECTION_INTERVAL = Duration.ofSeconds(3);

  private final ThrottledLog log = new ThrottledLog(ClusterSession.class);
  private final Semaphore inFlight = new Semaphore(MOST_IN_FLIGHT);
  private final Cache<String, PreparedStatement> prepared =
      Caffeine.newBuilder().maximumSize(10_000).build();
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(work -> Threads.daemon("reconnect", work));
  private final Future<?> watching;
  private final ClusterSettings settings;
  private final View view;
  private volatile CqlSession session;
  private @Nullable ClusterSession nonCompact;
  private boolean closed;

  ClusterSession(CqlSession session, ClusterSettings settings, View view) {
    this.session = session;
    this.settings = settings;
    this.view = view;
    long interval = RECONNECTION_INTERVAL.toMillis();
    watching =
        watcher.scheduleWithFixedDelay(
            this::reconnectIfLost, interval, interval, TimeUnit.MILLISECONDS);
  }

  static ClusterSession open(ClusterSettings settings) throws IOException {
    return new ClusterSession(DriverSetup.open(settings), settings, View.COMPACT);
  }

  /** Waits before asking the cluster again. */
  static void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw DriverErrors.translate(e);
    }
  }

  /** This session, or a second one that is opened when a statement first needs it. */
  ClusterSession showing(View needed) {
    return needed == View.NON_COMPACT && view != needed ? nonCompact() : this;
  }

  <T> T await(CompletionStage<T> answer) {
    try {
      return answer.toCompletableFuture().join();
    } catch (CompletionException e) {
      throw logged(DriverErrors.translate(e.getCause() == null ? e : e.getCause()));
    }
  }

  /** Thrift's exceptions for these kinds carry no text, so only the log can tell their cause. */
  RequestException logged(RequestException failure) {
    switch (failure.kind()) {
      case UNAVAILABLE, OVERLOADED, TIMED_OUT, STORAGE_FAILURE ->
          log.warn("A request to Cassandra failed: " + failure.getMessage());
      default -> {}
    }
    return failure;
  }

  PreparedStatement prepare(String text) {
    // Not Cache.get, which would hold up other statements while this one goes over the network.
    PreparedStatement statement = prepared.getIfPresent(text);
    if (statement == null) {
      // A node knows a statement by its text alone, whichever session prepared it.
      statement =
          await(
              session.prepareAsync(view == View.NON_COMPACT ? text + " /* not compact */" : text));
      prepared.put(text, statement);
    }
    return statement;
  }

  BoundStatementBuilder bind(CqlBuilder cql) {
    BoundStatementBuilder builder = prepare(cql.text()).boundStatementBuilder();
    for (int i = 0; i < cql.values().size(); i++) {
      Bytes value = cql.values().get(i);
      if (value != null) {
        builder = builder.setBytesUnsafe(i, DriverValues.toSend(value));
      }
    }
    return builder;
  }

  /** Waits while too many are under way. The driver's own queue for that can overflow the stack. */
  CompletionStage<AsyncResultSet> send(Statement<?> statement) {
    try {
      if (!inFlight.tryAcquire(DriverSetup.REQUEST_LIMIT.toNanos(), TimeUnit.NANOSECONDS)) {
        return CompletableFuture.failedFuture(
            new RequestThrottlingException("too many others are waiting for their answers"));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return CompletableFuture.failedFuture(e);
    }
    try {
      return session.executeAsync(statement).whenComplete((answer, failure) -> inFlight.release());
    } catch (RuntimeException e) {
      inFlight.release();
      return CompletableFuture.failedFuture(e);
    }
  }

  AsyncResultSet execute(Statement<?> statement) {
    return await(send(statement));
  }

  /** Asks for the first page at once, and for each later one when the cursor reaches it. */
  Cursor<Row> query(Statement<?> statement) {
    return new Pages(this, statement);
  }

  /** A statement that does no harm if it is sent twice. */
  Statement<?> repeatable(CqlBuilder cql, Consistency consistency) {
    return bind(cql)
        .setConsistencyLevel(DriverValues.level(consistency))
        .setIdempotence(true)
        .build();
  }

  /** What the driver last heard of the cluster. */
  Metadata metadata() {
    return session.getMetadata();
  }

  /** The nodes that the driver is connected to. */
  List<Node> connectedNodes() {
    return metadata().getNodes().values().stream()
        .filter(node -> node.getOpenConnections() > 0)
        .toList();
  }

  @Override
  public synchronized void close() {
    closed = true;
    watching.cancel(false);
    watcher.shutdown();
    session.close();
    if (nonCompact != null) {
      nonCompact.close();
    }
  }

  private synchronized ClusterSession nonCompact() {
    if (nonCompact == null) {
      // The nodes that were named at the start may be gone by now.
      List<InetSocketAddress> nodes = new ArrayList<>(settings.nodes());
      connectedNodes().forEach(node -> nodes.add((InetSocketAddress) node.getEndPoint().resolve()));
      try {
        nonCompact =
            new ClusterSession(
                DriverSetup.open(settings.withNodes(nodes), View.NON_COMPACT),
                settings,
                View.NON_COMPACT);
      } catch (IOException e) {
        throw logged(
            new RequestException(
                RequestException.Kind.UNAVAILABLE, String.valueOf(e.getMessage()), e));
      }
    }
    return nonCompact;
  }

  /** The driver only tries addresses that it knows, and all nodes may have come back at others. */
  private void reconnectIfLost() {
    if (!connectedNodes().isEmpty()) {
      return;
    }
    try {
      adopt(DriverSetup.open(settings, view));
    } catch (IOException | RuntimeException e) {
      log.warn(String.valueOf(e.getMessage()));
    }
  }

  private synchronized void adopt(CqlSession fresh) {
    CqlSession spare = fresh;
    if (!fresh.getMetadata().getClusterName().equals(metadata().getClusterName())) {
      log.warn("The names of Cassandra's nodes now lead to another cluster, which is not used");
    } else if (!closed && connectedNodes().isEmpty()) {
      spare = session;
      session = fresh;
      prepared.invalidateAll();
    }
    spare.close();
  }
}
