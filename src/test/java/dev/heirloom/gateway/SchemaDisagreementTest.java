package dev.heirloom.gateway;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.model.Schema;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import dev.heirloom.thriftapi.ThriftClient;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** A peer that only the node's own table lists stands for a live one whose schema lags. */
class SchemaDisagreementTest {
  private static final String PEER = "127.0.77.1";

  @Test
  void clientsSeeEveryVersionAndAChangeWaitsLongerThanTheDriverWould() throws Exception {
    UUID lagging = UUID.randomUUID();
    try (SharedCluster cluster = SharedCluster.with("disagreeing");
        TestGateway gateway = TestGateway.before(RealCassandra.shared(Release.V5_0));
        ThriftClient client = gateway.connect()) {
      Map<String, List<String>> agreed = client.describe_schema_versions();
      assertThat(agreed).hasSize(1);

      CompletableFuture<Schema> change;
      cluster
          .direct()
          .execute(
              "INSERT INTO system.peers (peer, schema_version) VALUES ('%s', %s)"
                  .formatted(PEER, lagging));
      try {
        assertThat(client.describe_schema_versions())
            .hasSize(2)
            .containsAllEntriesOf(agreed)
            .containsEntry(lagging.toString(), List.of(PEER));

        change =
            CompletableFuture.supplyAsync(
                () ->
                    cluster.store().catalog().change(schema -> schema.dropKeyspace("disagreeing")));
        assertThatThrownBy(() -> change.get(12, SECONDS)).isInstanceOf(TimeoutException.class);
      } finally {
        cluster.direct().execute("DELETE FROM system.peers WHERE peer = '" + PEER + "'");
      }

      assertThat(client.describe_schema_versions().keySet()).doesNotContain(lagging.toString());
      String version = change.get().version().toString();
      assertThat(client.describe_schema_versions()).containsOnlyKeys(version);
    }
  }
}
