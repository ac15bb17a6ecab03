package dev.heirloom.nativeapi;

import static dev.heirloom.nativeapi.FrameClient.execute;
import static dev.heirloom.nativeapi.FrameClient.number;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Options;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Supported;
import com.datastax.oss.protocol.internal.response.error.ReadTimeout;
import com.datastax.oss.protocol.internal.response.error.Unavailable;
import com.datastax.oss.protocol.internal.response.error.WriteTimeout;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import dev.heirloom.access.Authenticator;
import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RequestException.Kind;
import dev.heirloom.server.Limits;
import dev.heirloom.server.Services;
import dev.heirloom.server.net.Listener;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many calls on one connection, over an engine whose one statement stalls or fails on demand. */
class MultiplexerTest {
  private static final int PLAIN = 0;
  private static final int SPECIAL = 1;

  private final Semaphore entered = new Semaphore(0);
  private final Semaphore gate = new Semaphore(0);
  private final Map<String, Integer> observed = new ConcurrentHashMap<>();
  private final Listener listener = new Listener(Limits.DEFAULTS, null);

  /** What the statement does for any value but {@link #PLAIN}. */
  private volatile IntFunction<Result> special;

  private volatile Thread lastRunner;
  private NativeApi api;
  private FrameClient client;
  private Prepared statement;

  @BeforeEach
  void start() throws IOException {
    QueryEngine engine = mock(QueryEngine.class);
    doReturn(new Scripted())
        .when(engine)
        .prepare("it", new QueryEngine.Caller(null, Permissions.ALL));
    api =
        new NativeApi(
            new Services(
                mock(Store.class),
                engine,
                null,
                null,
                Authenticator.OPEN,
                Limits.DEFAULTS,
                (method, nanos, error) -> observed.merge(method + " " + error, 1, Integer::sum)));
    Listener.Port port = listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    port.start(api);
    client = FrameClient.started(port.address());
    statement = client.prepare("it");
  }

