package dev.heirloom.operations;

import static dev.heirloom.operations.Calls.FAMILY;
import static dev.heirloom.operations.Calls.KEYSPACE;
import static dev.heirloom.operations.Calls.MEBIBYTE;
import static dev.heirloom.operations.Calls.bytes;
import static dev.heirloom.operations.Wire.frame;
import static dev.heirloom.operations.Wire.message;
import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.TimedOutException;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls that together move many times the server's heap. None may fail, or make it grow. */
class MemoryTest {
  /** As operations.md adds it up: the heap, the cache, RocksDB's write buffers and the rest. */
  private static final int MOST_RESIDENT_MEBIBYTES = 256 + 32 + 192 + 200;

  private static ServerProcess server;
  private static HeirloomClient client;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    assumeTrue(Files.exists(Path.of("/proc/self/status")), "needs Linux");
    server = ServerProcess.launch(data, "--sync=periodic", "--cache-mb=32");
    client = server.connect();
    Calls.createKeyspace(client);
  }

  @AfterEach
  void theServerKeptWithinItsBounds() throws IOException {
    String status = Files.readString(Path.of("/proc/" + server.pid() + "/status"));
    long peakKibibytes = Long.parseLong(status.replaceAll("(?s).*VmHWM:\\s*(\\d+) kB.*", "$1"));

    assertThat(server.log()).doesNotContain("ERROR", "OutOfMemory");
    assertThat(peakKibibytes / 1024).isLessThan(MOST_RESIDENT_MEBIBYTES);
  }

  @AfterAll
  static void stop() {
    try (ServerProcess stopped = server;
        HeirloomClient closed = client) {
      // Both are null if the test was skipped.
    }
  }

  @Test
  void twoHundredClientsEachGetALargeValue() throws Exception {
    Bytes value = Bytes.wrap(Calls.noise(10 * MEBIBYTE, 1));
    Calls.put(client, "read", "cell", value.toArray());
    // This much more pushes the value out of the write buffer, so that each reader copies it.
    for (int i = 0; i < 4; i++) {
      Calls.put(client, "filler", "cell", value.toArray());
    }
    ColumnPath path = new ColumnPath(FAMILY).setColumn(bytes("cell"));
    Bytes get = frame(message(c -> c.send_get(bytes("read"), path, ONE)));

    // The store's background chores run every ten seconds, and must meet this load.
    Instant end = Instant.now().plusSeconds(12);
    onConnections(
        200,
        (wire, number) -> {
          do {
            // A busy machine may make a call wait too long for memory, and clients then try again.
            ServerProcess.awaitThat(() -> isAnsweredWith(value, wire.send(get)));
          } while (Instant.now().isBefore(end));
        });
  }

  @Test
  void largeInsertsLeaveNothingResident() throws Exception {
    byte[] value = Calls.noise(12_000_000, 2);

    onConnections(
        16,
        (wire, number) -> {
          for (int cell = 0; cell < 4; cell++) {
            Column column = Calls.column("cell" + cell, value, 1);
            ColumnParent parent = new ColumnParent(FAMILY);
            Bytes insert =
                frame(message(c -> c.send_insert(bytes("row" + number), parent, column, ONE)));
            ServerProcess.awaitThat(() -> isAcknowledged(wire.send(insert)));
          }
        });

    assertThat(Bytes.wrap(Calls.get(client, "row15", "cell3")).equals(Bytes.wrap(value))).isTrue();
  }

  @Test
  void orderingManyPartitionsOfLargeValuesKeepsOnlyTheFirst() {
    cql("CREATE TABLE blobs (k int, c int, v blob, PRIMARY KEY (k, c))");
    int insert =
        client.call(
                thrift ->
                    thrift.prepare_cql3_query(
                        bytes("INSERT INTO blobs (k, c, v) VALUES (?, ?, ?)"), Compression.NONE))
            .itemId;
    ByteBuffer value = ByteBuffer.allocate(MEBIBYTE);
    for (int key = 0; key < 700; key++) {
      List<ByteBuffer> values =
          List.of(Bytes.ofInt(key).toBuffer(), Bytes.ofInt(Math.abs(key - 400)).toBuffer(), value);
      client.call(thrift -> thrift.execute_prepared_cql3_query(insert, values, ONE));
    }
    String keys = IntStream.range(0, 700).mapToObj(Integer::toString).collect(joining(", "));

    CqlResult first = cql("SELECT k, c, v FROM blobs WHERE k IN (" + keys + ") ORDER BY c LIMIT 1");

    assertThat(first.rows).hasSize(1);
    assertThat(first.rows.get(0).columns.get(0).value.getInt()).isEqualTo(400);
    assertThat(first.rows.get(0).columns.get(2).value.remaining()).isEqualTo(MEBIBYTE);
  }

  private interface Conversation {
    void hold(Wire wire, int number) throws Exception;
  }

  private static void onConnections(int count, Conversation conversation) throws Exception {
    List<Callable<Wire>> clients = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int number = i;
      clients.add(
          () -> {
            try (Wire wire = new Wire(server.port())) {
              wire.send(frame(message(c -> c.send_set_keyspace(KEYSPACE))))
                  .answer()
                  .recv_set_keyspace();
              conversation.hold(wire, number);
              return wire;
            }
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Wire> each : threads.invokeAll(clients)) {
        each.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static boolean isAnsweredWith(Bytes value, Wire wire) throws Exception {
    try {
      assertThat(Bytes.wrap(wire.answer().recv_get().column.value).equals(value)).isTrue();
      return true;
    } catch (TimedOutException e) {
      return false;
    }
  }

  private static boolean isAcknowledged(Wire wire) throws Exception {
    try {
      wire.answer().recv_insert();
      return true;
    } catch (TimedOutException e) {
      return false;
    }
  }

  private static CqlResult cql(String statement) {
    return client.call(
        thrift -> thrift.execute_cql3_query(bytes(statement), Compression.NONE, ONE));
  }
}
