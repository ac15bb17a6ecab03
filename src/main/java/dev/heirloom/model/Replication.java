package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How many copies a keyspace asks for.
 *
 * @param strategy the full name of Cassandra's class, which is never loaded
 */
public record Replication(String strategy, Map<String, String> options) {
  private static final String PACKAGE = "org.apache.cassandra.locator.";
  public static final String SIMPLE = PACKAGE + "SimpleStrategy";
  public static final String NETWORK_TOPOLOGY = PACKAGE + "NetworkTopologyStrategy";
  public static final String OLD_NETWORK_TOPOLOGY = PACKAGE + "OldNetworkTopologyStrategy";
  public static final String FACTOR = "replication_factor";

  /** That of the system keyspace, which users cannot ask for. */
  public static final Replication LOCAL = new Replication(PACKAGE + "LocalStrategy", Map.of());

  public Replication {
    options = Map.copyOf(options);
  }

  public static Replication simple(int factor) {
    return new Replication(SIMPLE, Map.of(FACTOR, Integer.toString(factor)));
  }

  /** Checks what a client asked for. The strategy may lack its package. */
  public static Replication requested(String strategy, Map<String, String> options) {
    String name = strategy.contains(".") ? strategy : PACKAGE + strategy;
    if (name.equals(LOCAL.strategy)) {
      throw invalid(
          "Unable to use given strategy class: LocalStrategy is reserved for internal use.");
    }
    if (!Set.of(SIMPLE, NETWORK_TOPOLOGY, OLD_NETWORK_TOPOLOGY).contains(name)) {
      throw invalid("Unable to find replication strategy class '" + name + "'");
    }
    String simpleName = name.substring(PACKAGE.length());
    boolean byDatacenter = name.equals(NETWORK_TOPOLOGY);
    if (!byDatacenter && !options.containsKey(FACTOR)) {
      throw invalid(simpleName + " requires a replication_factor strategy option.");
    }
    options.forEach(
        (option, factor) -> {
          if (byDatacenter && option.equalsIgnoreCase(FACTOR)) {
            throw invalid(FACTOR + " is an option for SimpleStrategy, not " + simpleName);
          }
          if (!byDatacenter && !option.equals(FACTOR)) {
            throw invalid("Unrecognized strategy option {" + option + "} passed to " + simpleName);
          }
          if (!factor.matches("\\d{1,9}")) {
            throw invalid(
                "Replication factor must be %s; found %s"
                    .formatted(factor.matches("-\\d+") ? "non-negative" : "numeric", factor));
          }
        });
    return new Replication(name, options);
  }

  /** The copies asked for, in all datacenters together. */
  public long copies() {
    long copies = equals(LOCAL) ? 1 : 0;
    for (String factor : options.values()) {
      copies += Integer.parseInt(factor);
    }
    return copies;
  }

  /** The datacenters that it asks for copies in, by name. Most strategies name none. */
  public List<String> datacenters() {
    return options.keySet().stream()
        .filter(
            name ->
                strategy.equals(NETWORK_TOPOLOGY)
                    && Integer.parseInt(requireNonNull(options.get(name))) > 0)
        .sorted()
        .toList();
  }
}
