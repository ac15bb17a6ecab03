package dev.heirloom.cql.system;

import java.util.Map;

/**
 * What {@code system.local} and {@code system.peers} say of the servers.
 *
 * @param address this server's, as it appears among the owners
 * @param tokenOwners the address of each token's server, as {@code describe_token_map} gives them
 */
public record Node(
    String clusterName,
    String rack,
    String thriftVersion,
    String address,
    Map<String, String> tokenOwners) {}
