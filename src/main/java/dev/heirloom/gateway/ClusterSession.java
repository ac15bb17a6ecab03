package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** The cluster, spoken to in raw bytes. Every failure comes out as a {@link RequestException}. */
final class ClusterSession implements AutoCloseable {
  /** Rows that one round trip fetches at most. */
  static final int PAGE_SIZE = 2_000;

  /** The protocol counts a batch's statements in 16 bits. */
  private static final int LONGEST_BATCH = 0xffff;

  private static final SimpleStatement PING =
      SimpleStatement.newInstance("SELECT key FROM system.local WHERE key = 'local'")
          .setTimeout(DriverSetup.PROBE_LIMIT);

  private final CqlSession session;
  private final Cache<String, PreparedStatement> prepared =
      Caffeine.newBuilder().maximumSize(10_000).build();

  ClusterSession(CqlSession session) {
    this.session = session;
  }

  static <T> T await(CompletionStage<T> answer) {
    try {
      return answer.toCompletableFuture().join();
    } catch (CompletionException e) {
      throw DriverErrors.translate(e.getCause() == null ? e : e.getCause());
    }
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

  PreparedStatement prepare(SimpleStatement statement) {
    return await(session.prepareAsync(statement));
  }

  BoundStatementBuilder bind(CqlBuilder cql) {
    String text = cql.text();
    // Not Cache.get, which would hold up other statements while this one goes over the network.
    PreparedStatement statement = prepared.getIfPresent(text);
    if (statement == null) {
      statement = prepare(SimpleStatement.newInstance(text));
      prepared.put(text, statement);
    }
    BoundStatementBuilder builder = statement.boundStatementBuilder();
    for (int i = 0; i < cql.values().size(); i++) {
      Bytes value = cql.values().get(i);
      if (value != null) {
        builder = builder.setBytesUnsafe(i, DriverValues.toSend(value));
      }
    }
    return builder;
  }

  /** One request that applies the statements together. */
  Statement<?> batch(BatchType type, List<CqlBuilder> statements) {
    if (statements.size() == 1) {
      return bind(statements.get(0)).build();
    }
    if (statements.size() > LONGEST_BATCH) {
      throw RequestException.invalid(
          "Cassandra applies at most %d changes together, and this takes %d"
              .formatted(LONGEST_BATCH, statements.size()));
    }
    BatchStatementBuilder batch = BatchStatement.builder(type);
    statements.forEach(statement -> batch.addStatement(bind(statement).build()));
    return batch.build();
  }

  CompletionStage<AsyncResultSet> send(Statement<?> statement) {
    return session.executeAsync(statement);
  }

  AsyncResultSet execute(Statement<?> statement) {
    return await(send(statement));
  }

  /** Asks for the first page at once, and for each later one when the cursor reaches it. */
  Cursor<Row> query(Statement<?> statement) {
    return new Pages(this, statement);
  }

  Statement<?> select(CqlBuilder select, Consistency consistency) {
    return bind(select)
        .setConsistencyLevel(DriverValues.level(consistency))
        .setIdempotence(true)
        .build();
  }

  /** The nodes that the driver is connected to. */
  List<Node> connectedNodes() {
    return session.getMetadata().getNodes().values().stream()
        .filter(node -> node.getOpenConnections() > 0)
        .toList();
  }

  /** Asks all nodes at once, since one that hangs may still be connected. */
  boolean anyNodeAnswers() {
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    CompletableFuture<?>[] pings =
        connectedNodes().stream()
            .map(node -> send(PING.setNode(node)).thenRun(() -> answered.complete(true)))
            .map(CompletionStage::toCompletableFuture)
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture<Boolean> allEnded =
        CompletableFuture.allOf(pings).handle((none, failure) -> answered.isDone());
    return answered.applyToEither(allEnded, outcome -> outcome).join();
  }

  @Override
  public void close() {
    session.close();
  }
}
