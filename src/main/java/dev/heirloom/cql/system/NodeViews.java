package dev.heirloom.cql.system;

import dev.heirloom.store.CallContext;
import dev.heirloom.store.Topology;
import dev.heirloom.store.Topology.CassandraRelease;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** {@code system.local} and {@code system.peers}, as the client of the current call sees them. */
final class NodeViews {
  static final List<View> ALL =
      List.of(
          new View(
              "local",
              """
              (key text PRIMARY KEY, bootstrapped text, broadcast_address inet, cluster_name text,
              cql_version text, data_center text, gossip_generation int, host_id uuid,
              listen_address inet, native_protocol_version text, partitioner text, rack text,
              release_version text, rpc_address inet, schema_version uuid, thrift_version text,
              tokens set<text>, truncated_at map<uuid, blob>)""",
              facts -> Stream.of(new NodeViews(facts).local())),
          new View(
              "peers",
              """
              (peer inet PRIMARY KEY, data_center text, host_id uuid, preferred_ip inet, rack text,
              release_version text, rpc_address inet, schema_version uuid, tokens set<text>)""",
              facts -> new NodeViews(facts).peers()));

  private final Topology topology;
  private final UUID schemaVersion;
  private final InetAddress reached;
  private final boolean isNative = CallContext.current().isNative();

  /** Drivers choose the schema tables by it, and current ones expect 3.11's CQL. */
  private final CassandraRelease release;

  private NodeViews(View.Facts facts) {
    topology = facts.topology();
    schemaVersion = facts.schemaVersion();
    reached = reached(topology);
    release = isNative ? CassandraRelease.V3_11 : topology.settings().release();
  }

  static InetAddress reached(Topology topology) {
    return CallContext.current().reached().orElse(topology.settings().listen());
  }

  private View.Group local() {
    String address = topology.address(reached);
    Bytes inet = literal(address).orElse(Bytes.wrap(reached.getAddress()));
    Map<String, Object> row = server(address, inet);
    row.put("bootstrapped", "COMPLETED");
    row.put("broadcast_address", inet);
    row.put("cluster_name", topology.settings().clusterName());
    row.put("cql_version", release.cqlVersion());
    row.put("listen_address", inet);
    row.put("partitioner", topology.partitioner().className());
    row.put("thrift_version", CassandraRelease.THRIFT_VERSION);
    if (isNative) {
      row.put("native_protocol_version", "4");
    }
    return View.Group.ofOne("local", row);
  }

  private Stream<View.Group> peers() {
    return topology.endpoints(reached).stream()
        .filter(address -> !address.equals(topology.address(reached)))
        .flatMap(
            address ->
                literal(address)
                    .map(inet -> View.Group.ofOne(inet, server(address, inet)))
                    .stream());
  }

  private Map<String, Object> server(String address, Bytes inet) {
    Map<String, String> owners = new HashMap<>(topology.tokenOwners(reached));
    owners.values().retainAll(List.of(address));
    Map<String, Object> row = new HashMap<>();
    row.put("data_center", topology.datacenter());
    row.put("host_id", UUID.nameUUIDFromBytes(Bytes.ofUtf8(address).toArray()));
    row.put("rack", topology.settings().rack());
    row.put("release_version", release.version());
    row.put("rpc_address", inet);
    row.put("schema_version", schemaVersion);
    row.put("tokens", owners.keySet());
    return row;
  }

  /** A server may be advertised by a host name, which an inet column cannot hold. */
  private static Optional<Bytes> literal(String address) {
    try {
      return Optional.of(ScalarType.INET_ADDRESS.parse(address)).filter(inet -> !inet.isEmpty());
    } catch (InvalidValueException e) {
      return Optional.empty();
    }
  }
}
