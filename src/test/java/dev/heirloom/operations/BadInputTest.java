package dev.heirloom.operations;

import static dev.heirloom.operations.Calls.FAMILY;
import static dev.heirloom.operations.Calls.KEYSPACE;
import static dev.heirloom.operations.Calls.MEBIBYTE;
import static dev.heirloom.operations.Calls.bytes;
import static dev.heirloom.operations.Calls.noise;
import static dev.heirloom.operations.Wire.frame;
import static dev.heirloom.operations.Wire.message;
import static dev.heirloom.testing.ServerProcess.awaitThat;
import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static org.apache.thrift.protocol.TType.I32;
import static org.apache.thrift.protocol.TType.LIST;
import static org.apache.thrift.protocol.TType.MAP;
import static org.apache.thrift.protocol.TType.STOP;
import static org.apache.thrift.protocol.TType.STRING;
import static org.apache.thrift.protocol.TType.STRUCT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.thrift.TApplicationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Bad clients of a real server with a 256 MB heap, while a good one works beside them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BadInputTest {
  private static ServerProcess server;
  private static HeirloomClient client;
  private static Bystander bystander;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    server = ServerProcess.launch(data, "--sync", "periodic");
    client = server.connect();
    Calls.createKeyspace(client);
    bystander = new Bystander(server.connect(KEYSPACE));
  }

  @AfterEach
  void nobodyElseIsHarmed() {
    bystander.assertStillServed();
    assertThat(server.log()).doesNotContain("ERROR", "OutOfMemory");
  }

  @AfterAll
  static void stop() {
    try (ServerProcess stopped = server;
        HeirloomClient closed = client) {
      bystander.close();
    }
  }

  @Order(1) // Before other tests use up the log's allowance.
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "unframed, 800100010000001064657363726962655f76657273696f6e0000000100, TFramedTransport",
    "old unframed, 0000001064657363726962655f76657273696f6e010000000100, TFramedTransport",
    "compact, 000000148221011064657363726962655f76657273696f6e00, TBinaryProtocol",
    "HTTP, 474554202f20485454502f312e310d0a0d0a, speaks HTTP",
    "TLS, 16030101f8010001f40303, --keystore",
    "CQL OPTIONS, 040000000500000000, native protocol",
    "CQL STARTUP, 42000000010000001600, native protocol",
    "negative length, fffffffe, frame length of -2",
    "huge length, 7fffffff, frame length of 2147483647",
    "half a header, 000000028001, Thrift"
  })
  void aForeignGreetingIsClosedAndExplained(String kind, String hex, String advice)
      throws IOException {
    try (Wire wire = new Wire(server.port())) {
      assertThat(wire.send(Bytes.ofHex(hex)).isClosedByServer()).isTrue();

      awaitThat(() -> server.log().contains(wire.name() + ":"));
      assertThat(server.log().lines().filter(line -> line.contains(wire.name() + ":")))
          .singleElement()
          .asString()
          .contains(advice);
    }
  }

  @Order(2)
  @Test
  void anEmptyFrameIsAGoodbyeAndNotLogged() throws Exception {
    try (Wire polite = new Wire(server.port());
        Wire unused = new Wire(server.port());
        Wire rude = new Wire(server.port())) {
      polite.send(Wire.frame(Wire.message(thrift -> thrift.send_describe_version()))).receive();

      assertThat(polite.send(Wire.frame(Bytes.EMPTY)).isClosedByServer()).isTrue();
      assertThat(unused.send(Wire.frame(Bytes.EMPTY)).isClosedByServer()).isTrue();
      assertThat(rude.send(Bytes.ofInt(-1)).isClosedByServer()).isTrue();

      awaitThat(() -> server.log().contains(rude.name() + ":"));
      assertThat(server.log()).doesNotContain(polite.name() + ":", unused.name() + ":");
    }
  }

  static Stream<Named<ByteSink>> malformedCalls() {
    ByteSink deep = Wire.call("describe_version");
    for (int i = 0; i < 100_000; i++) {
      deep.putByte(STRUCT).putShort(1);
    }
    return Stream.of(
        named("unknown method", Wire.call("frobnicate").putByte(STOP)),
        named("missing field", Wire.call("get_slice").putByte(STOP)),
        named("cut short", firstArgument("set_keyspace", I32)),
        named("string past the frame", firstArgument("set_keyspace", STRING).putInt(1 << 30)),
        named("negative string", firstArgument("set_keyspace", STRING).putInt(-1)),
        named(
            "list past the frame",
            firstArgument("multiget_slice", LIST).putByte(STRING).putInt(Integer.MAX_VALUE)),
        named(
            "map past the frame",
            firstArgument("batch_mutate", MAP).putByte(STRING).putByte(MAP).putInt(1 << 30)),
        named("deep nesting", deep));
  }

  @ParameterizedTest
  @MethodSource("malformedCalls")
  void aMalformedCallGetsAnErrorAndTheConnectionGoesOn(ByteSink call) throws Exception {
    try (Wire wire = new Wire(server.port())) {
      Cassandra.Client answer = wire.send(frame(call.view())).answer();

      assertThatThrownBy(answer::recv_set_keyspace)
          .isInstanceOfAny(InvalidRequestException.class, TApplicationException.class);
      assertAnswers(wire);
    }
  }

  @Test
  void aHugeClaimIsRefusedBeforeItsBytesArrive() throws Exception {
    try (Wire wire = new Wire(server.port())) {
      wire.send(Bytes.ofInt(Integer.MAX_VALUE)).send(Wire.call("batch_mutate").view());

      assertThatThrownBy(wire.answer()::recv_batch_mutate)
          .isInstanceOf(InvalidRequestException.class);
    }
  }

  @Test
  void anOversizedBatchGetsAnErrorToShowAndTheConnectionGoesOn() {
    assertThatThrownBy(() -> Calls.put(client, "oversized", "cell", new byte[16 * MEBIBYTE]))
        .hasCauseInstanceOf(InvalidRequestException.class)
        .hasMessageContainingAll("limit of 15728640", "smaller batches");

    assertThat(Calls.row(client, FAMILY, "oversized")).isEmpty();
  }

  @Test
  void anOversizedAnswerIsRefusedAndNeverShortened() {
    for (int i = 0; i < 33; i++) {
      Calls.put(client, "wide", "cell" + i, new byte[MEBIBYTE]);
    }

    assertThatThrownBy(() -> Calls.row(client, FAMILY, "wide"))
        .hasCauseInstanceOf(InvalidRequestException.class)
        .hasMessageContaining("smaller count");
  }

  @Test
  void typeStringsAreNeitherLoadedNorNestedWithoutBound() {
    for (String type : List.of("java.lang.Thread", "CompositeType(".repeat(50_000))) {
      CfDef family = new CfDef(KEYSPACE, "Odd").setComparator_type(type);

      assertThatThrownBy(() -> client.run(thrift -> thrift.system_add_column_family(family)))
          .hasCauseInstanceOf(InvalidRequestException.class);
    }
  }

  @Test
  void fullBatchesOfTinyCellsTakeTurnsRatherThanFillTheHeap() throws Exception {
    List<Mutation> cells =
        IntStream.range(0, 330_000).mapToObj(i -> Calls.insertion("" + i, "v", 1)).toList();
    Bytes batch =
        frame(message(c -> c.send_batch_mutate(Map.of(bytes("tiny"), Map.of(FAMILY, cells)), ONE)));

    try (Wire first = inKeyspace().send(batch);
        Wire second = inKeyspace().send(batch);
        Wire third = inKeyspace().send(batch)) {
      for (Wire wire : List.of(first, second, third)) {
        assertThatNoException().isThrownBy(wire.answer()::recv_batch_mutate);
      }
    }
  }

  @Test
  void othersAreServedBesideIdleStalledAndDeafClients() throws Exception {
    byte[] large = noise(10 * MEBIBYTE, 1);
    Calls.put(client, "large", "before", large);
    List<Wire> crowd = new ArrayList<>();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (int i = 0; i < 1_000; i++) {
        crowd.add(new Wire(server.port()));
      }
      crowd.add(askAndNeverRead());
      stallInLargeFrames(crowd, threads);

      bystander.assertStillServed();
      Calls.put(client, "large", "during", large);
      assertThat(Calls.get(client, "large", "during")).isEqualTo(large);
      assertAnswers(crowd.get(0));
    } finally {
      threads.shutdown();
      for (Wire wire : crowd) {
        wire.close();
      }
    }
  }

  private static Wire inKeyspace() throws Exception {
    Wire wire = new Wire(server.port()).send(frame(message(c -> c.send_set_keyspace(KEYSPACE))));
    wire.answer().recv_set_keyspace();
    return wire;
  }

  private static Wire askAndNeverRead() throws Exception {
    ColumnParent parent = new ColumnParent(FAMILY);
    Bytes slice = message(c -> c.send_get_slice(bytes("large"), parent, Calls.everyColumn(), ONE));
    Wire deaf = inKeyspace();
    for (int i = 0; i < 50; i++) {
      deaf.send(frame(slice));
    }
    return deaf;
  }

  /** Half stall early in their frames, and half just before the end. */
  private static void stallInLargeFrames(List<Wire> crowd, ExecutorService threads)
      throws Exception {
    ByteSink call = Wire.call("insert");
    Bytes frame = frame(call.put(Bytes.wrap(new byte[14 * MEBIBYTE - call.size()])).view());
    CountDownLatch started = new CountDownLatch(200);
    for (int i = 0; i < 200; i++) {
      Wire wire = new Wire(server.port()).send(frame.slice(0, 20_000));
      crowd.add(wire);
      Bytes more = frame.slice(20_000, i % 2 == 0 ? 30_000 : frame.length() - 1);
      threads.submit(
          () -> {
            started.countDown();
            return wire.send(more);
          });
    }
    started.await();
  }

  private static ByteSink firstArgument(String method, byte type) {
    return Wire.call(method).putByte(type).putShort(1);
  }

  private static void assertAnswers(Wire wire) throws Exception {
    wire.send(frame(message(Cassandra.Client::send_describe_cluster_name)));
    assertThat(wire.answer().recv_describe_cluster_name()).isEqualTo("Test Cluster");
  }
}
