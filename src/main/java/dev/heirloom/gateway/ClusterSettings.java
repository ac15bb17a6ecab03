package dev.heirloom.gateway;

import java.net.InetSocketAddress;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to reach the Cassandra cluster.
 *
 * @param nodes any of its native transport addresses; the others are discovered
 * @param datacenter the only one to send requests to, or null for that of {@code nodes}
 * @param tls null for plain text. With TLS, each node's certificate must match its host.
 */
public record ClusterSettings(
    List<InetSocketAddress> nodes,
    @Nullable String datacenter,
    @Nullable Login login,
    @Nullable SSLContext tls) {

  ClusterSettings withNodes(List<InetSocketAddress> others) {
    return new ClusterSettings(others, datacenter, login, tls);
  }

  /** The Cassandra role under which the gateway does everything. */
  public record Login(String role, String password) {
    @Override
    public String toString() {
      return role;
    }
  }
}
