package dev.heirloom.migrate.importing;

import static dev.heirloom.thrift.ConsistencyLevel.QUORUM;
import static dev.heirloom.thriftapi.Structs.number;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.cli.Main;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.Project;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thriftapi.Structs;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows docs/moving.md with three nodes of 2.2 under steady writes, and prints how long each step
 * takes, beside {@code copy} on the same data. It runs only when it is named:
 *
 * <pre>mvn test -Dtest=MoveRehearsal [-Dimport.cells=10000000]</pre>
 */
class MoveRehearsal {
  private static final String KEYSPACE = "Shop";
  private static final int CELLS_PER_ROW = 100;
  private static final int ROWS_PER_BATCH = 10;
  private static final int ROWS = Integer.getInteger("import.cells", 10_000_000) / CELLS_PER_ROW;
  private static final int CALLS_PER_SECOND = 200;

  @TempDir Path scratch;

  private final List<RealCassandra.Builder> builders = new ArrayList<>();
  private final List<RealCassandra> nodes = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private long lap = System.nanoTime();

  @AfterEach
  void stopNodes() {
    nodes.forEach(RealCassandra::kill);
  }

  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void movesAClusterThatIsInUse() throws Exception {
    startCluster();
    try (HeirloomClient client = connect()) {
      load(client);
      report("Loading " + ROWS * CELLS_PER_ROW + " cells");
      AtomicBoolean stop = new AtomicBoolean();
      CompletableFuture<Long> application =
          CompletableFuture.supplyAsync(() -> writeUntil(stop, client));
      nodes.parallelStream().forEach(node -> node.disableAutoCompaction(KEYSPACE));
      nodes.parallelStream().forEach(node -> node.snapshot("move"));
      report("Snapshots");
      importFolders("imported", "--snapshot=move");
      report("First import");
      stop.set(true);
      System.out.println("Meanwhile the application made " + application.get() + " calls");
    }
    lap = System.nanoTime();
    nodes.parallelStream().forEach(RealCassandra::drain);
    importFolders("imported");
    try (ServerProcess server = ServerProcess.launch(scratch.resolve("imported"))) {
      int port = server.port();
      report("THE PAUSE: drain, second import and start");
      stopNodes();
      nodes.clear();
      nodes.addAll(builders.parallelStream().map(RealCassandra.Builder::start).toList());
      awaitRing();
      report("Restarting the nodes");
      assertThat(copy(port, "--consistency=ALL", "--verify")).contains("no differences");
      report("copy --verify");
    }
    try (ServerProcess server =
        ServerProcess.with().atFullSpeed().data(scratch.resolve("copied")).launch()) {
      int port = server.port();
      lap = System.nanoTime();
      copy(port);
      report("copy");
    }
    nodes.parallelStream().forEach(RealCassandra::drain);
    lap = System.nanoTime();
    importFolders("again");
    report("One whole import");
  }

  private void startCluster() {
    for (int i = 1; i <= 3; i++) {
      RealCassandra.Builder builder =
          RealCassandra.builder(Release.V2_2)
              .host("127.0.6." + (10 + i))
              .directory(scratch.resolve("db" + i))
              .jvmOptions("-Xmx1g", "-XX:+UseSerialGC")
              .set("num_tokens", 8)
              .set("auto_bootstrap", false)
              .set("batch_size_fail_threshold_in_kb", 10_000)
              .set("write_request_timeout_in_ms", 60_000)
              .set("counter_write_request_timeout_in_ms", 60_000)
              .set("read_request_timeout_in_ms", 60_000)
              .set("range_request_timeout_in_ms", 60_000);
      builders.add(i == 1 ? builder : builder.join(nodes.get(0)));
      nodes.add(builder.start());
    }
    awaitRing();
  }

  private void awaitRing() {
    try (HeirloomClient client = connect()) {
      SampleGenerator.awaitLiveNodes(client, 3);
    }
  }

  private HeirloomClient connect() {
    return HeirloomClient.connect(nodes.get(0).host(), nodes.get(0).thriftPort());
  }

  private void load(HeirloomClient client) {
    List<CfDef> families =
        List.of(
            new CfDef(KEYSPACE, "Orders").setComparator_type("LongType"),
            new CfDef(KEYSPACE, "Visits").setDefault_validation_class("CounterColumnType"));
    client.call(
        thrift -> thrift.system_add_keyspace(Structs.keyspace(KEYSPACE, 3).setCf_defs(families)));
    awaitRing();
    client.use(KEYSPACE);
    for (int first = 0; first < ROWS; first += ROWS_PER_BATCH) {
      Map<ByteBuffer, Map<String, List<Mutation>>> batch = new HashMap<>();
      for (int row = first; row < first + ROWS_PER_BATCH; row++) {
        List<Mutation> cells =
            IntStream.range(0, CELLS_PER_ROW)
                .mapToObj(name -> Structs.put(cell(name, client)))
                .toList();
        batch.put(number(row), Map.of("Orders", cells));
      }
      client.run(thrift -> thrift.batch_mutate(batch, ConsistencyLevel.ALL));
    }
  }

  /** Overwrites, expires, deletes and counts, and returns the number of calls. */
  private long writeUntil(AtomicBoolean stop, HeirloomClient client) {
    long calls = 0;
    for (; !stop.get(); calls++) {
      ByteBuffer key = number(random.nextInt(ROWS));
      Column cell = cell(random.nextInt(2 * CELLS_PER_ROW), client);
      CounterColumn visit = new CounterColumn(number(random.nextInt(10)), 1);
      ColumnPath path = new ColumnPath("Orders").setColumn(cell.name);
      int choice = random.nextInt(5);
      client.run(
          thrift -> {
            switch (choice) {
              case 0 -> thrift.remove(key, path, cell.timestamp, QUORUM);
              case 1 ->
                  thrift.add(number(random.nextInt(100)), Structs.parent("Visits"), visit, QUORUM);
              case 2 -> thrift.insert(key, Structs.parent("Orders"), cell.setTtl(86_400), QUORUM);
              default -> thrift.insert(key, Structs.parent("Orders"), cell, QUORUM);
            }
          });
      LockSupport.parkNanos(1_000_000_000L / CALLS_PER_SECOND);
    }
    return calls;
  }

  private Column cell(int name, HeirloomClient client) {
    return new Column(number(name))
        .setValue(Structs.text("order %016x".formatted(random.nextLong())))
        .setTimestamp(client.nextTimestamp());
  }

  private void importFolders(String target, String... options) throws Exception {
    List<String> words = new ArrayList<>(List.of("import", "--data=" + scratch.resolve(target)));
    nodes.forEach(node -> words.add(node.dataDirectory().toString()));
    heirloom(words, options);
  }

  private String copy(int port, String... options) throws Exception {
    String source = nodes.get(0).host() + ":" + nodes.get(0).thriftPort();
    return heirloom(
        List.of("copy", "--from=" + source, "--to=127.0.0.1:" + port, "--keyspace=" + KEYSPACE),
        options);
  }

  private static String heirloom(List<String> words, String... options) throws Exception {
    List<String> command = new ArrayList<>(List.of(Project.JAVA, "-Xmx512m", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(words);
    command.addAll(List.of(options));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    System.out.print(printed.indent(2));
    assertThat(process.waitFor()).isZero();
    return printed;
  }

  private void report(String step) {
    System.out.printf("%s: %.1f s%n", step, (System.nanoTime() - lap) / 1e9);
    lap = System.nanoTime();
  }
}
