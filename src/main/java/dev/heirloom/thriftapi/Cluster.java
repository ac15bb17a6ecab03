package dev.heirloom.thriftapi;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a server tells clients about itself. They reuse their own port for every address.
 *
 * @param advertised this server's address, or null for the one at which each client reached it
 * @param peers the addresses of other servers that serve the same data
 */
public record Cluster(String name, @Nullable String advertised, List<String> peers) {
  public Cluster {
    peers = List.copyOf(peers);
  }

  /** Each server's address, in an order on which all servers agree. */
  List<String> endpoints(InetAddress reached) {
    Set<String> endpoints = new TreeSet<>(peers);
    endpoints.add(requireNonNullElse(advertised, reached.getHostAddress()));
    return List.copyOf(endpoints);
  }
}
