package dev.heirloom.migrate.nodes;

import static java.util.Objects.requireNonNullElse;

import dev.heirloom.migrate.MoveException;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Token;
import dev.heirloom.type.Bytes;
import java.io.File;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which of the given nodes a read would ask for a row. */
final class SourceRing {
  private final List<Node> nodes;
  private final Partitioner partitioner;

  /** The index of the node that has each token. It is empty unless all nodes know this ring. */
  private final NavigableMap<Token, Integer> owners = new TreeMap<>();

  /** Reports the nodes that are missing, and refuses folders that are not one for each node. */
  SourceRing(List<Node> nodes, Partitioner partitioner, Findings findings) {
    this.nodes = nodes;
    this.partitioner = partitioner;
    for (int i = 0; i < nodes.size(); i++) {
      for (Token token : nodes.get(i).tokens()) {
        Integer other = owners.put(token, i);
        if (other != null) {
          throw oneNode(
              nodes.get(other).folder() + " and " + nodes.get(i).folder() + " are of one node");
        }
      }
    }
    Set<String> missing = missingPeers();
    List<Node> nameless = nodes.stream().filter(node -> node.tokens().isEmpty()).toList();
    if (!owners.isEmpty() && nameless.size() > missing.size()) {
      throw oneNode(nameless.get(0).folder() + " is not a node that the others list");
    }
    if (missing.size() > nameless.size()) {
      findings.problem(
          "The files list nodes that were not given, so rows may be missing or out of date: "
              + String.join(", ", missing));
    }
    if (!missing.isEmpty() && missing.size() == nameless.size()) {
      findings.note(
          "The folders without system tables are taken for the nodes "
              + String.join(", ", missing));
    }
    // They disagree while a node joins or leaves, and then its tokens do not say what it holds.
    if (!nodes.stream().allMatch(node -> node.wholeRing().equals(owners.keySet()))) {
      owners.clear();
    }
  }

  /**
   * For each node, whether it is a replica of a key. A node keeps the rows of ranges that it has
   * handed over until a cleanup, but hears of no more deletions in them. Where the ring or the
   * strategy is not known, every node counts as a replica.
   */
  List<Predicate<Bytes>> replicas(@Nullable Replication replication) {
    if (replication == null || !isKnown(replication)) {
      return Collections.nCopies(nodes.size(), key -> true);
    }
    List<Integer> order = List.copyOf(owners.values());
    NavigableMap<Token, BitSet> byRangeEnd = new TreeMap<>();
    for (Token end : owners.keySet()) {
      byRangeEnd.put(end, replicasFrom(byRangeEnd.size(), order, replication));
    }
    List<Predicate<Bytes>> tests = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      int node = i;
      boolean hasAll = byRangeEnd.values().stream().allMatch(replicas -> replicas.get(node));
      tests.add(
          key ->
              hasAll
                  || requireNonNullElse(
                          byRangeEnd.ceilingEntry(partitioner.tokenOf(key)),
                          byRangeEnd.firstEntry())
                      .getValue()
                      .get(node));
    }
    return tests;
  }

  /** A text that changes when {@link #replicas} may. */
  String placement(@Nullable Replication replication) {
    if (replication == null || !isKnown(replication)) {
      return "";
    }
    StringBuilder ring = new StringBuilder(new TreeMap<>(replication.options()).toString());
    owners.forEach((token, node) -> ring.append(token).append(datacenter(node)).append(rack(node)));
    return UUID.nameUUIDFromBytes(Bytes.ofUtf8(ring.toString()).toArray()).toString();
  }

  private Set<String> missingPeers() {
    Set<String> missing = new TreeSet<>();
    for (Node node : nodes) {
      node.peers()
          .forEach(
              (address, tokens) -> {
                if (!tokens.isEmpty() && Collections.disjoint(owners.keySet(), tokens)) {
                  missing.add(address);
                }
              });
    }
    return missing;
  }

  /** Counters would come out too low if one node's files were taken for those of two. */
  private static MoveException oneNode(String evidence) {
    return new MoveException(
        "%s. Give each node once, and join the data directories of one node with '%s'."
            .formatted(evidence, File.pathSeparator));
  }

  private boolean isKnown(Replication replication) {
    if (nodes.size() == 1 || owners.isEmpty()) {
      return false;
    }
    if (replication.strategy().equals(Replication.SIMPLE)) {
      return replication.copies() > 0;
    }
    return replication.strategy().equals(Replication.NETWORK_TOPOLOGY)
        && nodes.stream().allMatch(node -> node.setting("rack").isPresent())
        && IntStream.range(0, nodes.size()).anyMatch(node -> copiesAt(node, replication) > 0);
  }

  /** Walks the ring from a token. Each datacenter's copies go to as many racks as they can. */
  private BitSet replicasFrom(int start, List<Integer> order, Replication replication) {
    Set<Integer> walk = new LinkedHashSet<>();
    for (int i = 0; i < order.size() && walk.size() < nodes.size(); i++) {
      walk.add(order.get((start + i) % order.size()));
    }
    BitSet replicas = new BitSet();
    if (replication.strategy().equals(Replication.SIMPLE)) {
      walk.stream().limit(replication.copies()).forEach(replicas::set);
      return replicas;
    }
    for (List<Integer> members :
        walk.stream().collect(Collectors.groupingBy(this::datacenter)).values()) {
      Set<String> racks = new HashSet<>();
      Set<Integer> preferred = new LinkedHashSet<>();
      for (int node : members) {
        if (racks.add(rack(node))) {
          preferred.add(node);
        }
      }
      preferred.addAll(members);
      preferred.stream().limit(copiesAt(members.get(0), replication)).forEach(replicas::set);
    }
    return replicas;
  }

  private int copiesAt(int node, Replication replication) {
    return Integer.parseInt(replication.options().getOrDefault(datacenter(node), "0"));
  }

  private String datacenter(int node) {
    return nodes.get(node).setting("data_center").orElse("");
  }

  private String rack(int node) {
    return nodes.get(node).setting("rack").orElse("");
  }
}
