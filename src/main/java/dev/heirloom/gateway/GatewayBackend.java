package dev.heirloom.gateway;

import static java.util.stream.Collectors.joining;

import dev.heirloom.cql.QueryEngine;
import dev.heirloom.model.Timestamps;
import dev.heirloom.server.Backend;
import dev.heirloom.store.Gap;
import dev.heirloom.store.Topology;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A Cassandra cluster as a server's back end. The cluster does its own upkeep. */
public record GatewayBackend(GatewayStore store, ClusterSettings settings) implements Backend {
  public static GatewayBackend connect(ClusterSettings settings) throws IOException {
    return new GatewayBackend(GatewayStore.connect(settings), settings);
  }

  @Override
  public QueryEngine queryEngine(Timestamps clock, Topology topology) {
    return store.queryEngine(clock, topology);
  }

  @Override
  public Set<Gap> gaps() {
    return EnumSet.allOf(Gap.class);
  }

  @Override
  public List<Gauge> gauges() {
    return List.of();
  }

  @Override
  public String describe() {
    return settings.nodes().stream()
        .map(node -> node.getHostString() + ":" + node.getPort())
        .collect(joining(", ", "the Cassandra cluster at ", ""));
  }

  @Override
  public void close() {
    store.close();
  }
}
