package dev.heirloom.migrate.nodes;

import dev.heirloom.model.Partitioner;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Token;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A node, and what its system tables say of it.
 *
 * @param tokens its places on the ring, or none if its system tables were not given
 * @param peers the tokens of the other nodes that it knew, by their addresses
 * @param local its row of system.local, which it has had since 1.2
 */
record Node(
    NodeFolder folder,
    Set<Token> tokens,
    Map<String, Set<Token>> peers,
    Optional<SystemRow> local) {
  private static final String SYSTEM = "system";

  static Node read(NodeFolder folder, Partitioner partitioner, Findings findings) {
    List<NodeFolder> alone = List.of(folder);
    try {
      List<SystemRow> local = new SystemTable(SYSTEM, "local", 0).read(alone, findings);
      if (local.isEmpty()) {
        SystemTable locations = new SystemTable(SYSTEM, "LocationInfo", SystemTable.COMPACT);
        return before12(folder, locations.read(alone, findings), partitioner);
      }
      Map<String, Set<Token>> peers = new TreeMap<>();
      for (SystemRow peer : new SystemTable(SYSTEM, "peers", 0).read(alone, findings)) {
        peers.put(address(peer.key()), tokens(peer, partitioner));
      }
      return new Node(folder, tokens(local.get(0), partitioner), peers, Optional.of(local.get(0)));
    } catch (InvalidValueException | RequestException e) {
      findings.problem("The system tables of %s are damaged: %s".formatted(folder, e.getMessage()));
      return new Node(folder, Set.of(), Map.of(), Optional.empty());
    }
  }

  /** Row "L" holds the node's one token, and row "Ring" an address under each token. */
  private static Node before12(NodeFolder folder, List<SystemRow> rows, Partitioner partitioner) {
    Set<Token> own = new HashSet<>();
    Map<String, Set<Token>> peers = new TreeMap<>();
    for (SystemRow row : rows) {
      if (row.key().equals(Bytes.ofUtf8("L"))) {
        row.value("Token").map(partitioner::fromValue).ifPresent(own::add);
      } else if (row.key().equals(Bytes.ofUtf8("Ring"))) {
        row.cells()
            .forEach(
                (token, cells) ->
                    cells
                        .values()
                        .forEach(
                            cell ->
                                peers.put(
                                    address(cell.value()), Set.of(partitioner.fromValue(token)))));
      }
    }
    return new Node(folder, own, peers, Optional.empty());
  }

  private static Set<Token> tokens(SystemRow row, Partitioner partitioner) {
    return row.elements("tokens").keySet().stream()
        .map(token -> partitioner.parse(token.toUtf8()))
        .collect(Collectors.toSet());
  }

  private static String address(Bytes value) {
    ScalarType.INET_ADDRESS.validate(value);
    return ScalarType.INET_ADDRESS.format(value);
  }

  /** It stays the same wherever the node's folder is copied to. */
  String shortName() {
    return Integer.toHexString(tokens.stream().mapToInt(token -> token.ordered().hashCode()).sum());
  }

  Set<Token> wholeRing() {
    Set<Token> all = new HashSet<>(tokens);
    peers.values().forEach(all::addAll);
    return all;
  }

  /** A column of system.local, such as data_center. */
  Optional<String> setting(String column) {
    return local.flatMap(row -> row.text(column));
  }

  /**
   * A text that changes whenever the node truncates the table. It is absent if the node does not
   * record that, or if its system tables are of a later moment than the snapshot.
   */
  Optional<String> truncationMark(UUID table) {
    Bytes id = ScalarType.UUID.parse(table.toString());
    return local
        .filter(row -> folder.covers(SYSTEM))
        .map(row -> row.elements("truncated_at").getOrDefault(id, Bytes.EMPTY).toHex());
  }
}
