package dev.heirloom.gateway;

import static dev.heirloom.model.Consistency.QUORUM;
import static dev.heirloom.model.RequestException.Kind.TIMED_OUT;
import static dev.heirloom.model.RequestException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.reset;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.retry.RetryDecision;
import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.QueryOptions;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Rows;
import dev.heirloom.store.Store.Atomicity;
import dev.heirloom.testing.Ports;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What clients are told when Cassandra cannot answer, and what gateways know of each other. */
class FailuresTest {
  private static SharedCluster cluster;

  @BeforeAll
  static void createTables() throws IOException {
    cluster =
        SharedCluster.with(
            "failures",
            "CREATE TABLE %s.cells (key text, column1 text, value text, PRIMARY KEY (key, column1))",
            """
            CREATE TABLE %s.sums (key text, column1 text, value counter,
              PRIMARY KEY (key, column1))""");
  }

  @AfterAll
  static void disconnect() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void tooFewReplicasAreUnavailableUnlessPartOfTheBatchWasWritten() {
    Table table = Table.dense("tripled", "cells", ScalarType.UTF8, ScalarType.UTF8);
    Keyspace keyspace = new Keyspace("tripled", Replication.simple(3)).withTable(table);
    GatewayStore store = cluster.store();
    store.catalog().change(schema -> schema.createKeyspace(keyspace));
    Rows tripled = new Rows(store, table);
    Rows sums = cluster.rows("sums");
    RowMutation doomed = tripled.mutation("01", tripled.put("a", "x", 1));
    RowMutation counted = sums.mutation("partly", sums.add("n", 1));

    assertThat(kindOf(() -> store.read(table, doomed.key(), Selection.ALL, QUORUM).toList()))
        .isEqualTo(UNAVAILABLE);
    assertThat(kindOf(() -> store.write(List.of(doomed), Atomicity.EACH_ROW, QUORUM)))
        .isEqualTo(UNAVAILABLE);
    assertThat(kindOf(() -> tripled.cas("01", tripled.expecting("a=x")))).isEqualTo(UNAVAILABLE);
    assertThat(kindOf(() -> store.write(List.of(doomed, counted), Atomicity.EACH_ROW, QUORUM)))
        .isEqualTo(TIMED_OUT);
    assertThat(sums.read("partly")).containsExactly("n=1");
  }

  @Test
  void aConditionalWriteThatWasAppliedIsNeverUnavailable() {
    Rows rows = cluster.rows("cells");
    rows.write("cas", rows.put("a", "1", 1));
    cluster.direct().execute("CREATE TABLE failures.modern (k int PRIMARY KEY, v int)");
    QueryEngine engine = SharedCluster.engineOf(cluster.store());
    QueryEngine.Caller caller = new QueryEngine.Caller("failures", Permissions.ALL);
    RowMutation change = rows.mutation("cas", rows.put("a", "2", 0));

    assertThat(
            kindOf(
                () ->
                    cluster
                        .store()
                        .compareAndSet(
                            rows.expecting("a=1"), change, Consistency.SERIAL, Consistency.TWO)))
        .isEqualTo(TIMED_OUT);
    assertThat(
            kindOf(
                () ->
                    engine.execute(
                        "UPDATE modern SET v = 1 WHERE k = 1 IF v = null",
                        caller,
                        Arguments.NONE,
                        QueryOptions.at(Consistency.TWO, false))))
        .isEqualTo(TIMED_OUT);

    assertThat(
            rows.show(
                cluster
                    .store()
                    .read(rows.table(), change.key(), Selection.ALL, Consistency.SERIAL)
                    .toList()))
        .containsExactly("a=2");
  }

  @Test
  void driversGetTheFiguresOfTooFewReplicas() {
    Rows rows = cluster.rows("cells");
    RequestException failure =
        catchThrowableOfType(
            RequestException.class,
            () ->
                cluster
                    .store()
                    .write(
                        List.of(rows.mutation("few", rows.put("a", "1", 1))),
                        Atomicity.EACH_ROW,
                        Consistency.TWO));

    assertThat(failure.detail())
        .isEqualTo(new RequestException.TooFewReplicas(Consistency.TWO, 2, 1));
  }

  @Test
  void requestsBeyondThoseInFlightWaitTheirTurn() throws IOException {
    try (ClusterSession session = ClusterSession.open(SharedCluster.settings())) {
      var select = SimpleStatement.newInstance("SELECT key FROM system.local");

      assertThat(Stream.generate(() -> session.send(select)).limit(3_000).toList())
          .allSatisfy(answer -> assertThat(session.await(answer).remaining()).isOne());
    }
  }

  @Test
  @SuppressWarnings("deprecation")
  void aLostConnectionIsATimeoutAndOnlyPlainWritesMayBeSentAgain() {
    List<RetryDecision> decisions = new ArrayList<>();
    CqlSession faulty = mock(CqlSession.class, delegatesTo(cluster.direct()));
    GatewayStore store =
        new GatewayStore(
            new ClusterSession(faulty, SharedCluster.settings(), CqlBuilder.View.COMPACT));
    Rows cells = new Rows(store, cluster.rows("cells").table());
    Rows sums = new Rows(store, cluster.rows("sums").table());
    doAnswer(
            call -> {
              Exception lost = new ClosedConnectionException("lost");
              decisions.add(
                  new CautiousRetries(null, "").onRequestAborted(call.getArgument(0), lost, 0));
              return CompletableFuture.failedFuture(lost);
            })
        .when(faulty)
        .executeAsync(any(Statement.class));

    assertThat(
            List.of(
                kindOf(() -> cells.write("k", cells.put("a", "x", 1))),
                kindOf(() -> sums.write("k", sums.add("a", 1))),
                kindOf(() -> sums.write("k", sums.add("a", 1), sums.add("b", 1))),
                kindOf(() -> cells.cas("k", cells.expecting("a=x"), cells.put("a", "y", 0)))))
        .containsOnly(TIMED_OUT);
    assertThat(decisions)
        .containsExactly(
            RetryDecision.RETRY_NEXT,
            RetryDecision.RETHROW,
            RetryDecision.RETHROW,
            RetryDecision.RETHROW);
  }

