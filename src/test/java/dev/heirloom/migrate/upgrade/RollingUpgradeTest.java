package dev.heirloom.migrate.upgrade;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.Ports;
import dev.heirloom.testing.Project;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Takes three nodes from 3.11 through 4.1 to 5.0, one at a time, behind two gateways and under
 * Hector's load. It is too heavy for every build, so it must be asked for.
 */
@EnabledIfEnvironmentVariable(named = "HEIRLOOM_CLUSTER_TEST", matches = "1")
class RollingUpgradeTest {
  private static final List<String> NODES = List.of("127.0.3.21", "127.0.3.22", "127.0.3.23");
  private static final List<String> GATEWAYS = List.of("127.0.3.31", "127.0.3.32");
  private static final Path LOAD = Project.ROOT.resolve("src/test/hector");
  private static final int CALLS_PER_STAGE = 150;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final int storagePort = Ports.free();
  private final int nativePort = Ports.free();
  private final int gatewayPort = Ports.free();
  private final RealCassandra[] nodes = new RealCassandra[NODES.size()];
  private final long start = System.nanoTime();

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path scratch;

  private Process load;

  @AfterEach
  void stopProcesses() {
    if (load != null) {
      load.destroyForcibly();
    }
    Stream.of(nodes).filter(Objects::nonNull).forEach(RealCassandra::kill);
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void hectorNoticesNothing() throws Exception {
    IntStream.range(0, nodes.length)
        .parallel()
        .forEach(i -> nodes[i] = startNode(i, Release.V3_11));
    Map<String, Object> before = fillShop();
    try (ServerProcess first = startGateway(0);
        ServerProcess second = startGateway(1)) {
      try {
        load = startLoad();
        upgrade(first);
        load.getOutputStream().close();
        System.out.println("At the end: " + load.inputReader().readLine());
        assertThat(load.waitFor()).as("the status of Hector's load").isZero();
      } finally {
        Files.writeString(scratch.resolve("gateways.log"), first.log() + second.log());
      }
      try (HeirloomClient client = second.connect(Shop.KEYSPACE)) {
        Map<String, Object> after = untouchedRows(client);
        assertThat(after).isEqualTo(before);
      }
    }
  }

  private void upgrade(ServerProcess gateway) throws IOException {
    assertThat(stage("On 3.11")).containsEntry("paused", 0L);
    assertThat(heirloom(1, "upgrade-check")).contains("DO NOT UPGRADE");
    System.out.print(heirloom(0, "upgrade-prepare", "--keyspace=" + Shop.KEYSPACE, "--apply"));
    long paused = stage("Prepared").get("paused");
    for (Release release : List.of(Release.V4_1, Release.V5_0)) {
      for (int i = 0; i < nodes.length; i++) {
        assertThat(heirloom(0, "upgrade-check")).contains("upgrading the next node");
        nodes[i].close();
        nodes[i] = startNode(i, release);
        awaitAllUp();
        nodes[i].upgradeSstables();
        assertThat(stage("Node " + (i + 1) + " on " + release.version()))
            .containsEntry("paused", paused);
        if (i == 0) {
          assertRefusesSchemaChanges(gateway);
        }
      }
    }
    assertThat(heirloom(0, "upgrade-check")).contains("The upgrade is complete");
  }

  private static void assertRefusesSchemaChanges(ServerProcess gateway) {
    try (HeirloomClient client = gateway.connect(Shop.KEYSPACE)) {
      assertThatThrownBy(
              () ->
                  client.run(
                      thrift -> thrift.system_add_column_family(new CfDef(Shop.KEYSPACE, "Early"))))
          .hasMessageContaining("finish the upgrade first");
    }
  }

  /** Lets the load run on the cluster as it now is, and checks that nothing has failed so far. */
  private Map<String, Long> stage(String name) throws IOException {
    long goal = tallies().get("calls") + CALLS_PER_STAGE;
    await().atMost(PATIENCE).until(() -> tallies().get("calls") >= goal);
    Map<String, Long> tallies = tallies();
    System.out.printf(
        "%s, after %d s: %s%n",
        name, Duration.ofNanos(System.nanoTime() - start).toSeconds(), tallies);
    assertThat(tallies)
        .as(Files.readString(scratch.resolve("load.log")))
        .containsEntry("failed", 0L)
        .containsEntry("wrong", 0L);
    return tallies;
  }

  private Map<String, Long> tallies() throws IOException {
    load.outputWriter().append('\n').flush();
    Map<String, Long> tallies = new LinkedHashMap<>();
    for (String tally :
        Objects.requireNonNull(load.inputReader().readLine(), "the load has ended").split(" ")) {
      tallies.put(tally.split("=")[0], Long.valueOf(tally.split("=")[1]));
    }
    return tallies;
  }

  /** Returns the rows that the load leaves alone, as the node's own Thrift port shows them. */
  private Map<String, Object> fillShop() {
    awaitAllUp();
    try (HeirloomClient client = HeirloomClient.connect(NODES.get(0), nodes[0].thriftPort())) {
      client.run(thrift -> Shop.create(thrift, Shop.KEYSPACE, nodes.length));
      await()
          .atMost(PATIENCE)
          .until(() -> client.call(Cassandra.Iface::describe_schema_versions).size() == 1);
      client.use(Shop.KEYSPACE);
      client.run(thrift -> Shop.write(thrift, "ann"));
      return untouchedRows(client);
    }
  }

  private static Map<String, Object> untouchedRows(HeirloomClient client) {
    Map<String, Object> rows = new TreeMap<>();
    for (String family :
        List.of("Users", "Orders", "Events", "Places", "Tags", "Visits", "Votes")) {
      rows.put(family, Shop.row(client, family, "ann"));
    }
    return rows;
  }

  /** As an operator would with nodetool status: each node must see every other as up. */
  private void awaitAllUp() {
    await()
        .atMost(PATIENCE)
        .until(() -> IntStream.range(0, nodes.length).allMatch(this::seesAllUp));
  }

  private boolean seesAllUp(int node) {
    return NODES.stream()
        .filter(other -> !other.equals(NODES.get(node)))
        .allMatch(
            other -> {
              List<String> changes =
                  nodes[node]
                      .log()
                      .lines()
                      .filter(
                          line ->
                              line.matches(
                                  ".*/" + Pattern.quote(other) + "(:\\d+)? is now (UP|DOWN).*"))
                      .toList();
              return !changes.isEmpty() && changes.get(changes.size() - 1).contains("UP");
            });
  }

  private RealCassandra startNode(int index, Release release) {
    return RealCassandra.builder(release)
        .host(NODES.get(index))
        .seeds(NODES.toArray(String[]::new))
        .directory(scratch.resolve("node" + index))
        .jvmOptions("-Xmx640m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
        .set("storage_port", storagePort)
        .set("native_transport_port", nativePort)
        .set("num_tokens", 4)
        .set("auto_bootstrap", false)
        .set("enable_drop_compact_storage", release == Release.V3_11 ? true : null)
        // A node that starts takes the processors from the others, which share its machine.
        .set("write_request_timeout_in_ms", 10_000)
        .set("counter_write_request_timeout_in_ms", 10_000)
        .set("read_request_timeout_in_ms", 10_000)
        .start();
  }

  private ServerProcess startGateway(int index) throws IOException {
    return ServerProcess.with(
            "--listen=" + GATEWAYS.get(index),
            "--cql=" + NODES.get(index) + ":" + nativePort,
            "--peers=" + GATEWAYS.get(1 - index))
        .port(gatewayPort)
        .launch();
  }

  private Process startLoad() throws IOException, InterruptedException {
    Path classPath = scratch.resolve("hector.classpath");
    ProcessBuilder maven =
        new ProcessBuilder(
            "mvn",
            "--batch-mode",
            "--quiet",
            "--file=" + LOAD.resolve("pom.xml"),
            "-Dmdep.outputFile=" + classPath,
            "dependency:build-classpath");
    assertThat(maven.inheritIO().start().waitFor()).as("Maven's status").isZero();
    String hosts = GATEWAYS.stream().map(host -> host + ":" + gatewayPort).collect(joining(","));
    return new ProcessBuilder(
            Project.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            Files.readString(classPath),
            LOAD.resolve("HectorLoad.java").toString(),
            hosts,
            Shop.KEYSPACE)
        .redirectError(scratch.resolve("load.log").toFile())
        .start();
  }

  /** Runs a command on the cluster in this JVM, and returns what it printed. */
  private String heirloom(int expectedStatus, String... arguments) {
    return Guide.run(
        expectedStatus,
        Stream.concat(Stream.of(arguments), Stream.of("--cql=" + NODES.get(0) + ":" + nativePort))
            .toArray(String[]::new));
  }
}
