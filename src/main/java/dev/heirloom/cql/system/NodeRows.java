package dev.heirloom.cql.system;

import dev.heirloom.store.Topology;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The rows of {@code system.local} and {@code system.peers}. */
record NodeRows(Topology node, InetAddress reached, UUID schemaVersion) {

  Map<String, Object> local() {
    Map<String, Object> row = server(node.address(reached));
    row.put("key", "local");
    row.put("bootstrapped", "COMPLETED");
    row.put("cluster_name", node.clusterName());
    row.put("cql_version", node.release().cqlVersion());
    row.put("thrift_version", Topology.CassandraRelease.THRIFT_VERSION);
    row.put("partitioner", node.partitioner().className());
    if (isLiteral(node.address(reached))) {
      row.put("broadcast_address", node.address(reached));
      row.put("listen_address", node.address(reached));
    }
    return row;
  }

  Stream<Map<String, Object>> peers() {
    return node.tokenOwners(reached).values().stream()
        .filter(address -> !address.equals(node.address(reached)) && isLiteral(address))
        .map(
            address -> {
              Map<String, Object> row = server(address);
              row.put("peer", address);
              return row;
            });
  }

  private Map<String, Object> server(String address) {
    Map<String, String> tokens = new HashMap<>();
    node.tokenOwners(reached)
        .forEach(
            (token, owner) -> {
              if (owner.equals(address)) {
                tokens.put(token, "");
              }
            });
    Map<String, Object> row = new HashMap<>();
    row.put("data_center", node.datacenter());
    row.put("rack", node.rack());
    row.put("host_id", UUID.nameUUIDFromBytes(Bytes.ofUtf8(address).toArray()));
    row.put("release_version", node.release().version());
    row.put("schema_version", schemaVersion);
    row.put("tokens", tokens);
    if (isLiteral(address)) {
      row.put("rpc_address", address);
    }
    return row;
  }

  /** A server may be advertised by a host name, which an inet column cannot hold. */
  private static boolean isLiteral(String address) {
    try {
      return !ScalarType.INET_ADDRESS.parse(address).isEmpty();
    } catch (InvalidValueException e) {
      return false;
    }
  }
}
