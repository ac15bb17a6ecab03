package dev.heirloom.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.shell.TestShell;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlResult;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreparedPlansTest {
  @Test
  void shortStatementsWhosePlansExceedTheHeapAllStayPrepared(@TempDir Path data) throws Exception {
    String columns = IntStream.range(0, 4_000).mapToObj(i -> ", c" + i + " int").collect(joining());
    try (ServerProcess server = ServerProcess.launch(data);
        HeirloomClient client = server.connect()) {
      new TestShell(client)
          .cql(
              """
              CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
              CREATE TABLE ks.wide (k int PRIMARY KEY %s);
              INSERT INTO ks.wide (k) VALUES (0);
              """
                  .formatted(columns));

      List<Integer> ids = IntStream.range(0, 800).mapToObj(key -> prepare(client, key)).toList();

      CqlResult first =
          client.call(
              thrift ->
                  thrift.execute_prepared_cql3_query(ids.get(0), List.of(), ConsistencyLevel.ONE));
      assertThat(first.rows)
          .singleElement()
          .satisfies(row -> assertThat(row.columns).hasSize(4_001));
    }
  }

  private static int prepare(HeirloomClient client, int key) {
    ByteBuffer query = UTF_8.encode("SELECT * FROM ks.wide WHERE k = " + key);
    return client.call(thrift -> thrift.prepare_cql3_query(query, Compression.NONE)).itemId;
  }
}
