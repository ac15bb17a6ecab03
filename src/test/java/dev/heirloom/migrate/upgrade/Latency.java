package dev.heirloom.migrate.upgrade;

import static dev.heirloom.migrate.upgrade.Structs.column;
import static dev.heirloom.migrate.upgrade.Structs.text;
import static dev.heirloom.thrift.ConsistencyLevel.ONE;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Times calls through a gateway beside the same statements through the driver. One call is in
 * flight at a time, and the two ways take turns, so that whatever else runs slows both alike. Then
 * it counts the calls that 32 threads make each way, also in turns.
 */
public final class Latency {
  private static final String KEYSPACE = "latency";
  private static final String FAMILY = "cells";
  private static final int ROWS = 100;
  private static final int CELLS = 100;
  private static final int WARM_UP = 15_000;
  private static final int SAMPLES = 5_000;
  private static final String VALUE = "v".repeat(50);

  private static final int CONNECTIONS = 32;
  private static final int ROUNDS = 5;
  private static final Duration TURN = Duration.ofSeconds(2);

  private final HeirloomClient gateway;
  private final CqlSession driver;

  private record Call(String name, IntConsumer direct, IntConsumer throughGateway) {}

  private Latency(HeirloomClient gateway, CqlSession driver) {
    this.gateway = gateway;
    this.driver = driver;
  }

  public static void main(String[] arguments) throws IOException {
    try (RealCassandra node =
            RealCassandra.builder(Release.V5_0).jvmOptions("-Xmx768m", "-XX:+UseG1GC").start();
        ServerProcess process =
            ServerProcess.with("--cql=" + node.host() + ":" + node.nativePort())
                .atFullSpeed()
                .launch();
        HeirloomClient client = process.connect()) {
      CfDef family = new CfDef(KEYSPACE, FAMILY).setComparator_type("UTF8Type");
      client.run(
          thrift -> thrift.system_add_keyspace(Structs.keyspace(KEYSPACE, 1, List.of(family))));
      client.use(KEYSPACE);
      try (CqlSession driver =
          CqlSession.builder()
              .addContactPoint(node.nativeAddress())
              .withLocalDatacenter(RealCassandra.DATACENTER)
              .withKeyspace(KEYSPACE)
              .build()) {
        new Latency(client, driver).report();
        reportThroughput(process, driver);
      }
    }
  }

  /** The first fills the rows that the others read. */
  private List<Call> calls() {
    return List.of(insert(), get(), slice());
  }

  /**
   * Each thread has a connection of its own to the gateway, and all share one session of the
   * driver.
   */
  private static void reportThroughput(ServerProcess gateway, CqlSession driver) {
    List<HeirloomClient> clients =
        Stream.generate(() -> gateway.connect(KEYSPACE)).limit(CONNECTIONS).toList();
    List<List<Call>> threads =
        clients.stream().map(client -> new Latency(client, driver).calls()).toList();
    System.out.printf(
        "%n| Call, on %d connections | Driver, calls/s | Gateway, calls/s | Ratio |%n|---|--:|--:|--:|%n",
        CONNECTIONS);
    for (int kind = 0; kind < threads.get(0).size(); kind++) {
      List<Call> calls = ofKind(threads, kind);
      long[] direct = new long[ROUNDS];
      long[] throughGateway = new long[ROUNDS];
      // The first round only warms up, and is overwritten.
      for (int round = -1; round < ROUNDS; round++) {
        direct[Math.max(round, 0)] = callsPerSecond(calls, Call::direct);
        throughGateway[Math.max(round, 0)] = callsPerSecond(calls, Call::throughGateway);
      }
      System.out.printf(
          "| %s | %,d | %,d | %.2f |%n",
          calls.get(0).name,
          median(direct),
          median(throughGateway),
          (double) median(throughGateway) / median(direct));
    }
    clients.forEach(HeirloomClient::close);
  }

  private static List<Call> ofKind(List<List<Call>> threads, int kind) {
    return threads.stream().map(calls -> calls.get(kind)).toList();
  }

