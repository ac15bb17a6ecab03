package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Table;
import dev.heirloom.model.Token;
import dev.heirloom.store.Catalog;
import dev.heirloom.store.Ring;
import dev.heirloom.store.Topology;
import dev.heirloom.thrift.Cassandra.describe_local_ring_args;
import dev.heirloom.thrift.Cassandra.describe_ring_args;
import dev.heirloom.thrift.Cassandra.describe_schema_versions_args;
import dev.heirloom.thrift.Cassandra.describe_splits_args;
import dev.heirloom.thrift.Cassandra.describe_splits_ex_args;
import dev.heirloom.thrift.Cassandra.describe_token_map_args;
import dev.heirloom.thrift.CfSplit;
import dev.heirloom.thrift.EndpointDetails;
import dev.heirloom.thrift.TokenRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The methods that describe the cluster. Each range lists all other servers as its replicas. */
record ClusterCalls(Catalog catalog, Topology topology) {
  static final String SNITCH = "org.apache.cassandra.locator.SimpleSnitch";

  /**
   * Clients ask this until it has one version, so nodes behind a gateway that lag are listed too.
   */
  Map<String, List<String>> schemaVersions(
      ThriftSession session, describe_schema_versions_args args) {
    Map<String, List<String>> versions = new HashMap<>();
    catalog.otherVersions().forEach((version, nodes) -> versions.put(version.toString(), nodes));
    versions.put(catalog.schema().version().toString(), topology.endpoints(session.local()));
    return versions;
  }

  List<TokenRange> localRing(ThriftSession session, describe_local_ring_args args) {
    return ring(session, new describe_ring_args(args.keyspace));
  }

  List<TokenRange> ring(ThriftSession session, describe_ring_args args) {
    Keyspace keyspace = catalog.schema().findKeyspace(args.keyspace).orElse(null);
    if (keyspace == null) {
      throw invalid("No such keyspace: " + args.keyspace);
    }

    if (keyspace.replication().equals(Replication.LOCAL)) {
      throw invalid("There is no ring for the keyspace: " + args.keyspace);
    }
    List<String> endpoints = topology.endpoints(session.local());
    List<String> tokens = List.copyOf(topology.tokenOwners(session.local()).keySet());
    int servers = endpoints.size();
    List<TokenRange> ranges = new ArrayList<>();
    for (int i = 0; i < servers; i++) {
      List<String> ownerFirst = new ArrayList<>(endpoints);
      Collections.rotate(ownerFirst, -i);
      ranges.add(
          new TokenRange(tokens.get((i + servers - 1) % servers), tokens.get(i), ownerFirst)
              .setRpc_endpoints(ownerFirst)
              .setEndpoint_details(
                  ownerFirst.stream().map(host -> details(host, keyspace)).toList()));
    }
    return ranges;
  }

  Map<String, String> tokenMap(ThriftSession session, describe_token_map_args args) {
    return topology.tokenOwners(session.local());
  }

  /** The start of the range, and then the end of each split. */
  List<String> splitTokens(ThriftSession session, describe_splits_args args) {
    var request =
        new describe_splits_ex_args(
            args.cfName, args.start_token, args.end_token, args.keys_per_split);
    List<CfSplit> splits = splits(session, request);
    return Stream.concat(
            Stream.of(splits.get(0).start_token), splits.stream().map(CfSplit::getEnd_token))
        .toList();
  }

  List<CfSplit> splits(ThriftSession session, describe_splits_ex_args args) {
    Table table = session.family(args.cfName).table();
    if (args.keys_per_split <= 0) {
      throw invalid("keys_per_split must be positive");
    }
    KeyRanges ranges = new KeyRanges(topology.partitioner());
    Token start = ranges.token(args.start_token);
    Token end = ranges.token(args.end_token);
    return topology.ring().split(table, start, end, args.keys_per_split).stream()
        .map(this::describe)
        .toList();
  }

  private CfSplit describe(Ring.Split split) {
    Partitioner ring = topology.partitioner();
    return new CfSplit(ring.format(split.start()), ring.format(split.end()), split.rows());
  }

  private EndpointDetails details(String host, Keyspace keyspace) {
    return new EndpointDetails(host, topology.datacenterOf(keyspace))
        .setRack(topology.settings().rack());
  }
}
