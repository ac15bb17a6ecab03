package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Table;
import dev.heirloom.model.Token;
import dev.heirloom.store.Catalog;
import dev.heirloom.store.Ring;
import dev.heirloom.store.Store;
import dev.heirloom.thrift.Cassandra.describe_splits_args;
import dev.heirloom.thrift.Cassandra.describe_splits_ex_args;
import dev.heirloom.thrift.CfSplit;
import dev.heirloom.thrift.EndpointDetails;
import dev.heirloom.thrift.TokenRange;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The methods that describe the cluster. Every server can serve every row, so the ring only spreads
 * clients evenly: it has one equal range for each server, and lists the others as its replicas.
 */
final class ClusterCalls {
  static final String SNITCH = "org.apache.cassandra.locator.SimpleSnitch";
  static final String RACK = "rack1";

  private final Catalog catalog;
  private final Ring ring;
  private final Cluster cluster;

  ClusterCalls(Store store, Cluster cluster) {
    this.catalog = store.catalog();
    this.ring = store.ring();
    this.cluster = cluster;
  }

  String name() {
    return cluster.name();
  }

  String partitioner() {
    return ring.partitioner().className();
  }

  Map<String, List<String>> schemaVersions(ThriftSession session) {
    return Map.of(catalog.schema().version().toString(), cluster.endpoints(session.local()));
  }

  List<TokenRange> ring(ThriftSession session, String keyspace) {
    Keyspace found =
        catalog
            .schema()
            .findKeyspace(keyspace)
            .orElseThrow(() -> invalid("No such keyspace: " + keyspace));
    if (found.replication().equals(Replication.LOCAL)) {
      throw invalid("There is no ring for the keyspace: " + keyspace);
    }
    List<String> endpoints = cluster.endpoints(session.local());
    int servers = endpoints.size();
    List<TokenRange> ranges = new ArrayList<>();
    for (int i = 0; i < servers; i++) {
      List<String> ownerFirst = new ArrayList<>(endpoints);
      Collections.rotate(ownerFirst, -i);
      ranges.add(
          new TokenRange(token((i + servers - 1) % servers, servers), token(i, servers), ownerFirst)
              .setRpc_endpoints(ownerFirst)
              .setEndpoint_details(ownerFirst.stream().map(this::details).toList()));
    }
    return ranges;
  }

  Map<String, String> tokenMap(ThriftSession session) {
    List<String> endpoints = cluster.endpoints(session.local());
    Map<String, String> owners = new LinkedHashMap<>();
    for (int i = 0; i < endpoints.size(); i++) {
      owners.put(token(i, endpoints.size()), endpoints.get(i));
    }
    return owners;
  }

  /** The start of the range, and then the end of each split. */
  List<String> splitTokens(ThriftSession session, describe_splits_args args) {
    List<CfSplit> splits =
        splits(
            session,
            new describe_splits_ex_args(
                args.cfName, args.start_token, args.end_token, args.keys_per_split));
    return Stream.concat(
            Stream.of(splits.get(0).start_token), splits.stream().map(CfSplit::getEnd_token))
        .toList();
  }

  List<CfSplit> splits(ThriftSession session, describe_splits_ex_args args) {
    Table table = FamilyValidator.named(args.cfName, session, catalog.schema()).table();
    if (args.keys_per_split <= 0) {
      throw invalid("keys_per_split must be positive");
    }
    Partitioner partitioner = ring.partitioner();
    KeyRanges ranges = new KeyRanges(partitioner);
    Token start = ranges.token(args.start_token);
    return ring.split(table, start, ranges.token(args.end_token), args.keys_per_split).stream()
        .map(
            split ->
                new CfSplit(
                    partitioner.format(split.start()),
                    partitioner.format(split.end()),
                    split.rows()))
        .toList();
  }

  private EndpointDetails details(String host) {
    return new EndpointDetails(host, ring.datacenter()).setRack(RACK);
  }

  /** The token at which a server's range ends. */
  private String token(int server, int servers) {
    return switch (ring.partitioner()) {
      case MURMUR3 -> Long.toString(Long.MIN_VALUE + share(Long.SIZE, server, servers).longValue());
      case RANDOM -> share(127, server, servers).toString();
      case BYTE_ORDERED -> "%04x".formatted(share(Short.SIZE, server, servers));
    };
  }

  private static BigInteger share(int bits, int numerator, int denominator) {
    return BigInteger.valueOf(numerator).shiftLeft(bits).divide(BigInteger.valueOf(denominator));
  }
}