  private static long median(long[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  private static long callsPerSecond(List<Call> threads, Function<Call, IntConsumer> way) {
    long end = System.nanoTime() + TURN.toNanos();
    List<CompletableFuture<Integer>> counts = new ArrayList<>();
    for (Call call : threads) {
      int first = counts.size() * ROWS * CELLS / CONNECTIONS;
      counts.add(
          CompletableFuture.supplyAsync(
              () -> {
                int made = 0;
                for (; System.nanoTime() - end < 0; made++) {
                  way.apply(call).accept(first + made);
                }
                return made;
              },
              task -> new Thread(task).start()));
    }
    return counts.stream().mapToLong(CompletableFuture::join).sum() / TURN.toSeconds();
  }

  private void report() {
    List<Call> calls = calls();
    calls.forEach(call -> time(call, WARM_UP));
    System.out.println("| Call | Driver, µs | Gateway, µs | Ratio | Ratio at p99 |");
    System.out.println("|---|--:|--:|--:|--:|");
    for (Call call : calls) {
      long[][] nanos = time(call, SAMPLES);
      int median = SAMPLES / 2;
      int p99 = SAMPLES * 99 / 100;
      System.out.printf(
          "| %s | %d | %d | %.2f | %.2f |%n",
          call.name,
          nanos[0][median] / 1_000,
          nanos[1][median] / 1_000,
          (double) nanos[1][median] / nanos[0][median],
          (double) nanos[1][p99] / nanos[0][p99]);
    }
  }

  /** The sorted times of the direct calls, and of those through the gateway. */
  private static long[][] time(Call call, int count) {
    List<IntConsumer> ways = List.of(call.direct, call.throughGateway);
    long[][] nanos = new long[ways.size()][count];
    for (int i = 0; i < count; i++) {
      for (int turn = 0; turn < ways.size(); turn++) {
        // Whichever goes second finds the row in the processor's cache.
        int way = (i + turn) % ways.size();
        long start = System.nanoTime();
        ways.get(way).accept(i);
        nanos[way][i] = System.nanoTime() - start;
      }
    }
    Arrays.stream(nanos).forEach(Arrays::sort);
    return nanos;
  }

  private Call insert() {
    PreparedStatement update =
        driver.prepare(
            "UPDATE cells USING TIMESTAMP ? SET value = ? WHERE key = ? AND column1 = ?");
    ColumnParent parent = new ColumnParent(FAMILY);
    return new Call(
        "`insert`",
        i -> driver.execute(update.bind((long) i, text(VALUE), key(i), name(i))),
        i ->
            gateway.run(
                thrift -> thrift.insert(key(i), parent, column(text(name(i)), VALUE, i), ONE)));
  }

  private Call get() {
    PreparedStatement select = select("AND column1 = ?");
    return new Call(
        "`get`",
        i -> expect(1, driver.execute(select.bind(key(i), name(i))).all()),
        i ->
            gateway.call(
                thrift ->
                    thrift.get(key(i), new ColumnPath(FAMILY).setColumn(text(name(i))), ONE)));
  }

  private Call slice() {
    PreparedStatement select = select("LIMIT " + CELLS);
    ColumnParent parent = new ColumnParent(FAMILY);
    return new Call(
        "`get_slice` of " + CELLS,
        i -> expect(CELLS, driver.execute(select.bind(key(i))).all()),
        i ->
            expect(
                CELLS,
                gateway.call(
                    thrift -> thrift.get_slice(key(i), parent, Structs.first(CELLS), ONE))));
  }

  private PreparedStatement select(String rest) {
    return driver.prepare(
        "SELECT column1, value, writetime(value), ttl(value) FROM cells WHERE key = ? " + rest);
  }

  private static void expect(int count, List<?> cells) {
    if (cells.size() != count) {
      throw new IllegalStateException("Read " + cells.size() + " cells instead of " + count);
    }
  }

  private static ByteBuffer key(int call) {
    return text("row" + call % ROWS);
  }

  private static String name(int call) {
    return "cell" + call / ROWS % CELLS;
  }
}