  @Test
  void anotherGatewaySeesAChangeAsSoonAsItReturns() throws IOException {
    try (GatewayStore other = GatewayStore.connect(SharedCluster.settings())) {
      Table table = Table.dense("failures", "Announced", ScalarType.LONG, ScalarType.BYTES);

      cluster.store().catalog().change(schema -> schema.createTable(table));
      assertThat(other.catalog().schema().table("failures", "Announced")).isEqualTo(table);

      other.catalog().change(schema -> schema.dropTable("failures", "Announced"));
      assertThat(cluster.store().catalog().schema().findTable("failures", "Announced")).isEmpty();
    }
  }

  @Test
  void theLastSchemaStandsWhileCassandraIsAwayAndIsThenRenewed() {
    CqlSession faulty = mock(CqlSession.class, delegatesTo(cluster.direct()));
    GatewayStore store =
        new GatewayStore(
            new ClusterSession(faulty, SharedCluster.settings(), CqlBuilder.View.COMPACT));
    Schema known = store.catalog().schema();
    doReturn(CompletableFuture.failedFuture(new NoNodeAvailableException()))
        .when(faulty)
        .executeAsync(any(Statement.class));

    Table table = Table.dense("failures", "Missed", ScalarType.LONG, ScalarType.BYTES);
    Schema changed = cluster.store().catalog().change(schema -> schema.createTable(table));
    assertThat(store.catalog().schema()).isEqualTo(known);

    reset(faulty);
    await().atMost(Duration.ofMinutes(1)).until(() -> store.catalog().schema().equals(changed));
  }

  @Test
  void aScanStopsWhenItsClientHasGone() {
    Rows rows = cluster.rows("cells");
    rows.write("seen", rows.put("a", "b", 1));
    CallContext gone =
        new CallContext() {
          @Override
          public void checkClient() {
            throw RequestException.invalid("The client has gone");
          }

          @Override
          public void reserve(long bytes) {}

          @Override
          public void release(long bytes) {}
        };

    CompletableFuture<?> scan =
        CompletableFuture.runAsync(
            () -> {
              gone.attach();
              rows.keys(KeyRange.ALL);
            },
            task -> new Thread(task).start());

    assertThatThrownBy(scan::join).hasMessageContaining("The client has gone");
  }

  @Test
  void aGatewayIsWritableOnlyWhileANodeAnswers() {
    CqlSession faulty = mock(CqlSession.class, delegatesTo(cluster.direct()));
    GatewayStore store =
        new GatewayStore(
            new ClusterSession(faulty, SharedCluster.settings(), CqlBuilder.View.COMPACT));
    doReturn(CompletableFuture.failedFuture(new DriverTimeoutException("hangs")))
        .when(faulty)
        .executeAsync(any(Statement.class));

    assertThat(store.isWritable()).isFalse();

    reset(faulty);
    await().atMost(Duration.ofMinutes(1)).until(store::isWritable);
  }

  @Test
  void aChangeThatCassandraRefusesHalfwaySaysSo() {
    Table table =
        Table.dense("halfway", "old", ScalarType.LONG, ScalarType.BYTES)
            .withOptions(
                TableOptions.DEFAULTS.with(
                    Tuning.COMPACTION_STRATEGY_CLASS, "DateTieredCompactionStrategy"));
    Keyspace keyspace = new Keyspace("halfway", Replication.simple(1)).withTable(table);

    assertThatThrownBy(
            () -> cluster.store().catalog().change(schema -> schema.createKeyspace(keyspace)))
        .hasMessageContainingAll("DateTieredCompactionStrategy", "earlier steps");
  }

  @Test
  void aClusterThatCannotBeUsedIsExplained() throws Exception {
    ClusterSettings encrypted =
        new ClusterSettings(SharedCluster.settings().nodes(), null, null, SSLContext.getDefault());
    InetSocketAddress closed = new InetSocketAddress("127.0.0.1", Ports.free());
    ClusterSettings elsewhere =
        new ClusterSettings(SharedCluster.settings().nodes(), "mars", null, null);

    assertThatIOException()
        .isThrownBy(
            () -> GatewayStore.connect(new ClusterSettings(List.of(closed), null, null, null)))
        .withMessageContainingAll(":" + closed.getPort(), "Connection refused");
    assertThatIOException()
        .isThrownBy(() -> GatewayStore.connect(elsewhere))
        .withMessage("Cassandra has no datacenter 'mars', only [datacenter1]");
    assertThatIOException()
        .isThrownBy(() -> GatewayStore.connect(encrypted))
        .withMessageEndingWith("does not use TLS");
  }

  private static RequestException.Kind kindOf(ThrowingCallable call) {
    return catchThrowableOfType(RequestException.class, call).kind();
  }
}
