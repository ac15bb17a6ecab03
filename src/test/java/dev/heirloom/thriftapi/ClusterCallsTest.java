package dev.heirloom.thriftapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heirloom.Heirloom;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksStore;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.EndpointDetails;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.TokenRange;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ring that clients discover. */
class ClusterCallsTest {
  @RegisterExtension static final TestServer SERVER = new TestServer();

  @Test
  void aLoneServerOwnsTheRingAtTheAddressThatTheClientReached() throws TException {
    ThriftClient client = SERVER.connect();
    String token = Long.toString(Long.MIN_VALUE);
    List<String> self = List.of("127.0.0.1");
    EndpointDetails details = new EndpointDetails("127.0.0.1", "datacenter1").setRack("rack1");

    assertThat(client.describe_ring(SERVER.keyspace()))
        .containsExactly(
            new TokenRange(token, token, self)
                .setRpc_endpoints(self)
                .setEndpoint_details(List.of(details)))
        .isEqualTo(client.describe_local_ring("system_auth"));
    assertThat(client.describe_token_map()).isEqualTo(Map.of(token, "127.0.0.1"));
    String version = client.system_add_column_family(SERVER.family("F"));
    assertThat(client.describe_schema_versions()).isEqualTo(Map.of(version, self));
  }

  @Test
  void aRingIsInADatacenterOfItsKeyspaceUnlessTheOperatorChoseOne() throws TException {
    assertThat(ringOf(Heirloom.builder(), Map.of("west", "3", "east", "0", "south", "1")))
        .isEqualTo("south rack1");
    assertThat(ringOf(Heirloom.builder(), Map.of("ams", "3", "datacenter1", "3")))
        .isEqualTo("datacenter1 rack1");
    assertThat(ringOf(Heirloom.builder().datacenter("west").rack("b"), Map.of("east", "3")))
        .isEqualTo("west b");
  }

  private static String ringOf(Heirloom.Builder settings, Map<String, String> copies)
      throws TException {
    try (Heirloom server = settings.start();
        ThriftClient client = ThriftClient.connect(server)) {
      client.system_add_keyspace(
          new KsDef("K", "NetworkTopologyStrategy", List.of()).setStrategy_options(copies));
      EndpointDetails host = client.describe_ring("K").get(0).endpoint_details.get(0);
      return host.datacenter + " " + host.rack;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MURMUR3, -9223372036854775808, 0",
    "RANDOM, 0, 85070591730234615865843651857942052864",
    "BYTE_ORDERED, 0000, 8000"
  })
  void peersShareTheRingEqually(
      Partitioner partitioner, String first, String second, @TempDir Path directory)
      throws IOException {
    RocksSettings settings = RocksSettings.DEFAULTS.withPartitioner(partitioner);
    try (Store store =
        RocksStore.open(directory, settings, new Timestamps(InstantSource.system()))) {
      ClusterCalls calls =
          new ClusterCalls(
              store.catalog(),
              new Topology(
                  store.ring(),
                  new Topology.Settings(
                      "c",
                      InetAddress.getLoopbackAddress(),
                      "b.example",
                      List.of("a.example"),
                      null,
                      "rack1",
                      Topology.CassandraRelease.V2_2)));
      ThriftSession session =
          new ThriftSession(
              store.catalog(), InetAddress.getLoopbackAddress(), InetAddress.getLoopbackAddress());

      assertThat(calls.ring(session, new Cassandra.describe_ring_args("system_auth")))
          .extracting(
              TokenRange::getStart_token, TokenRange::getEnd_token, TokenRange::getEndpoints)
          .containsExactly(
              tuple(second, first, List.of("a.example", "b.example")),
              tuple(first, second, List.of("b.example", "a.example")));
      assertThat(calls.tokenMap(session, new Cassandra.describe_token_map_args()))
          .isEqualTo(Map.of(first, "a.example", second, "b.example"));
    }
  }
}
