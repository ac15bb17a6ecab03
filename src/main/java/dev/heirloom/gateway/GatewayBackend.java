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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Cassandra cluster as a server's back end. The cluster does its own upkeep. */
public record GatewayBackend(GatewayStore store, ClusterSettings settings) implements Backend {
  private static final Logger LOG = LoggerFactory.getLogger(GatewayBackend.class);

  /** The largest call that Cassandra's own Thrift port takes by default. */
  private static final int THRIFT_FRAME_KIB = 15 * 1024;

  public static GatewayBackend connect(ClusterSettings settings) throws IOException {
    GatewayStore store = GatewayStore.connect(settings);
    String limit = store.nodes().setting("batch_size_fail_threshold_in_kb").orElse("");
    if (!limit.matches("\\d+")) {
      LOG.info(
          "Cassandra refuses atomic batches above 50 KiB unless told otherwise. {}",
          BatchWriter.BATCH_LIMIT_ADVICE);
    } else if (Long.parseLong(limit) < THRIFT_FRAME_KIB) {
      LOG.warn(
          "Cassandra refuses atomic batches above {} KiB. {}",
          limit,
          BatchWriter.BATCH_LIMIT_ADVICE);
    }
    return new GatewayBackend(store, settings);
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
