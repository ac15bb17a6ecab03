package dev.heirloom.thriftapi;

import dev.heirloom.cql.system.Node;
import dev.heirloom.store.Store;
import dev.heirloom.thrift.cassandraConstants;
import java.net.InetAddress;
import java.util.Objects;

/** Tells CQL's system tables what the Thrift calls say of the cluster. */
public final class CqlNode {
  private CqlNode() {}

  /** The node that a client sees when it reaches the server at {@code address}. */
  public static Node of(Store store, Cluster cluster, InetAddress address) {
    return new Node(
        cluster.name(),
        ClusterCalls.RACK,
        cassandraConstants.VERSION,
        Objects.requireNonNullElse(cluster.advertised(), address.getHostAddress()),
        new ClusterCalls(store, cluster).tokenMap(new ThriftSession(address, address)));
  }
}
