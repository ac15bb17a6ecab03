package dev.heirloom.migrate.importing;

import static org.awaitility.Awaitility.await;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thriftapi.Structs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Writes each {@link Sample} with real nodes. It is no test, and runs only when it is named:
 *
 * <pre>mvn test -Dtest=SampleGenerator [-Dsamples=1.0.12,ring]</pre>
 */
class SampleGenerator {
  /** A version for each format, three upgrades that leave several, and a cluster. */
  private static final String ALL =
      "1.0.0,1.0.3,1.0.7,1.0.12,1.1.5,1.1.12,1.2.0,1.2.4,1.2.19,2.0.0,2.0.17,2.1.22,2.2.6,2.2.19,"
          + "3.0.6,3.0.7,3.11.3,3.11.10,3.11.19,1.2.19+2.0.17,2.0.17+2.1.22,2.2.19+3.11.19,ring";

  private static final Map<String, String> PARTITIONERS =
      Map.of(
          "1.0.3",
          "ByteOrdered",
          "1.0.7",
          "ByteOrdered",
          "1.1.12",
          "OrderPreserving",
          "2.0.17",
          "OrderPreserving");

  /** The system tables and the files that an import reads. */
  private static final Pattern KEPT =
      Pattern.compile(
          "(Sample/|system_schema/|system/(Schema|LocationInfo|schema_|local|peers|snapshots/)).*"
              + "(Data.db|Statistics.db|CompressionInfo.db|Digest.*)");

  private static final int STEPS = 200;

  @TempDir Path scratch;

  static String[] names() {
    return System.getProperty("samples", ALL).split(",");
  }

  @ParameterizedTest
  @MethodSource("names")
  void generate(String name) throws Exception {
    // Like files lie together, so that they compress well.
    Map<String, byte[]> files =
        new TreeMap<>(
            Comparator.comparing((String file) -> file.replaceAll(".*[-/]", ""))
                .thenComparing(file -> file.replaceAll("^node./|snapshots/\\w+/", ""))
                .thenComparing(file -> file));
    List<String> answers = name.equals(Sample.RING) ? runRing(files) : runInTurn(name, files);
    files.put("answers", String.join("\n", answers).getBytes(StandardCharsets.UTF_8));
    files.put("moment", Instant.now().toString().getBytes(StandardCharsets.UTF_8));
    Sample.pack(name, files);
  }

  /** Each version takes over the folder of the one before, and adds to it. */
  private List<String> runInTurn(String name, Map<String, byte[]> files) throws Exception {
    List<String> versions = List.of(name.split("\\+"));
    SampleWrites workload = new SampleWrites(Sample.releaseOf(name), Sample.KEYSPACE, 1);
    for (int i = 0; ; i++) {
      RealCassandra.Builder builder = node(versions.get(i), 1);
      if (PARTITIONERS.containsKey(name)) {
        builder.set(
            "partitioner", "org.apache.cassandra.dht." + PARTITIONERS.get(name) + "Partitioner");
      }
      try (RealCassandra node = builder.start();
          HeirloomClient client = connect(node)) {
        workload.connect(client);
        if (i == 0) {
          workload.define(1);
          workload.run(STEPS);
          node.snapshot(Sample.EARLY);
          workload.alter();
          if (name.equals(Sample.COMPACTED)) {
            node.compact(Sample.KEYSPACE);
          }
        }
        workload.run(STEPS);
        List<String> answers = null;
        if (i == versions.size() - 1) {
          workload.outliveShortTtls();
          node.flush(Sample.KEYSPACE);
          answers = Answers.of(client, Sample.releaseOf(name), Sample.KEYSPACE);
        }
        node.drain();
        node.kill();
        if (answers != null) {
          addFolder(files, 1, node.dataDirectory());
          return answers;
        }
      }
    }
  }

  /**
   * Three nodes hold all rows, and then only two hold each, so that every node has rows that no
   * read sees. One of them is down for the last writes.
   */
  private List<String> runRing(Map<String, byte[]> files) throws Exception {
    List<RealCassandra.Builder> builders = new ArrayList<>();
    List<RealCassandra> nodes = new ArrayList<>();
    try {
      for (int i = 1; i <= 3; i++) {
        RealCassandra.Builder builder =
            node(Release.V2_0.version(), i)
                .set("num_tokens", 4)
                .set("auto_bootstrap", false)
                .set("hinted_handoff_enabled", false);
        builders.add(i == 1 ? builder : builder.join(nodes.get(0)));
        nodes.add(builder.start());
      }
      try (HeirloomClient client = connect(nodes.get(0))) {
        awaitLiveNodes(client, 3);
        SampleWrites workload = new SampleWrites(Release.V2_0, Sample.KEYSPACE, 1);
        workload.connect(client);
        workload.define(3);
        awaitLiveNodes(client, 3);
        client.setConsistency(ConsistencyLevel.ALL);
        workload.run(STEPS);
        nodes.forEach(node -> node.snapshot(Sample.EARLY));
        client.call(thrift -> thrift.system_update_keyspace(Structs.keyspace(Sample.KEYSPACE, 2)));
        awaitLiveNodes(client, 3);
        workload.run(STEPS);
        nodes.get(2).drain();
        nodes.get(2).kill();
        awaitLiveNodes(client, 2);
        client.setConsistency(ConsistencyLevel.ONE);
        workload.run(STEPS);
        workload.outliveShortTtls();
        // The folders are taken before the reads, which repair the node that was down.
        for (int i = 0; i < 3; i++) {
          if (i < 2) {
            nodes.get(i).flush(Sample.KEYSPACE);
          }
          addFolder(files, i + 1, nodes.get(i).dataDirectory());
        }
        nodes.set(2, builders.get(2).start());
        awaitLiveNodes(client, 3);
        client.setConsistency(ConsistencyLevel.ALL);
        return Answers.of(client, Release.V2_0, Sample.KEYSPACE);
      }
    } finally {
      nodes.forEach(RealCassandra::kill);
    }
  }

  private RealCassandra.Builder node(String version, int number) {
    return RealCassandra.builder(Release.of(version))
        .version(version)
        .host("127.0.6." + number)
        .directory(scratch.resolve("node" + number));
  }

  private static HeirloomClient connect(RealCassandra node) {
    return HeirloomClient.connect(node.host(), node.thriftPort());
  }

  /** They must agree on the schema too. */
  static void awaitLiveNodes(HeirloomClient client, int count) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                client.call(thrift -> thrift.describe_schema_versions()).entrySet().stream()
                    .filter(version -> !version.getKey().equals("UNREACHABLE"))
                    .anyMatch(version -> version.getValue().size() == count));
  }

  private static void addFolder(Map<String, byte[]> files, int node, Path data) throws IOException {
    try (Stream<Path> paths = Files.walk(data)) {
      for (Path path : paths.sorted().toList()) {
        String name = data.relativize(path).toString();
        if (KEPT.matcher(name).matches()) {
          files.put("node" + node + "/" + name, Files.readAllBytes(path));
        }
      }
    }
  }
}
