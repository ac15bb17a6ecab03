package dev.heirloom.thriftapi;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.path;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.heirloom.access.Authenticator;
import dev.heirloom.model.Cell;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RequestException.Kind;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksBackend;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.server.Backend;
import dev.heirloom.server.Limits;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.TimedOutException;
import dev.heirloom.thrift.UnavailableException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Uuids;
import dev.heirloom.wiring.Server;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.AdditionalAnswers;
import org.mockito.stubbing.Answer;
import org.slf4j.LoggerFactory;

/** What the client, the log and the observer learn of a call, above all when the store fails. */
class ThriftApiTest {
  private static final ByteBuffer KEY = text("secret key");

  private final Logger logger = (Logger) LoggerFactory.getLogger(ThriftApi.class.getPackageName());
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();
  private final List<String> observed = new CopyOnWriteArrayList<>();
  private Store store;
  private Server server;
  private ThriftClient client;

  @BeforeEach
  void start(@TempDir Path directory) throws Exception {
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    logger.addAppender(log);
    Timestamps clock = new Timestamps(InstantSource.system());
    Backend real = new RocksBackend(directory, RocksSettings.DEFAULTS, clock);
    store = mock(Store.class, AdditionalAnswers.delegatesTo(real.store()));
    Backend backend = mock(Backend.class, AdditionalAnswers.delegatesTo(real));
    doReturn(store).when(backend).store();

    server =
        new Server(
            new Server.Settings(
                Topology.Settings.DEFAULTS,
                0,
                null,
                Authenticator.OPEN,
                null,
                Limits.DEFAULTS,
                (method, nanos, error) -> observed.add(method + " " + error),
                clock),
            time -> backend);
    client = ThriftClient.connect(server.address().getHostString(), server.address().getPort());
    client.useNewKeyspace("K");
    client.system_add_column_family(new CfDef("K", "F"));
  }

  @AfterEach
  void stop() throws Exception {
    client.close();
    server.close();
    logger.detachAppender(log);
  }

  @Test
  void eachKindOfFailureHasItsException() {
    Map.of(
            Kind.UNAVAILABLE,
            UnavailableException.class,
            Kind.TIMED_OUT,
            TimedOutException.class,
            Kind.OVERLOADED,
            TimedOutException.class,
            Kind.INVALID,
            InvalidRequestException.class,
            Kind.STORAGE_FAILURE,
            TApplicationException.class)
        .forEach(
            (kind, expected) -> {
              doThrow(new RequestException(kind, "the cause"))
                  .when(store)
                  .write(any(), any(), any());
              assertThatThrownBy(() -> client.insert(KEY, parent("F"), column("a", "", 1), ONE))
                  .isInstanceOf(expected);
              assertThat(observed).endsWith("insert " + expected.getSimpleName());
            });
  }

  @Test
  void aStorageFailureTellsTheClientItsCause() {
    doThrow(new RequestException(Kind.STORAGE_FAILURE, "The disk is full"))
        .when(store)
        .truncate(any());
    assertThatThrownBy(() -> client.truncate("F")).hasMessage("The disk is full");
  }

  @Test
  void aFaultInTheMiddleOfAnAnswerReplacesItAndIsLoggedWithItsStack() throws TException {
    AtomicInteger left = new AtomicInteger(3);
    Cursor<Cell> failing =
        () -> {
          if (left.decrementAndGet() < 0) {
            throw new IllegalStateException("a bug");
          }
          return new Cell(Bytes.ofInt(left.get()), Bytes.EMPTY, 1);
        };
    doReturn(failing).when(store).read(any(), any(), any(), any());

    assertThatThrownBy(() -> client.get_slice(KEY, parent("F"), EVERYTHING, ONE))
        .isInstanceOf(TApplicationException.class)
        .hasMessageStartingWith("Internal error processing get_slice");
    assertThat(lines()).singleElement().asString().contains("a bug", "\tat dev.heirloom");
    assertThat(client.describe_cluster_name()).isEqualTo("Test Cluster");
    assertThat(observed).endsWith("describe_cluster_name null");
  }

  @Test
  void aLongScanStopsOnceItsClientHasGone() throws TException {
    AtomicInteger rowsRead = slowDownScansOf(20_000);
    client.send_get_range_slices(parent("F"), EVERYTHING, Structs.allKeys(20_000), ONE);
    await().until(() -> rowsRead.get() > 0);

    client.close();

    await()
        .atMost(ServerProcess.PATIENCE)
        .until(() -> observed.contains("get_range_slices TimedOutException"));
    assertThat(rowsRead).hasValueLessThan(2_000);
  }

  @Test
  void aCallSentDuringALongOneIsKeptAndAnswered() throws TException {
    AtomicInteger rowsRead = slowDownScansOf(1_000);
    client.send_get_range_slices(parent("F"), EVERYTHING, Structs.allKeys(1_000), ONE);
    await().until(() -> rowsRead.get() > 0);

    Cassandra.Client second = new Cassandra.Client(client.getInputProtocol());
    second.send_describe_cluster_name();

    assertThat(client.recv_get_range_slices()).hasSize(1_000);
    assertThat(second.recv_describe_cluster_name()).isEqualTo("Test Cluster");
  }

  /** Writes rows, each of which then takes a millisecond or more to read, and counts those read. */
  private AtomicInteger slowDownScansOf(int rows) throws TException {
    Map<ByteBuffer, Map<String, List<Mutation>>> batch = new HashMap<>();
    for (int row = 0; row < rows; row++) {
      batch.putAll(Structs.batch("row" + row, "F", Structs.put(column("a", "b", 1))));
    }
    client.batch_mutate(batch, ONE);
    AtomicInteger rowsRead = new AtomicInteger();
    Answer<?> real = mockingDetails(store).getMockCreationSettings().getDefaultAnswer();
    doAnswer(
            call ->
                ((Cursor<?>) real.answer(call))
                    .map(
                        row -> {
                          LockSupport.parkNanos(1_000_000);
                          rowsRead.incrementAndGet();
                          return row;
                        }))
        .when(store)
        .scan(any(), any(), any(), any(), any());
    return rowsRead;
  }

  @Test
  void theNextCallAloneIsTracedUnderTheIdWithoutItsData() throws TException {
    UUID id = Uuids.fromBytes(Bytes.wrap(client.trace_next_query()));
    client.insert(KEY, parent("F"), column("secret name", "secret value", 1), ONE);
    client.get(KEY, path("F", "secret name"), ONE);

    assertThat(id.version()).isEqualTo(1);
    assertThat(lines())
        .singleElement()
        .asString()
        .matches("Trace " + id + " of insert: (.* in \\d+ us(; )?){3}")
        .doesNotContain("secret");
  }

  private List<String> lines() {
    return log.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
  }
}
