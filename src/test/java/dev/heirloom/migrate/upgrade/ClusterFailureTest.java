package dev.heirloom.migrate.upgrade;

import static dev.heirloom.migrate.upgrade.Structs.column;
import static dev.heirloom.migrate.upgrade.Structs.text;
import static dev.heirloom.thrift.ConsistencyLevel.QUORUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.testing.Ports;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.TokenRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three Cassandra nodes and two gateways. It is too heavy for every build, so it must be asked for.
 */
@EnabledIfEnvironmentVariable(named = "HEIRLOOM_CLUSTER_TEST", matches = "1")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class ClusterFailureTest {
  private static final String KEYSPACE = "Replicated";
  private static final List<String> GATEWAYS = List.of("127.0.3.121", "127.0.3.122");
  private static final int WRITES_PER_PHASE = 1_000;

  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
  private final AtomicInteger keys = new AtomicInteger();
  private final AtomicInteger additionsSent = new AtomicInteger();
  private final AtomicInteger additionsAcknowledged = new AtomicInteger();
  private final AtomicInteger failures = new AtomicInteger();
  private volatile boolean stopping;

  @Test
  void quorumWritesOutliveANodeAndAGateway() throws Exception {
    int port = Ports.free();
    try (RealCassandra seed = node(1).start();
        RealCassandra second = node(2).join(seed).start();
        RealCassandra third = node(3).join(seed).start();
        ServerProcess doomed = gateway(0, port, second);
        ServerProcess survivor = gateway(1, port, third)) {
      createKeyspace(doomed, 3);
      List<Thread> writers =
          IntStream.range(0, 6)
              .mapToObj(i -> new Thread(() -> write(i % 2 == 0 ? doomed : survivor, survivor)))
              .toList();
      writers.forEach(Thread::start);
      try {
        awaitMoreWrites();
        // The node that the surviving gateway was told of.
        third.kill();
        doomed.kill();
        awaitMoreWrites();
      } finally {
        stopping = true;
      }
      for (Thread writer : writers) {
        writer.join();
      }
      verify(survivor);
    }
  }

  @Test
  void aGatewayFollowsANameToANewAddress(@TempDir Path scratch) throws Exception {
    Path hosts = Files.writeString(scratch.resolve("hosts"), "127.0.3.111 db1\n");
    RealCassandra.Builder node = node(1).directory(scratch.resolve("node"));
    try (RealCassandra before = node.start();
        ServerProcess gateway =
            ServerProcess.with("--cql=db1:" + before.nativePort())
                .variable(
                    "JAVA_TOOL_OPTIONS", "-Dsun.net.inetaddr.ttl=0 -Djdk.net.hosts.file=" + hosts)
                .launch()) {
      createKeyspace(gateway, 1);
      before.drain();
      before.kill();
      Files.writeString(hosts, "127.0.3.112 db1\n");

      try (RealCassandra moved = node.host("127.0.3.112").start();
          HeirloomClient client = gateway.connect(KEYSPACE)) {
        await()
            .atMost(Duration.ofMinutes(2))
            .until(
                () -> {
                  writeOnce(client);
                  return !acknowledged.isEmpty();
                });
        assertThat(moved.nativePort()).isEqualTo(before.nativePort());
      }
    }
  }

  private void write(ServerProcess first, ServerProcess fallback) {
    for (ServerProcess gateway : List.of(first, fallback)) {
      try (HeirloomClient client = gateway.connect(KEYSPACE)) {
        while (!stopping && gateway.isAlive()) {
          writeOnce(client);
        }
      }
    }
  }

  private void writeOnce(HeirloomClient client) {
    String key = "key" + keys.incrementAndGet();
    try {
      client.run(
          thrift ->
              thrift.insert(
                  text(key), new ColumnParent("Cells"), column(text("c"), key, 1), QUORUM));
      acknowledged.add(key);
      additionsSent.incrementAndGet();
      client.run(
          thrift ->
              thrift.add(
                  text("all"), new ColumnParent("Sums"), new CounterColumn(text("c"), 1), QUORUM));
      additionsAcknowledged.incrementAndGet();
    } catch (HeirloomException e) {
      failures.incrementAndGet();
    }
  }

  private void verify(ServerProcess gateway) {
    try (HeirloomClient client = gateway.connect(KEYSPACE)) {
      for (String key : acknowledged) {
        assertThat(
                client.call(thrift -> thrift.get(text(key), cellOf("Cells"), QUORUM)).column.value)
            .isEqualTo(text(key));
      }
      long sum =
          client.call(thrift -> thrift.get(text("all"), cellOf("Sums"), QUORUM))
              .counter_column
              .value;
      System.out.printf(
          "%d writes acknowledged and read back; %s calls failed; the counter is %d after %s"
              + " additions acknowledged of %s sent%n",
          acknowledged.size(), failures, sum, additionsAcknowledged, additionsSent);
      assertThat(sum).isBetween(additionsAcknowledged.longValue(), additionsSent.longValue());
      List<TokenRange> ring = client.call(thrift -> thrift.describe_ring(KEYSPACE));
      assertThat(ring).flatExtracting(range -> range.endpoints).hasSameElementsAs(GATEWAYS);
    }
  }

  private void awaitMoreWrites() {
    int goal = acknowledged.size() + WRITES_PER_PHASE;
    await().atMost(Duration.ofMinutes(5)).until(() -> acknowledged.size() >= goal);
  }

  private static void createKeyspace(ServerProcess gateway, int copies) {
    List<CfDef> families =
        List.of(
            new CfDef(KEYSPACE, "Cells"),
            new CfDef(KEYSPACE, "Sums").setDefault_validation_class("CounterColumnType"));
    try (HeirloomClient client = gateway.connect()) {
      client.run(
          thrift -> thrift.system_add_keyspace(Structs.keyspace(KEYSPACE, copies, families)));
    }
  }

  private static ColumnPath cellOf(String family) {
    return new ColumnPath(family).setColumn(text("c"));
  }

  private static RealCassandra.Builder node(int number) {
    return RealCassandra.builder(Release.V5_0)
        .host("127.0.3.11" + number)
        .set("auto_bootstrap", false);
  }

  private static ServerProcess gateway(int index, int port, RealCassandra node) throws IOException {
    return ServerProcess.with(
            "--listen=" + GATEWAYS.get(index),
            "--cql=" + node.host() + ":" + node.nativePort(),
            "--peers=" + GATEWAYS.get(1 - index))
        .port(port)
        .launch();
  }
}