  @AfterEach
  void stop() throws IOException {
    gate.release(10_000);
    client.close();
    listener.close();
    api.close();
    assertThat(listener.bufferedBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSlowStatementHoldsUpNeitherOthersNorHeartbeats(boolean wasQuick) throws Exception {
    special = value -> blocked();
    for (int round = 0; round < 3; round++) {
      if (wasQuick) {
        proveQuick();
      }
      client.send(1, call(PLAIN), call(SPECIAL), Options.INSTANCE, call(PLAIN));
      assertThat(streams(3)).containsExactlyInAnyOrder(1, 3, 4);
      client.ask(Options.INSTANCE, Supported.class);
      gate.release();
      assertThat(streams(1)).containsExactly(2);
    }
  }

  @Test
  void moreCallsThanThereAreThreadsWaitTheirTurn() throws Exception {
    special = value -> blocked();
    client.send(0, IntStream.range(0, 600).mapToObj(i -> call(SPECIAL)).toArray(Message[]::new));
    assertThat(entered.tryAcquire(256, 60, SECONDS)).isTrue();
    assertThat(entered.availablePermits()).isZero();
    gate.release(600);
    assertThat(streams(600)).doesNotHaveDuplicates();
    assertThat(observed).containsEntry("native_execute null", 600);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noWriteIsAnsweredBeforeItsSync(boolean wasQuick) throws Exception {
    syncWith(this::blocked);
    if (wasQuick) {
      proveQuick();
    }
    client.send(1, call(SPECIAL), call(SPECIAL), call(PLAIN));
    assertThat(streams(1)).containsExactly(3);
    entered.acquire();
    client.ask(Options.INSTANCE, Supported.class);
    gate.release(2);
    assertThat(streams(2)).containsExactlyInAnyOrder(1, 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedSyncFailsEachWriteThatWaitedForIt(boolean wasQuick) throws Exception {
    syncWith(
        () -> {
          throw new RequestException(Kind.STORAGE_FAILURE, "The disk is full");
        });
    if (wasQuick) {
      proveQuick();
    }
    client.send(1, call(SPECIAL), call(SPECIAL), call(SPECIAL));
    for (int i = 0; i < 3; i++) {
      assertThat(client.receive(Error.class).message).isEqualTo("The disk is full");
    }
    assertThat(observed).containsEntry("native_execute SERVER_ERROR", 3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLongReadEndsOnceItsClientHasGone(boolean wasQuick) throws Exception {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    special =
        value -> {
          entered.release();
          try {
            while (!gate.tryAcquire()) {
              CallContext.current().checkClient();
              LockSupport.parkNanos(1_000_000);
            }
            return Result.DONE;
          } finally {
            ended.complete(null);
          }
        };
    if (wasQuick) {
      proveQuick();
    }
    client.send(1, call(SPECIAL));
    entered.acquire();
    client.close();
    assertThat(ended).succeedsWithin(60, SECONDS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stoppingAnswersTheCallsInFlight(boolean wasQuick) throws Exception {
    special = value -> blocked();
    if (wasQuick) {
      proveQuick();
    }
    client.send(1, call(SPECIAL), call(SPECIAL));
    entered.acquire(2);
    Thread stopper =
        new Thread(
            () -> {
              try {
                listener.close();
              } catch (IOException e) {
                throw new AssertionError(e);
              }
            });
    stopper.start();
    stopper.join(100);
    assertThat(stopper.isAlive()).isTrue();
    gate.release(2);
    assertThat(streams(2)).containsExactlyInAnyOrder(1, 2);
    assertThat(client.isClosedByServer()).isTrue();
    stopper.join();
  }

  /** Quick, slow, large and syncing calls take every path between the threads. */
  @Test
  void eachOfAMixOfCallsGetsItsOwnAnswer() throws Exception {
    AtomicInteger syncs = new AtomicInteger();
    Runnable sync = syncs::incrementAndGet;
    special =
        value -> {
          LockSupport.parkNanos(value % 400 == 0 ? 25_000_000 : 0);
          if (value % 3 == 0) {
            CallContext.current().syncBeforeAnswer(sync);
          }
          Bytes padding = Bytes.wrap(new byte[value % 97 == 0 ? 300_000 : 1]);
          return new Result.Rows(
              List.of(
                  new Result.Column("k", "t", "value", ScalarType.INT32),
                  new Result.Column("k", "t", "padding", ScalarType.BYTES)),
              Cursor.over(List.of(List.of(Bytes.ofInt(value), padding))));
        };
    Random random = new Random(1);
    for (int first = 1; first < 20_000; ) {
      int count = 1 + random.nextInt(100);
      client.send(
          first,
          IntStream.range(first, first + count).mapToObj(this::call).toArray(Message[]::new));
      List<Integer> answered = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        Frame answer = client.receive();
        assertThat(((Rows) answer.message).getData().peek().get(0).getInt())
            .isEqualTo(answer.streamId);
        answered.add(answer.streamId);
      }
      assertThat(answered.stream().sorted())
          .containsExactlyElementsOf(IntStream.range(first, first + count).boxed().toList());
      first += count;
    }
    assertThat(syncs).hasPositiveValue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noIdleThreadKeepsItsLastCall(boolean wasQuick) throws Exception {
    CompletableFuture<WeakReference<CallContext>> call = new CompletableFuture<>();
    special =
        value -> {
          call.complete(new WeakReference<>(CallContext.current()));
          return Result.DONE;
        };
    if (wasQuick) {
      proveQuick();
    }
    client.ask(call(SPECIAL), Message.class);
    // Idle workers end after a minute, which would free it too.
    await()
        .atMost(30, SECONDS)
        .until(
            () -> {
              System.gc();
              return call.get().refersTo(null);
            });
  }

  @Test
  void errorsCarryTheFactsByWhichDriversRetry() throws IOException {
    failWith(Kind.UNAVAILABLE, new RequestException.TooFewReplicas(Consistency.LOCAL_QUORUM, 2, 1));
    Unavailable down = client.ask(call(SPECIAL), Unavailable.class);
    assertThat(List.of(down.consistencyLevel, down.required, down.alive))
        .containsExactly(ProtocolConstants.ConsistencyLevel.LOCAL_QUORUM, 2, 1);

    failWith(Kind.TIMED_OUT, new RequestException.ReadTimeout(Consistency.LOCAL_ONE, 1, 3, true));
    ReadTimeout read = client.ask(call(SPECIAL), ReadTimeout.class);
    assertThat(List.of(read.consistencyLevel, read.received, read.blockFor, read.dataPresent))
        .isEqualTo(List.of(ProtocolConstants.ConsistencyLevel.LOCAL_ONE, 1, 3, true));

    failWith(Kind.TIMED_OUT, new RequestException.WriteTimeout(Consistency.SERIAL, 1, 2, "CAS"));
    WriteTimeout write = client.ask(call(SPECIAL), WriteTimeout.class);
    assertThat(List.of(write.consistencyLevel, write.received, write.blockFor, write.writeType))
        .isEqualTo(List.of(ProtocolConstants.ConsistencyLevel.SERIAL, 1, 2, "CAS"));

    failWith(Kind.TIMED_OUT, null);
    assertThat(client.ask(call(SPECIAL), WriteTimeout.class).writeType).isEqualTo("SIMPLE");

    failWith(Kind.OVERLOADED, null);
    assertThat(client.ask(call(SPECIAL), Error.class).code)
        .isEqualTo(ProtocolConstants.ErrorCode.OVERLOADED);
  }

  @Test
  void aFaultOfTheServerIsAnsweredWithoutItsDetails() throws IOException {
    special =
        value -> {
          throw new IllegalStateException("a secret");
        };
    Error error = client.ask(call(SPECIAL), Error.class);
    assertThat(error.code).isEqualTo(ProtocolConstants.ErrorCode.SERVER_ERROR);
    assertThat(error.message).doesNotContain("secret");
  }

  /** Calls the statement until the connection's own thread runs it. */
  private void proveQuick() throws IOException {
    int inARow = 0;
    for (int i = 0; i < 100_000 && inARow < 20; i++) {
      client.ask(call(PLAIN), Message.class);
      inARow = lastRunner.getName().startsWith("heirloom-client") ? inARow + 1 : 0;
    }
    assertThat(inARow).isEqualTo(20);
  }

  private Message call(int value) {
    return execute(statement, number(value));
  }

  private List<Integer> streams(int count) throws IOException {
    List<Integer> streams = new ArrayList<>();
    while (streams.size() < count) {
      Frame answer = client.receive();
      assertThat(answer.message).isNotInstanceOf(Error.class);
      streams.add(answer.streamId);
    }
    return streams;
  }

  private Result blocked() {
    entered.release();
    gate.acquireUninterruptibly();
    return Result.DONE;
  }

  private void syncWith(Runnable sync) {
    special =
        value -> {
          CallContext.current().syncBeforeAnswer(sync);
          return Result.DONE;
        };
  }

  private void failWith(Kind kind, RequestException.Detail detail) {
    special =
        value -> {
          throw new RequestException(kind, "It failed", null, detail);
        };
  }

  private final class Scripted implements QueryEngine.Prepared {
    @Override
    public Result execute(Arguments arguments, Permissions permissions, QueryOptions options) {
      lastRunner = Thread.currentThread();
      int value = arguments.values().get(0).getInt(0);
      return value == PLAIN ? Result.DONE : special.apply(value);
    }

    @Override
    public List<Result.Column> variables() {
      return List.of(new Result.Column("k", "t", "value", ScalarType.INT32));
    }

    @Override
    public List<Result.Column> resultColumns() {
      return List.of();
    }

    @Override
    public List<Integer> partitionKeyPositions() {
      return List.of();
    }

    @Override
    public boolean isStale() {
      return false;
    }
  }
}
