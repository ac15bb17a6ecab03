package dev.heirloom.store;

import static java.util.Objects.requireNonNullElse;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Token;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a server tells clients about itself and its peers. Every server can serve every row, so the
 * ring only spreads clients evenly: it has one equal range for each server.
 */
public record Topology(Ring ring, Settings settings) {
  /**
   * What the operator chose. Clients reuse their own port for every address.
   *
   * @param advertised this server's address, or null for the one at which each client reached it
   * @param peers the addresses of other servers that serve the same data
   * @param datacenter null for the store's own
   * @param release whose answers Thrift clients get
   */
  public record Settings(
      String clusterName,
      InetAddress listen,
      @Nullable String advertised,
      List<String> peers,
      @Nullable String datacenter,
      String rack,
      CassandraRelease release) {
    public static final String DEFAULT_CLUSTER_NAME = "Test Cluster";
    public static final String DEFAULT_RACK = "rack1";

    /** Those of one server on loopback. */
    public static final Settings DEFAULTS =
        new Settings(
            DEFAULT_CLUSTER_NAME,
            InetAddress.getLoopbackAddress(),
            null,
            List.of(),
            null,
            DEFAULT_RACK,
            CassandraRelease.V2_2);
  }

  public Partitioner partitioner() {
    return ring.partitioner();
  }

  public String datacenter() {
    return requireNonNullElse(settings.datacenter(), ring.datacenter());
  }

  /**
   * The datacenter in a keyspace's ring. Clients look for their own there, so unless the operator
   * chose one it is a datacenter in which the keyspace has copies.
   */
  public String datacenterOf(Keyspace keyspace) {
    List<String> named = keyspace.replication().datacenters();
    boolean isSettled =
        settings.datacenter() != null || named.isEmpty() || named.contains(datacenter());
    return isSettled ? datacenter() : named.get(0);
  }

  /** This server's address, for a client that reached it at {@code reached}. */
  public String address(InetAddress reached) {
    return requireNonNullElse(settings.advertised(), reached.getHostAddress());
  }

  /** Each server's address, in an order on which all servers agree. */
  public List<String> endpoints(InetAddress reached) {
    Set<String> endpoints = new TreeSet<>(settings.peers());
    endpoints.add(address(reached));
    return List.copyOf(endpoints);
  }

  /** The token at which each server's range ends, and that server's address, in ring order. */
  public Map<String, String> tokenOwners(InetAddress reached) {
    List<String> endpoints = endpoints(reached);
    Map<String, String> owners = new LinkedHashMap<>();
    for (String endpoint : endpoints) {
      Token end = partitioner().border(owners.size(), endpoints.size());
      owners.put(partitioner().format(end), endpoint);
    }
    return owners;
  }

  /** A release of Cassandra that a server can say it is. Clients choose formats by it. */
  public enum CassandraRelease {
    V2_2("2.2.19", "3.3.1"),
    V3_11("3.11.19", "3.4.4");

    /** The version of the Thrift API, which both releases share. */
    public static final String THRIFT_VERSION = "20.1.0";

    private final String version;
    private final String cqlVersion;

    CassandraRelease(String version, String cqlVersion) {
      this.version = version;
      this.cqlVersion = cqlVersion;
    }

    /** Finds a release by its {@link #shortName}. */
    public static CassandraRelease named(String name) {
      return Stream.of(values())
          .filter(release -> release.shortName().equals(name))
          .findAny()
          .orElseThrow(
              () -> new IllegalArgumentException("the release is 2.2 or 3.11, not " + name));
    }

    /** The first two numbers of its version, such as {@code 3.11}. */
    public String shortName() {
      return version.substring(0, version.lastIndexOf('.'));
    }

    public String version() {
      return version;
    }

    public String cqlVersion() {
      return cqlVersion;
    }
  }
}
