package dev.heirloom.migrate.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.TestServer;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.thriftapi.Structs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Seeded random writes, deletions and flushes on a real node import to the node's own answers. The
 * property {@code import.seeds} sets how many seeds are tried.
 */
class RealNodeImportTest {
  private static final int STEPS_PER_FLUSH = 250;

  @TempDir Path scratch;

  @ParameterizedTest
  @EnumSource(names = {"V2_2", "V3_11"})
  void eachSnapshotImportsToTheNodesAnswers(Release release) throws Exception {
    RealCassandra node = RealCassandra.shared(release);
    for (int seed = 1; seed <= Integer.getInteger("import.seeds", 1); seed++) {
      try (HeirloomClient client = HeirloomClient.connect(node.host(), node.thriftPort())) {
        new Case(node, release, client, seed).run();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_2", "V3_11"})
  void aCellExpiresWhenItWouldHaveOnTheNode(Release release) throws IOException {
    RealCassandra node = RealCassandra.shared(release);
    try (HeirloomClient client = HeirloomClient.connect(node.host(), node.thriftPort())) {
      TestServer.enterNewKeyspace(client, "expiring");
      Answers.select(client, "CREATE TABLE t (k int PRIMARY KEY, v int)");
      long earliest = Instant.now().getEpochSecond();
      Answers.select(client, "INSERT INTO t (k, v) VALUES (1, 2) USING TTL 5000 AND TIMESTAMP 1");
      long latest = Instant.now().getEpochSecond();
      node.snapshot("expiring", "expiring", "system");

      Imported imported =
          new Imported(scratch, Instant.ofEpochSecond(latest + 4_000))
              .from(List.of(node.dataDirectory()), "expiring", "expiring");

      List<CqlRow> rows =
          imported.ask(server -> Answers.select(server, "SELECT ttl(v) FROM expiring.t"));
      assertThat((long) rows.get(0).columns.get(0).value.getInt())
          .isBetween(1_000 - (latest - earliest), 1_000L);
      client.call(thrift -> thrift.system_drop_keyspace("expiring"));
    }
  }

  @Test
  void whatHeirloomLacksIsNamedAndTheRestIsImported() throws IOException {
    RealCassandra node = RealCassandra.shared(Release.V3_11);
    try (HeirloomClient client = HeirloomClient.connect(node.host(), node.thriftPort())) {
      TestServer.enterNewKeyspace(client, "lacking");
      for (String statement :
          List.of(
              "CREATE TABLE odd (k int PRIMARY KEY, v 'PartitionerDefinedOrder')",
              "CREATE TABLE t (k int, c smallint, v int, s int static, PRIMARY KEY (k, c))",
              "CREATE CUSTOM INDEX search ON t (v) USING 'org.apache.cassandra.index.sasi.SASIIndex'",
              "CREATE TABLE base (k int PRIMARY KEY, v int)",
              "CREATE MATERIALIZED VIEW by_v AS SELECT * FROM base WHERE v IS NOT NULL PRIMARY KEY (v, k)",
              "INSERT INTO base (k, v) VALUES (1, 2)",
              "INSERT INTO t (k, s) VALUES (1, 7)")) {
        Answers.select(client, statement);
      }
      node.snapshot("lacking", "lacking", "system");

      Imported imported =
          new Imported(scratch, Instant.now())
              .from(List.of(node.dataDirectory()), "lacking", "lacking");

      assertThat(imported.problems)
          .satisfiesExactly(
              view -> assertThat(view).contains("view by_v"),
              type -> assertThat(type).contains("lacking.odd", "PartitionerDefinedOrder"),
              index -> assertThat(index).contains("index search"));
      List<CqlRow> rows = imported.ask(server -> Answers.select(server, "SELECT s FROM lacking.t"));
      assertThat(rows).singleElement().matches(row -> row.columns.get(0).value.getInt() == 7);
      client.call(thrift -> thrift.system_drop_keyspace("lacking"));
    }
  }

  private final class Case {
    private final RealCassandra node;
    private final Release release;
    private final HeirloomClient client;
    private final String keyspace;
    private final SampleWrites workload;
    private final Imported imported;
    private int snapshots;

    Case(RealCassandra node, Release release, HeirloomClient client, int seed) {
      this.node = node;
      this.release = release;
      this.client = client;
      keyspace = "imported" + seed;
      workload = new SampleWrites(release, keyspace, seed);
      workload.connect(client);
      imported = new Imported(scratch.resolve(keyspace), Instant.now());
    }

    void run() throws Exception {
      workload.define(1);
      client.call(
          thrift ->
              thrift.system_add_column_family(
                  new CfDef(keyspace, "Purged").setGc_grace_seconds(0)));
      client.call(thrift -> thrift.system_add_column_family(new CfDef(keyspace, "Dropped")));
      client.run(
          thrift ->
              thrift.insert(
                  Structs.text("k"),
                  Structs.parent("Purged"),
                  Structs.column("c", "v", 1),
                  ConsistencyLevel.ONE));
      workload.run(STEPS_PER_FLUSH);
      node.flush(keyspace);
      workload.run(STEPS_PER_FLUSH);

      workload.outliveShortTtls();
      importAndCompare();

      workload.run(STEPS_PER_FLUSH);
      client.run(
          thrift ->
              thrift.remove(Structs.text("k"), new ColumnPath("Purged"), 2, ConsistencyLevel.ONE));
      Instant purgeable = Instant.now().plusSeconds(1);
      importAfterCompaction(purgeable);

      client.run(thrift -> thrift.truncate("Dynamic"));
      client.call(thrift -> thrift.system_drop_column_family("Dropped"));
      workload.alter();
      workload.run(STEPS_PER_FLUSH);
      importAndCompare();
      assertThat(imported.notes)
          .anyMatch(note -> note.contains(".Dynamic afresh") && note.contains("truncated"))
          .anyMatch(note -> note.contains(".rich afresh") && note.contains("definition"))
          .anyMatch(note -> note.contains("Dropping " + keyspace + ".Dropped"));
      client.call(thrift -> thrift.system_drop_keyspace(keyspace));
    }

    /** Only the table whose deletion may have been purged is read afresh. */
    private void importAfterCompaction(Instant purgeable) throws IOException {
      node.flush(keyspace);
      await().until(() -> Instant.now().isAfter(purgeable));
      node.compact(keyspace);
      importAndCompare();
      assertThat(imported.notes).singleElement().asString().contains(".Purged afresh", "purged");
    }

    private void importAndCompare() throws IOException {
      String tag = keyspace + "-" + ++snapshots;
      node.snapshot(tag, keyspace, "system");
      imported.now = Instant.now();
      imported.from(List.of(node.dataDirectory()), tag, keyspace);

      assertThat(imported.problems).isEmpty();
      Answers.assertSame(
          imported.answers(release, keyspace), Answers.of(client, release, keyspace), tag);
    }
  }
}
