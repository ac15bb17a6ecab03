package dev.heirloom.cql.system;

import dev.heirloom.store.Ring;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The rows of {@code system.local} and {@code system.peers}. */
record NodeRows(Node node, Ring ring, UUID schemaVersion) {
  /** Clients choose the shape of the system tables by this, so it names the release they match. */
  private static final String RELEASE = "2.2.19";

  private static final String CQL_VERSION = "3.3.1";

  Map<String, Object> local() {
    Map<String, Object> row = server(node.address());
    row.put("key", "local");
    row.put("bootstrapped", "COMPLETED");
    row.put("cluster_name", node.clusterName());
    row.put("cql_version", CQL_VERSION);
    row.put("thrift_version", node.thriftVersion());
    row.put("partitioner", ring.partitioner().className());
    if (isLiteral(node.address())) {
      row.put("broadcast_address", node.address());
      row.put("listen_address", node.address());
    }
    return row;
  }

  Stream<Map<String, Object>> peers() {
    return node.tokenOwners().values().stream()
        .filter(address -> !address.equals(node.address()) && isLiteral(address))
        .map(
            address -> {
              Map<String, Object> row = server(address);
              row.put("peer", address);
              return row;
            });
  }

  private Map<String, Object> server(String address) {
    Map<String, String> tokens = new HashMap<>();
    node.tokenOwners()
        .forEach(
            (token, owner) -> {
              if (owner.equals(address)) {
                tokens.put(token, "");
              }
            });
    Map<String, Object> row = new HashMap<>();
    row.put("data_center", ring.datacenter());
    row.put("rack", node.rack());
    row.put("host_id", UUID.nameUUIDFromBytes(Bytes.ofUtf8(address).toArray()));
    row.put("release_version", RELEASE);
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
